// Catches the signals that a kernel's own code raises, such as for a division by zero.
#pragma once

#include <csignal>
#include <cstdint>
#include <vector>

namespace aivsim::native {

struct Trap {
  int signal = 0;
  uintptr_t address = 0;  ///< What a bad access went for.
  uintptr_t instruction = 0;
  uintptr_t frame = 0;
  uintptr_t stack_pointer = 0;
};

/// While it lives, a signal on this thread during a kernel goes to `handler`, which must not return. Any
/// other takes its usual course. Only one may live at a time.
class Traps {
 public:
  explicit Traps(void (*handler)(const Trap&));
  Traps(const Traps&) = delete;
  Traps& operator=(const Traps&) = delete;
  ~Traps();

 private:
  std::vector<std::byte> stack_;  ///< The kernel's own may be full.
  stack_t previous_stack_{};
};

}  // namespace aivsim::native
