#include "runtime/native/traps.h"

#include <algorithm>
#include <array>
#include <thread>

#include <ucontext.h>

#include "runtime/native/hooks.h"

namespace aivsim::native {
namespace {

constexpr std::array kSignals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

std::array<struct sigaction, kSignals.size()> previous_actions;
void (*trap_handler)(const Trap&) = nullptr;
std::thread::id kernel_thread;

void on_signal(int signal, siginfo_t* info, void* context) {
  if (running_stack != 0 && std::this_thread::get_id() == kernel_thread) {
    Trap trap{signal, reinterpret_cast<uintptr_t>(info->si_addr)};
#if defined(__x86_64__)
    const greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    trap.instruction = registers[REG_RIP];
    trap.frame = registers[REG_RBP];
    trap.stack_pointer = registers[REG_RSP];
#endif
    trap_handler(trap);
  }
  sigaction(signal, &previous_actions[std::find(kSignals.begin(), kSignals.end(), signal) - kSignals.begin()],
            nullptr);
  // An instruction that faulted runs again, but a signal that was sent must be sent again.
  if (info->si_code <= 0) raise(signal);
}

}  // namespace

Traps::Traps(void (*handler)(const Trap&)) : stack_(64 << 10) {
  trap_handler = handler;
  kernel_thread = std::this_thread::get_id();
  const stack_t stack{stack_.data(), 0, stack_.size()};
  sigaltstack(&stack, &previous_stack_);
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  // The handler does not return, so nothing would unblock the signal.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &action, &previous_actions[i]);
}

Traps::~Traps() {
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_actions[i], nullptr);
  sigaltstack(&previous_stack_, nullptr);
}

}  // namespace aivsim::native
