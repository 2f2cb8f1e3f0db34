// Arrays of numbers on the host.
#pragma once

#include <string>
#include <vector>

#include "isa/base/diagnostic.h"
#include "isa/types/dtype.h"

namespace aivsim {

inline constexpr uint64_t kMaxBufferBytes = uint64_t{1} << 35U;

struct Tensor {
  DType type = DType::kU8;
  std::vector<uint64_t> shape;
  std::vector<uint8_t> bytes;
};

/// Throws InputError at `loc` if the tensor would be larger than kMaxBufferBytes.
uint64_t element_count(DType type, const std::vector<uint64_t>& shape, const SourceLoc& loc);

/// A zero-filled tensor from text such as `f32[32,64]`.
Tensor zero_tensor(std::string_view description, const SourceLoc& loc);

/// Floats uniform in [-1, 1), integers in [0, 100) or their type's range. The same on every host.
void randomize(Tensor& tensor, uint64_t seed);

}  // namespace aivsim
