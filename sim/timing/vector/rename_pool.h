// The free physical registers of one file.
#pragma once

#include <algorithm>
#include <functional>
#include <queue>
#include <vector>

#include "sim/timing/cycle.h"

namespace aivsim {

class RenamePool {
 public:
  explicit RenamePool(uint32_t size) : size_(size) {}

  /// Starts a function in which `reserved` registers are taken from the outset.
  void reset(uint32_t reserved) {
    free_ = size_ - reserved;
    returning_ = {};
  }

  bool has(uint32_t count, Cycle now) {
    for (; free_ < count && !returning_.empty() && returning_.top() <= now; returning_.pop()) ++free_;
    return free_ >= count;
  }

  void take(uint32_t count) {
    free_ -= count;
    renames += count;
  }

  void give_back(Cycle at) { returning_.push(at); }

  uint64_t renames = 0;
  uint64_t stall_cycles = 0;

 private:
  uint32_t size_;
  uint32_t free_ = 0;
  std::priority_queue<Cycle, std::vector<Cycle>, std::greater<>> returning_;
};

}  // namespace aivsim
