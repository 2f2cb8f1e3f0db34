// Tensors as text.
#pragma once

#include <string>

#include "sim/io/tensor.h"

namespace aivsim {

/// Such as `f32[32,64]`.
std::string type_and_shape(const Tensor& tensor);
/// One line: the type and shape, then the first and last few elements, to four digits.
std::string preview(const Tensor& tensor);

/// The type and shape, then at most `limit` elements in numbered rows, with digits enough to read them back.
std::string listing(const Tensor& tensor, uint64_t limit);

}  // namespace aivsim
