#include "kernels/host/reference.h"

#include <algorithm>
#include <cmath>

#include "isa/numerics/convert.h"
#include "kernels/tiling/views.h"

namespace aivsim {

Interval near(Real value, Real ulps, Real absolute) {
  if (!std::isfinite(value)) return exactly(value);
  const Real error = std::abs(value) * ulps * kUlp + absolute + kTiny;
  return {value - error, value + error};
}

Real as_type(Real value, DType type) {
  if (type == DType::kBool) return value != 0 ? 1 : 0;
  if (type == DType::kF64) return static_cast<double>(value);
  if (type == DType::kF32) return static_cast<float>(value);
  if (is_float(type)) {
    const CastMode mode{type == DType::kHF8 ? Rounding::kNearestAway : Rounding::kNearestEven};
    return to_double(from_double(static_cast<float>(value), type, mode), type);
  }
  const Real rest = std::isfinite(value) ? std::fmod(std::trunc(value), 0x1p64L) : 0;
  const uint64_t bits = extend(static_cast<uint64_t>(rest < 0 ? rest + 0x1p64L : rest), type);
  return is_signed(type) ? static_cast<Real>(static_cast<int64_t>(bits)) : static_cast<Real>(bits);
}

Interval as_type(const Interval& interval, DType type) {
  if (interval.low > interval.high) return kAnything;
  if (type == DType::kBool && interval.low < 0 && interval.high > 0) return {0, 1};
  return {as_type(interval.low, type), as_type(interval.high, type)};
}

bool admits(const Interval& interval, Real value) {
  if (std::isnan(interval.low)) return std::isnan(value);
  return interval.low > interval.high || (interval.low <= value && value <= interval.high);
}

std::vector<size_t> positions_of(const Dims& shape, const Dims& strides, int64_t offset) {
  std::vector<size_t> positions{static_cast<size_t>(offset)};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    std::vector<size_t> finer;
    finer.reserve(positions.size() * shape[axis]);
    for (const size_t start : positions) {
      for (int64_t i = 0; i < shape[axis]; ++i) finer.push_back(start + i * strides[axis]);
    }
    positions = std::move(finer);
  }
  return positions;
}

std::vector<Real> pick(const Array& array, const std::vector<size_t>& positions) {
  std::vector<Real> values;
  values.reserve(positions.size());
  for (const size_t position : positions) values.push_back(array.values[position]);
  return values;
}

Array broadcast_to(const Array& array, const Dims& shape) {
  Dims strides(shape.size());
  const Dims own = row_major_strides(array.shape);
  for (size_t i = 1; i <= own.size(); ++i)
    strides[shape.size() - i] = array.shape[own.size() - i] == 1 ? 0 : own[own.size() - i];
  return {array.type, shape, pick(array, positions_of(shape, strides))};
}

std::vector<std::vector<size_t>> rows_of(const Dims& shape, const std::vector<size_t>& axes) {
  Dims starts = shape;
  Dims row(shape.size(), 1);
  for (const size_t axis : axes) {
    if (axis < shape.size()) std::swap(starts[axis], row[axis]);
  }
  const Dims strides = row_major_strides(shape);
  std::vector<std::vector<size_t>> rows;
  for (const size_t start : positions_of(starts, strides))
    rows.push_back(positions_of(row, strides, static_cast<int64_t>(start)));
  return rows;
}

}  // namespace aivsim
