// Tensors in files: NumPy arrays if the name ends in `.npy`, and otherwise raw bytes.
#pragma once

#include "sim/io/files.h"
#include "sim/io/tensor.h"

namespace aivsim {

/// Throws InputError for a name that promises another format.
void require_tensor_name(const std::string& path);
bool is_npy(const std::string& path);
/// Byte pointers are untyped, and integers may stand in for other integers and for floats that NumPy lacks.
bool suits(DType data, DType pointee);

/// Raw bytes become one row of `pointee`.
Tensor read_tensor(const std::string& path, DType pointee);
void add_tensor(FileBatch& batch, const std::string& path, const Tensor& tensor);

}  // namespace aivsim
