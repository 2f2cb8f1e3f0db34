// Catches the signals that a kernel's own code raises, such as for a division by zero.
#pragma once

#include <csignal>
#include <cstdint>

namespace aivsim::native {

struct Trap {
  int signal = 0;
  uintptr_t address = 0;  ///< What a bad access went for.
  uintptr_t instruction = 0;
  uintptr_t frame = 0;
  uintptr_t stack_pointer = 0;
};

/// While it lives, a signal during a kernel goes to `handler`, which must not return. Any other takes its
/// usual course. Only one may live at a time.
class Traps {
 public:
  explicit Traps(void (*handler)(void* owner, const Trap&));
  Traps(const Traps&) = delete;
  Traps& operator=(const Traps&) = delete;
  ~Traps();

  /// Tells it whose kernel runs on this thread from now on, or null, and gives whose did.
  static void* watch(void* owner);
};

}  // namespace aivsim::native
