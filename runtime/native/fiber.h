// The stack and the UB of one core, and the switch to and from the code of its block.
#pragma once

#include <cstdint>

#include <boost/context/fiber.hpp>

namespace aivsim::native {

class Fiber {
 public:
  /// The stack is aligned to its size, so the low bits of a local's address are the same on every fiber.
  static constexpr uint64_t kStackBytes = 8 << 20;
  static constexpr uint64_t kStackMask = kStackBytes - 1;
  /// Unusable bytes at the bottom of the stack, so that an overflow stops there. Any page size divides it.
  static constexpr uint64_t kGuardBytes = 64 << 10;
  /// What a kernel must leave of it, since lowering and the search for lines run on this stack too.
  static constexpr uint64_t kReservedBytes = 1 << 20;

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

  /// The next resume() runs `entry` from its start, whatever was under way. It must end in a pause().
  void start(void (*entry)());
  void resume() { inside_ = std::move(inside_).resume(); }
  /// A signal's handler may call it too, if the fiber is never resumed.
  void pause() { outside_ = std::move(outside_).resume(); }

 private:
  uint64_t ub_bytes_;
  uint8_t* ub_ = nullptr;
  uint8_t* stack_ = nullptr;
  /// Never destroyed, as that would unwind a kernel that has faulted or has no exceptions. All that it owns
  /// is on the stack.
  union {
    boost::context::fiber inside_;
  };
  boost::context::fiber outside_;
};

}  // namespace aivsim::native
