// What the operators' references are written with. None of it knows how a kernel computes.
#pragma once

#include "kernels/aclnn/operator.h"

namespace aivsim {

using Real = long double;

/// The spacing of f32 at 1, and its least normal number, below which some instructions flush to zero.
inline constexpr Real kUlp = 0x1p-23L;
inline constexpr Real kTiny = 0x1p-126L;
inline constexpr Interval kAnything{1, 0};

inline Interval exactly(Real value) { return {value, value}; }
/// Within `ulps` of f32, plus `absolute`, plus what flushing may lose.
Interval near(Real value, Real ulps, Real absolute = 0);

/// As PyTorch casts: integers wrap, and floats truncate to integers or round through f32.
Real as_type(Real value, DType type);
Interval as_type(const Interval& interval, DType type);
bool admits(const Interval& interval, Real value);

Array broadcast_to(const Array& array, const Dims& shape);

/// The positions in row-major order of each row's elements, where a row runs over `axes`. Rows are in
/// row-major order of the other axes.
std::vector<std::vector<size_t>> rows_of(const Dims& shape, const std::vector<size_t>& axes);
std::vector<Real> pick(const Array& array, const std::vector<size_t>& positions);

/// Where each element of `shape` lies, in row-major order.
std::vector<size_t> positions_of(const Dims& shape, const Dims& strides, int64_t offset = 0);

}  // namespace aivsim
