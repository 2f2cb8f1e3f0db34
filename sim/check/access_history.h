// The bytes that one instruction has touched, each with the latest time at which it did.
//
// The latest is enough: whatever is ordered after one run of an instruction is ordered after its earlier
// runs.
#pragma once

#include <vector>

#include "sim/check/time_map.h"

namespace aivsim {

class AccessHistory {
 public:
  bool empty() const { return latest_ == 0; }
  Time latest() const { return latest_; }
  const ByteRange& hull() const { return hull_; }
  void clear();

  /// `time` is never less than the one before.
  void add(const Rows& rows, Time time) {
    hull_.include(rows.hull());
    latest_ = time;
    if (rows.count == 1 && !runs_.empty() && runs_.back().extend(rows, time)) return;
    // Small accesses that have overflowed the runs once, as the lanes of a gather do, would do so again.
    if (!folded_.has_cells() || rows.count != 1 || rows.bytes > kBlockBytes) return start_run(rows, time);
    folded_.stamp(rows.hull(), time);
    latest_folded_ = time;
  }

  /// Some bytes of `rows` that were touched later than `ordered`; empty if none were.
  ByteRange touched_after(Time ordered, const Rows& rows) {
    return latest_ > ordered && hull_.meets(rows.hull()) ? search(ordered, rows) : ByteRange{};
  }

  /// Replaces the contents of `all` with rows that cover exactly the bytes touched later than `ordered`.
  void list(std::vector<Rows>& all, Time ordered = 0) const;

 private:
  /// Accesses that are evenly spaced in both address and time, as those of a loop are.
  struct Run {
    uint64_t last_address;
    uint64_t bytes;
    int64_t stride;
    uint32_t count;
    Time last_time;
    Time period;

    bool extend(const Rows& row, Time time) {
      const auto step = static_cast<int64_t>(row.address - last_address);
      if (row.bytes != bytes || (count > 1 && (step != stride || time - last_time != period))) return false;
      if (count == UINT32_MAX) return false;
      stride = step;
      period = time - last_time;
      count += step != 0 ? 1 : 0;
      last_address = row.address;
      last_time = time;
      return true;
    }
    /// The last `rows` of its accesses.
    Rows tail(uint32_t rows) const;
    /// Those later than `ordered`, of which there must be one.
    Rows after(Time ordered) const {
      return tail(period == 0 ? count : std::min<uint32_t>(count, (last_time - ordered - 1) / period + 1));
    }
  };

  void start_run(const Rows& rows, Time time);
  ByteRange search(Time ordered, const Rows& rows);
  void join_runs();
  void fold();

  /// Oldest first. They move into `folded_` when there are too many to keep or to search.
  std::vector<Run> runs_;
  TimeMap folded_;
  Time latest_ = 0;
  Time latest_folded_ = 0;
  ByteRange hull_;
};

}  // namespace aivsim
