// What the kernels that tile by hand share: dense tensors seen as [outer, extent, inner], and parts of axes.
#pragma once

#include "kernels/tiling/device_kernel.h"
#include "kernels/tiling/views.h"

namespace aivsim {

/// A dense tensor around one axis: `outer` slabs, each of `extent` rows of `inner` elements.
struct Slabs {
  /// A scalar has one axis of one element.
  Slabs(const Dims& shape, size_t axis);

  int64_t outer = 1;
  int64_t extent = 1;
  int64_t inner = 1;
};

/// A part of an axis.
struct Stretch {
  Amount start;
  Amount count;
};

/// An axis of `total` elements in parts of `size`, of which the last may be shorter.
struct Cut {
  /// Into parts that are as equal as can be, multiples of `step`, and no longer than `most` or one step.
  static Cut evenly(int64_t total, int64_t most, int64_t step = 1);

  int64_t parts() const { return ceil_div(total, size); }
  Stretch part(const Amount& index) const;
  /// The part that the lowest digit of a job's number names. Takes that digit off.
  Stretch take(Scalar& job) const;

  int64_t total = 1;
  int64_t size = 1;
};

/// The elements that a tile should have, if they fit: enough for two tiles on each core.
int64_t wanted_tile(const Plan& plan, int64_t elements);
/// The elements of a type in a 32-byte block.
int64_t block_elements(DType type);
/// The view's elements as unsigned integers, for a kernel that only moves them.
View as_bits(const View& view);
/// Calls `write` with `out` if that is contiguous, and otherwise with a temporary that is then copied to it.
void write_densely(Plan& plan, const View& out, const std::function<void(const View&)>& write);

/// A DMA whose bursts are joined wherever they touch in both memories.
pl::Transfer bursts(const Amount& elements, const std::vector<pl::Repeat>& repeats);
/// Each ui32, which must be below 2^31, divided by a constant. It costs a multiplication and a shift.
Reg quotient(const Reg& numbers, int64_t divisor);

}  // namespace aivsim
