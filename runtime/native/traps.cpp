#include "runtime/native/traps.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <ucontext.h>

#include "runtime/native/fiber.h"
#include "runtime/native/threads/log.h"

namespace aivsim::native {
namespace {

constexpr std::array kSignals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

std::array<struct sigaction, kSignals.size()> previous_actions;
void (*trap_handler)(void*, const Trap&) = nullptr;

/// For this thread's handlers, since the kernel's own stack may be full.
class SignalStack {
 public:
  SignalStack() {
    const stack_t stack{bytes_.data(), 0, bytes_.size()};
    sigaltstack(&stack, &previous_);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack() { sigaltstack(&previous_, nullptr); }

 private:
  std::vector<std::byte> bytes_ = std::vector<std::byte>(64 << 10);
  stack_t previous_{};
};

/// Of the thread that launches, which is the user's and so gets its own back.
SignalStack* launcher_stack = nullptr;
thread_local bool is_launcher = false;
thread_local void* watched = nullptr;

#if defined(__x86_64__)
/// Ends the division at hand as a thread does, which does not trap: both results are all ones.
void finish_division(greg_t* registers) {
  const auto* code =
      reinterpret_cast<const uint8_t*>(registers[REG_RIP]);  // NOLINT(performance-no-int-to-ptr)
  // The prefixes are 0x66 and REX, whose bit 3 asks for 64 bits.
  bool is_wide = false;
  for (; (*code & 0xfeU) != 0xf6; ++code) is_wide = (*code & 0xf8U) == 0x48;
  const unsigned mode = code[1] >> 6U;
  const bool has_index = mode != 3 && (code[1] & 7U) == 4;
  const bool has_no_base = mode == 0 && (code[has_index ? 2 : 1] & 7U) == 5;
  const int displacement = mode == 2 || has_no_base ? 4 : mode == 1 ? 1 : 0;
  aivsim_thread_log.bad_division = registers[REG_RIP];
  registers[REG_RIP] = reinterpret_cast<greg_t>(code + 2 + (has_index ? 1 : 0) + displacement);
  registers[REG_RAX] = is_wide ? -1 : greg_t{UINT32_MAX};
  // A division of bytes has both results in that register.
  if (*code != 0xf6) registers[REG_RDX] = registers[REG_RAX];
}
#endif

void on_signal(int signal, siginfo_t* info, void* context) {
  if (watched != nullptr) {
    Trap trap{signal, reinterpret_cast<uintptr_t>(info->si_addr)};
#if defined(__x86_64__)
    greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    const bool in_thread = (aivsim_thread_log.stack ^ registers[REG_RSP]) < Fiber::kStackBytes;
    if (signal == SIGFPE && info->si_code == FPE_INTDIV && in_thread) return finish_division(registers);
    trap.instruction = registers[REG_RIP];
    trap.frame = registers[REG_RBP];
    trap.stack_pointer = registers[REG_RSP];
#endif
    // The handler does not return, so nothing else would unblock the signal.
    pthread_sigmask(SIG_SETMASK, &static_cast<ucontext_t*>(context)->uc_sigmask, nullptr);
    trap_handler(watched, trap);
  }
  sigaction(signal, &previous_actions[std::find(kSignals.begin(), kSignals.end(), signal) - kSignals.begin()],
            nullptr);
  // An instruction that faulted runs again, but a signal that was sent must be sent again.
  if (info->si_code <= 0) raise(signal);
}

}  // namespace

Traps::Traps(void (*handler)(void*, const Trap&)) {
  trap_handler = handler;
  launcher_stack = new SignalStack;
  is_launcher = true;
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &action, &previous_actions[i]);
}

Traps::~Traps() {
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_actions[i], nullptr);
  is_launcher = false;
  delete launcher_stack;
}

void* Traps::watch(void* owner) {
  if (!is_launcher) thread_local const SignalStack workers_stack;
  return std::exchange(watched, owner);
}

}  // namespace aivsim::native
