// The stack and the UB of one core, and the switch to and from the code of its block.
#pragma once

#include <cstdint>

#include "sim/exec/coroutine.h"

namespace aivsim::native {

/// Room for the stacks of a launch's cores, side by side, so that an address tells whose stack it is on. Only
/// one may live at a time.
class FiberStacks {
 public:
  /// Throws std::bad_alloc.
  explicit FiberStacks(size_t cores);
  FiberStacks(const FiberStacks&) = delete;
  FiberStacks& operator=(const FiberStacks&) = delete;
  ~FiberStacks();

  uint8_t* of(size_t core) const;

 private:
  uint64_t bytes_;
  uint8_t* begin_;
};

class Fiber {
 public:
  /// The stack is aligned to its size, so the low bits of a local's address are the same on every fiber.
  static constexpr uint64_t kStackBytes = 8 << 20;
  static constexpr uint64_t kStackMask = kStackBytes - 1;
  /// Unusable bytes at the bottom of the stack, so that an overflow stops there. Any page size divides it.
  static constexpr uint64_t kGuardBytes = 64 << 10;
  /// What a kernel must leave of it, since lowering and the search for lines run on this stack too.
  static constexpr uint64_t kReservedBytes = 1 << 20;

  /// `stack` is from FiberStacks. Throws std::bad_alloc.
  Fiber(uint8_t* stack, uint64_t ub_bytes, void* owner);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// Of the fiber whose stack has this address.
  static void* owner_at(uintptr_t address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return *reinterpret_cast<void**>((address | kStackMask) + 1 - kHeaderBytes);
  }

  /// On a boundary of 4 GiB, since kernels keep UB addresses in 32 bits. It may hold anything at first.
  uint8_t* ub() const { return ub_; }
  uint8_t* stack() const { return stack_; }
  bool is_on_stack(uintptr_t address) const {
    return address - reinterpret_cast<uintptr_t>(stack_) < kStackBytes;
  }

  // As for Coroutine.
  void start(void (*entry)()) { coroutine_.start({stack_, kStackBytes - kHeaderBytes}, entry); }
  void resume() { coroutine_.resume(); }
  void pause() { coroutine_.pause(); }

 private:
  /// At the top of the stack, for the owner's address.
  static constexpr uint64_t kHeaderBytes = 256;

  uint8_t* ub_;
  uint8_t* stack_;
  Coroutine coroutine_;
};

}  // namespace aivsim::native
