// The free physical registers of one file.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "sim/stream/cycle.h"

namespace aivsim {

class RenamePool {
 public:
  explicit RenamePool(uint32_t size) : size_(size) {}

  /// Starts a function, with all of them free.
  void reset(Cycle now) {
    free_ = size_;
    now_ = now;
    std::fill(returning_.begin(), returning_.end(), 0);
  }

  void next_cycle() { free_ += std::exchange(returning_[++now_ & last_], 0); }
  bool has(uint32_t count) const { return free_ >= count; }

  void take() {
    --free_;
    ++renames;
  }

  void give_back(Cycle at) {
    while (at - now_ > last_) grow();
    ++(at <= now_ ? free_ : returning_[at & last_]);
  }

  uint64_t renames = 0;
  uint64_t stall_cycles = 0;

 private:
  void grow() {
    std::vector<uint32_t> wider(2 * returning_.size());
    for (Cycle at = now_; at <= now_ + last_; ++at) wider[at & (2 * last_ + 1)] = returning_[at & last_];
    returning_ = std::move(wider);
    last_ = 2 * last_ + 1;
  }

  uint32_t size_;
  uint32_t free_ = 0;
  Cycle now_ = 0;
  Cycle last_ = 31;
  /// How many come back in each coming cycle, modulo the size.
  std::vector<uint32_t> returning_ = std::vector<uint32_t>(last_ + 1);
};

}  // namespace aivsim
