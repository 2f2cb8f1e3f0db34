// A tensor on the host, with the layout that it is to have on the device.
#pragma once

#include "kernels/aclnn/args.h"
#include "sim/io/tensor.h"

namespace aivsim {

struct HostTensor {
  HostTensor() = default;
  /// Contiguous.
  explicit HostTensor(Tensor elements);
  /// Of zeros.
  HostTensor(DType type, const Dims& shape);
  explicit HostTensor(const Array& array);

  Dims shape() const { return {dense.shape.begin(), dense.shape.end()}; }
  /// With no storage.
  View view() const { return {nullptr, dense.type, shape(), strides, offset}; }
  Array array() const;
  bool is_plain() const;

  /// Elements from the start of the storage to the last of the view.
  int64_t storage_elements() const;
  /// The storage's bytes. Those that are not the view's hold a pattern.
  std::vector<uint8_t> to_storage() const;
  /// Takes the view's elements; false if the pattern between them has changed.
  bool from_storage(const std::vector<uint8_t>& storage);

  /// In row-major order.
  Tensor dense;
  Dims strides;
  int64_t offset = 0;
};

}  // namespace aivsim
