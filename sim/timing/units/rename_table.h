// The names of one register file, and its free physical registers.
#pragma once

#include <utility>

#include "sim/timing/units/interfaces.h"
#include "sim/timing/units/recycler.h"

namespace aivsim {

class RenameTable {
 public:
  RenameTable(RegisterFileInterface* file, uint32_t size) : file_(file), size_(size) {}

  std::span<PhysicalRegister* const> reset(Cycle now, uint32_t names) {
    free_ = size_;
    now_ = now;
    std::fill(returning_.begin(), returning_.end(), 0);
    registers_.give_all_back();
    names_.assign(names, nullptr);
    return names_;
  }

  uint32_t free(Cycle now) {
    // A release may have come for the cycle that was last looked at.
    for (; now_ < now; ++now_) free_ += std::exchange(returning_[now_ & last_], 0);
    return free_ += std::exchange(returning_[now & last_], 0);
  }
  uint32_t in_use(Cycle now) { return size_ - free(now); }

  PhysicalRegister& rename(Cycle now, uint32_t name) {
    PhysicalRegister*& current = names_[name];
    if (current != nullptr && current->drop(now)) release(now, *current);
    --free_;
    current = registers_.take();
    return *current = {.file = file_, .holds = 2};
  }

  void release(Cycle now, PhysicalRegister& freed) {
    if (freed.free_from - now_ > last_ || now - now_ > last_) make_room(now, freed.free_from);
    ++returning_[std::max(freed.free_from, now) & last_];
    registers_.give_back(&freed);
  }

  void describe(StateWords& state) const {
    uint32_t free_by_now = free_;
    for (Cycle at = now_; at <= now_ + last_; ++at) {
      const uint32_t count = returning_[at & last_];
      free_by_now += at <= state.now ? count : 0;
      if (at > state.now && count != 0) state.add(at - state.now, count);
    }
    state.add(0, free_by_now);
  }

 private:
  [[gnu::noinline]] void make_room(Cycle now, Cycle at) {
    free(now);
    while (at - now > last_) grow();
  }

  void grow() {
    std::vector<uint32_t> wider(2 * returning_.size());
    for (Cycle at = now_; at <= now_ + last_; ++at) wider[at & (2 * last_ + 1)] = returning_[at & last_];
    returning_ = std::move(wider);
    last_ = 2 * last_ + 1;
  }

  RegisterFileInterface* file_;
  uint32_t size_;
  uint32_t free_ = 0;
  Cycle now_ = 0;
  Cycle last_ = 31;
  /// How many come back in each coming cycle, modulo the size.
  std::vector<uint32_t> returning_ = std::vector<uint32_t>(last_ + 1);
  std::vector<PhysicalRegister*> names_;
  Recycler<PhysicalRegister> registers_;
};

}  // namespace aivsim
