#include "kernels/host/host_tensor.h"

#include <cstring>

#include "isa/numerics/convert.h"
#include "isa/types/registers.h"
#include "kernels/host/reference.h"
#include "kernels/tiling/views.h"
#include "sim/io/pages.h"

namespace aivsim {
namespace {

constexpr uint8_t kPattern = 0xa5;

Tensor zeros(DType type, const Dims& shape) {
  Tensor tensor{type, {shape.begin(), shape.end()}, {}};
  tensor.bytes = zero_bytes(data_size_of(type, element_count(type, tensor.shape, {})));
  return tensor;
}

}  // namespace

HostTensor::HostTensor(Tensor elements) : dense(std::move(elements)), strides(row_major_strides(shape())) {}

HostTensor::HostTensor(DType type, const Dims& shape) : HostTensor(zeros(type, shape)) {}

HostTensor::HostTensor(const Array& array) : HostTensor(array.type, array.shape) {
  for (size_t i = 0; i < array.values.size(); ++i) {
    const Real value = as_type(array.values[i], array.type);
    const uint64_t bits = is_float(array.type) ? from_double(static_cast<double>(value), array.type)
                          : value < 0          ? static_cast<uint64_t>(static_cast<int64_t>(value))
                                               : static_cast<uint64_t>(value);
    store_element(dense.bytes.data(), i, bits_of(array.type), bits);
  }
}

Array HostTensor::array() const {
  const DType type = dense.type;
  Array result{type, shape(), std::vector<Real>(count_of(shape()))};
  for (size_t i = 0; i < result.values.size(); ++i) {
    const uint64_t bits = load_element(dense.bytes.data(), i, bits_of(type));
    result.values[i] = is_float(type)    ? to_double(bits, type)
                       : is_signed(type) ? static_cast<Real>(static_cast<int64_t>(extend(bits, type)))
                                         : static_cast<Real>(bits);
  }
  return result;
}

bool HostTensor::is_plain() const { return offset == 0 && is_contiguous(view()); }

int64_t HostTensor::storage_elements() const {
  if (count_of(shape()) == 0) return offset;
  int64_t last = offset;
  for (size_t i = 0; i < strides.size(); ++i) last += (static_cast<int64_t>(dense.shape[i]) - 1) * strides[i];
  return last + 1;
}

std::vector<uint8_t> HostTensor::to_storage() const {
  if (is_plain()) return dense.bytes;
  const unsigned bits = bits_of(dense.type);
  std::vector<uint8_t> storage(data_size_of(dense.type, storage_elements()), kPattern);
  size_t next = 0;
  for (const size_t position : positions_of(shape(), strides, offset))
    store_element(storage.data(), position, bits, load_element(dense.bytes.data(), next++, bits));
  return storage;
}

bool HostTensor::from_storage(const std::vector<uint8_t>& storage) {
  const unsigned bits = bits_of(dense.type);
  size_t next = 0;
  for (const size_t position : positions_of(shape(), strides, offset))
    store_element(dense.bytes.data(), next++, bits, load_element(storage.data(), position, bits));
  return to_storage() == storage;
}

}  // namespace aivsim
