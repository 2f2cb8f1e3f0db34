// Where in a vector function each vector or mask value occupies a register.
#pragma once

#include <map>
#include <unordered_map>

#include "isa/lower/passes.h"

namespace aivsim {

/// Line i owns four positions: reloads, reads, writes and spills, in that order.
constexpr size_t read_position(size_t line) { return 4 * line + 1; }
constexpr size_t write_position(size_t line) { return 4 * line + 2; }

/// Disjoint runs of positions, from first to last.
using Segments = std::map<size_t, size_t>;

/// One or more values that copies join and that never live at once, so one register serves them all.
struct LiveRange {
  RegFile file = RegFile::kVector;
  Segments segments;
  std::vector<size_t> accesses;  ///< The positions at which instructions read or write it.
  double frequency = 0;          ///< Of those accesses, counting each loop as several trips.
};

class LiveRanges {
 public:
  explicit LiveRanges(const std::vector<Line>& lines);

  /// A range that was merged into another has no segments.
  std::vector<LiveRange> ranges;
  size_t range_of(RegId value);

 private:
  void coalesce(size_t a, size_t b);

  std::unordered_map<uint32_t, size_t> first_range_;
  std::vector<size_t> merged_into_;
};

constexpr bool is_allocated(RegId reg) { return reg.file == RegFile::kVector || reg.file == RegFile::kMask; }

}  // namespace aivsim
