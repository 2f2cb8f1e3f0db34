// Shapes, and other ways of looking at a tensor's memory. None of this moves data.
#pragma once

#include "runtime/acl/values.h"

namespace aivsim {

inline constexpr size_t kMaxRank = 8;

int64_t count_of(const Dims& shape);
/// Such as `f16[4,8]`.
std::string text_of(DType type, const Dims& shape);
/// Whether a stride of 0 makes several elements one.
bool repeats_elements(const View& view);

/// From 0. A negative axis counts from the end, and a scalar has the one axis 0. Throws Refusal if out of
/// range.
size_t axis_of(int64_t axis, size_t rank, std::string_view name = "dim");

/// Throws Refusal if they do not fit.
Dims broadcast_shapes(const Dims& a, const Dims& b);
View broadcast_to(const View& view, const Dims& shape);
/// Axis i of the result is axis `order[i]`.
View permuted(const View& view, const std::vector<size_t>& order);
/// `view` must be contiguous, and have at least as many elements as `shape`.
View reshaped(const View& view, const Dims& shape);
View sliced(const View& view, size_t axis, int64_t start, int64_t count, int64_t step = 1);
/// With an axis of one element before `axis`.
View unsqueezed(const View& view, size_t axis);
/// The same elements as another type of their width.
View retyped(const View& view, DType type);

/// One axis of several views of one shape.
struct Axis {
  int64_t extent = 1;
  Dims strides;  ///< One for each view.
};

/// These axes, outermost first, without those of one element, and with neighbours joined where every view
/// allows.
std::vector<Axis> joined_axes(const std::vector<View>& views, const std::vector<size_t>& axes);
/// Orders axes from the largest stride in `view` to the smallest.
void sort_by_stride(std::vector<size_t>& axes, const View& view);

}  // namespace aivsim
