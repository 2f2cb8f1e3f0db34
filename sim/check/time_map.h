// The latest time at which each byte was touched.
#pragma once

#include <vector>

#include "sim/check/range_map.h"
#include "sim/check/rows.h"

namespace aivsim {

/// A place in the order of a pipe or of a vector function, from 1. It has nothing to do with cycles.
using Time = int32_t;

/// Time stops rather than wraps, which can hide a race but never invents one.
constexpr Time next_time(Time time) { return time == INT32_MAX ? time : time + 1; }

/// Low addresses, which are UB's, have an array, so that the lanes of a gather cost little. It has a cell for
/// each of the largest aligned units that the accesses are made of. GM is too large for that, and has ranges.
class TimeMap {
 public:
  bool has_cells() const { return !cells_.empty(); }
  void clear();

  void stamp(const ByteRange& range, Time time) {
    const uint64_t first = (range.begin - base_) >> shift_;
    const uint64_t last = (range.end - base_) >> shift_;
    const bool whole_cells = ((range.begin | range.end) & ((uint64_t{1} << shift_) - 1)) == 0;
    if (!whole_cells || range.begin < base_ || last > cells_.size()) return stamp_elsewhere(range, time);
    for (uint64_t cell = first; cell < last; ++cell) cells_[cell] = std::max(cells_[cell], time);
  }

  /// The first run of bytes within `range` that were touched later than `time`; empty if there is none.
  ByteRange first_after(Time time, const ByteRange& range) const;

 private:
  static constexpr unsigned kWidestShift = 8;

  void stamp_elsewhere(const ByteRange& range, Time time);

  std::vector<Time> cells_;
  uint64_t base_ = 0;
  unsigned shift_ = kWidestShift;  ///< A cell stands for 2^shift_ bytes.
  RangeMap<Time> ranges_;
};

}  // namespace aivsim
