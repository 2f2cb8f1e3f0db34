// A number that changes as an index grows, such as an address over the trips of a loop, kept in little
// memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace aivsim::native {

/// Each value holds until the next. Even steps are stored as one run, and evenly spaced runs as one patch.
class Series {
 public:
  explicit Series(uint64_t first = 0) : open_{0, first} {}

  /// `index` must not be less than before. If it is the same, it must be 0.
  void set(uint64_t index, uint64_t value) {
    if (index != open_.index + open_.count) return start_run(index, value);
    if (open_.count == 1) open_.step = value - open_.value;
    if (value != open_.value + open_.step * open_.count) return start_run(index, value);
    ++open_.count;
  }

  /// Call once, after the last set() and before any Cursor reads it.
  void close() { store_run(); }
  size_t patches() const { return patches_.size(); }

 private:
  struct Run {
    uint64_t index = 0;
    uint64_t value = 0;
    uint64_t step = 0;
    uint64_t count = 1;
  };
  struct Patch {
    Run first;
    uint64_t runs = 1;
    uint64_t index_step = 1;
    uint64_t value_step = 0;
  };

  void start_run(uint64_t index, uint64_t value);
  void store_run();

  Run open_;
  std::vector<Patch> patches_;

 public:
  /// Reads at any index, and fastest near the last.
  class Cursor {
   public:
    explicit Cursor(const Series& series) : patches_(&series.patches_) {}

    uint64_t at(uint64_t index) {
      if (index - run_.index >= reach_) seek(index);
      return run_.value + run_.step * std::min(index - run_.index, run_.count - 1);
    }

   private:
    void seek(uint64_t index);

    const std::vector<Patch>* patches_;
    size_t patch_ = 0;
    Run run_;
    uint64_t reach_ = 0;  ///< The distance to the next run.
  };
};

}  // namespace aivsim::native
