// NumPy's `.npy` files.
#pragma once

#include "sim/io/tensor.h"

namespace aivsim {

/// Whether the bytes start as a `.npy` file does.
bool looks_like_npy(const std::vector<uint8_t>& file);

/// Takes every format version, byte order and memory order, and gives little-endian elements in C order.
Tensor decode_npy(std::vector<uint8_t> file, const SourceLoc& loc);

/// What goes before the tensor's bytes. Types that NumPy lacks are saved as unsigned integers.
std::string npy_header(const Tensor& tensor);

}  // namespace aivsim
