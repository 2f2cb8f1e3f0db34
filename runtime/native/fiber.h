// The stack and the UB of one block, and the switch to and from its code.
#pragma once

#include <cstdint>

#include <ucontext.h>

namespace aivsim::native {

class Fiber {
 public:
  /// The stack is aligned to its size, so the low bits of a local's address are the same on every fiber.
  static constexpr uint64_t kStackBytes = 8 << 20;
  static constexpr uint64_t kStackMask = kStackBytes - 1;

  /// Throws std::bad_alloc.
  explicit Fiber(uint64_t ub_bytes);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// On a boundary of 4 GiB, since kernels keep UB addresses in 32 bits.
  uint8_t* ub() const { return ub_; }
  uint8_t* stack() const { return stack_; }
  bool is_on_stack(uintptr_t address) const {
    return address - reinterpret_cast<uintptr_t>(stack_) < kStackBytes;
  }

  /// The next resume() runs `entry` from its start, whatever was under way. It must not throw.
  void start(void (*entry)());
  /// Returns when the fiber's code does, or pauses.
  void resume() { swapcontext(&outside_, &inside_); }
  void pause() { swapcontext(&inside_, &outside_); }

 private:
  uint64_t ub_bytes_;
  uint8_t* ub_ = nullptr;
  uint8_t* stack_ = nullptr;
  ucontext_t inside_{};
  ucontext_t outside_{};
};

}  // namespace aivsim::native
