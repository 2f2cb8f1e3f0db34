// The entry points that aivsim-c++ makes device code call. tools/driver/hooks.h is the other side.
#include <cstdlib>
#include <cstring>
#include <exception>

#include "runtime/native/hooks.h"
#include "runtime/native/threads/log.h"

namespace aivsim::native {

[[gnu::used]] StackRange aivsim_stacks;
[[gnu::used]] ThreadLog aivsim_thread_log;

namespace {

/// The assembly below has it too.
constexpr unsigned kStackBits = 23;

template <class T>
T* checked_range(const void* frame, T* address, size_t bytes, RawAccess access, LineKind line) {
  if (bytes == 0 || !aivsim_stacks.holds(frame)) return address;
  const auto first = reinterpret_cast<uintptr_t>(address);
  const uintptr_t room = (uintptr_t{1} << kStackBits) - first % (uintptr_t{1} << kStackBits);
  if ((first ^ reinterpret_cast<uintptr_t>(frame)) >> kStackBits == 0 && bytes <= room) return address;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<T*>(check_access(frame, first, bytes, access, line));
}

void* checked_move(const void* frame, void* to, const void* from, size_t bytes, LineKind line) {
  const void* source = checked_range(frame, from, bytes, RawAccess::kRead, line);
  std::memmove(checked_range(frame, to, bytes, RawAccess::kWrite, line), source, bytes);
  return to;
}

void* checked_fill(const void* frame, void* to, int value, size_t bytes, LineKind line) {
  std::memset(checked_range(frame, to, bytes, RawAccess::kWrite, line), value, bytes);
  return to;
}

int checked_compare(const void* frame, const void* left, const void* right, size_t bytes, LineKind line) {
  const void* first = checked_range(frame, left, bytes, RawAccess::kRead, line);
  return std::memcmp(first, checked_range(frame, right, bytes, RawAccess::kRead, line), bytes);
}

void abort_if_in_kernel(const void* frame, const std::string& why) {
  if (aivsim_stacks.holds(frame)) abort_kernel(frame, why);
}

std::string call_of(const char* function, int status) {
  return "the kernel calls " + (function + ('(' + std::to_string(status))) + ')';
}

}  // namespace

// Each hands on its own frame, so this file is compiled without tail calls.
extern "C" {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define AIVSIM_MEMORY_WRAPPERS(prefix, line)                                      \
  void* prefix##memcpy(void* to, const void* from, size_t bytes) {                \
    return checked_move(__builtin_frame_address(0), to, from, bytes, line);       \
  }                                                                               \
  void* prefix##memmove(void* to, const void* from, size_t bytes) {               \
    return checked_move(__builtin_frame_address(0), to, from, bytes, line);       \
  }                                                                               \
  void* prefix##memset(void* to, int value, size_t bytes) {                       \
    return checked_fill(__builtin_frame_address(0), to, value, bytes, line);      \
  }                                                                               \
  int prefix##memcmp(const void* left, const void* right, size_t bytes) {         \
    return checked_compare(__builtin_frame_address(0), left, right, bytes, line); \
  }
// NOLINTEND(bugprone-macro-parentheses)
AIVSIM_MEMORY_WRAPPERS(aivsim_, LineKind::kUsers)
AIVSIM_MEMORY_WRAPPERS(aivsim_without_ub_, LineKind::kWithoutUb)
AIVSIM_MEMORY_WRAPPERS(aivsim_trusted_, LineKind::kTrusted)
#undef AIVSIM_MEMORY_WRAPPERS

[[noreturn]] void aivsim_exit(int status) {
  abort_if_in_kernel(__builtin_frame_address(0), call_of("exit", status));
  std::exit(status);
}

[[noreturn]] void aivsim_exit_at_once(int status) {
  abort_if_in_kernel(__builtin_frame_address(0), call_of("_exit", status));
  std::_Exit(status);
}

[[noreturn]] void aivsim_quick_exit(int status) {
  abort_if_in_kernel(__builtin_frame_address(0), call_of("quick_exit", status));
  std::quick_exit(status);
}

[[noreturn]] void aivsim_abort() {
  abort_if_in_kernel(__builtin_frame_address(0), "the kernel calls abort()");
  std::abort();
}

[[noreturn]] void aivsim_terminate() {
  abort_if_in_kernel(__builtin_frame_address(0), "the kernel calls std::terminate()");
  std::terminate();
}

/// The C library's, which <cassert> declares only without NDEBUG.
[[noreturn]] void library_assert_fail(const char* condition, const char* file, unsigned line,
                                      const char* function) asm("__assert_fail");

[[noreturn]] void aivsim_assert_fail(const char* condition, const char* file, unsigned line,
                                     const char* function) {
  abort_if_in_kernel(__builtin_frame_address(0), std::string("the assertion '") + condition + "' fails");
  library_assert_fail(condition, file, line, function);
}

/// What a stub finds above its frame pointer.
struct StubFrame {
  const void* previous;
  const void* return_address;
  uint64_t word;
  uintptr_t address;
};

[[gnu::used, gnu::visibility("hidden")]] void aivsim_on_work(const StubFrame* frame) {
  count_work(frame, frame->word & 0x3fffU, frame->word >> 16U, frame->word >> 14U & 3U);
}

[[gnu::used, gnu::visibility("hidden")]] void aivsim_on_access(StubFrame* frame) {
  const uint64_t bytes = frame->word >> 4U;
  if (bytes == 0) return;
  frame->address = check_access(frame, frame->address, bytes, static_cast<RawAccess>(frame->word & 3U),
                                static_cast<LineKind>(frame->word >> 2U & 3U));
}

[[gnu::used, gnu::visibility("hidden")]] void aivsim_on_turn() { admit_host_state(); }

}  // extern "C"

}  // namespace aivsim::native

#if defined(__x86_64__)
//     pushq $(other << 16 | kind << 14 | linear); call aivsim_work
//     pushq ADDRESS; pushq $(bytes << 4 | line << 2 | access); call aivsim_access; popq ADDRESS
//     pushq $0; call aivsim_turn
//     pushq FLOAT; call aivsim_float_to_int32; popq RESULT
//
// All keep every register and the flags, and take the stack at any alignment. They have a section to
// themselves so that no line of source covers them, and a debugger steps over them.
asm(R"(
  .pushsection .text.aivsim_stubs, "ax", @progbits

  .macro aivsim_each_register move
  .set .Laivsim_offset, 0
  .irp name, rcx, rdx, rsi, rdi, r8, r9, r10, r11
  \move movq, \name, 8
  .endr
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  \move movaps, xmm\number, 16
  .endr
  .endm
  .macro aivsim_save move, name, bytes
  \move %\name, .Laivsim_offset(%rsp)
  .set .Laivsim_offset, .Laivsim_offset + \bytes
  .endm
  .macro aivsim_restore move, name, bytes
  \move .Laivsim_offset(%rsp), %\name
  .set .Laivsim_offset, .Laivsim_offset + \bytes
  .endm

  # Each appends a ThreadRecord and goes to 3, or leaves the hook to the runtime at 4.
  .macro aivsim_log_work
  movq aivsim_thread_log+8(%rip), %rax
  cmpq aivsim_thread_log+16(%rip), %rax
  jae 4b
  pushq 8(%rbp)
  popq (%rax)
  pushq 16(%rbp)
  popq 8(%rax)
  addq $24, %rax
  movq %rax, aivsim_thread_log+8(%rip)
  jmp 3b
  .endm
  .macro aivsim_log_access
  movq 24(%rbp), %rax
  xorq %rsp, %rax
  shrq $23, %rax
  jz 3b
  pushq %rcx
  pushq %rdx
  movq 8(%rbp), %rdx
  leal (,%rdx,4), %eax
  andl $255*64, %eax
  leaq aivsim_thread_log+64(%rip), %rcx
  addq %rax, %rcx
  cmpq (%rcx), %rdx
  jne 6f
  movq 24(%rbp), %rax
  testq 32(%rcx), %rax
  jnz 6f
  subq 8(%rcx), %rax
  cmpq 16(%rcx), %rax
  jae 6f
  addq 24(%rcx), %rax
  movq aivsim_thread_log+8(%rip), %rcx
  cmpq aivsim_thread_log+16(%rip), %rcx
  jae 6f
  movq %rax, 24(%rbp)
  movq %rdx, (%rcx)
  movq %rax, 8(%rcx)
  movq (%rax), %rax
  movq %rax, 16(%rcx)
  addq $24, %rcx
  movq %rcx, aivsim_thread_log+8(%rip)
  popq %rdx
  popq %rcx
  jmp 3b
6:
  popq %rdx
  popq %rcx
  jmp 4b
  .endm

  # Threads run only in their block's turn.
  .macro aivsim_log_nothing
  jmp 3b
  .endm

  .macro aivsim_begin name
  .globl \name
  .type \name, @function
  .p2align 4
\name:
  .cfi_startproc
  pushq %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  movq %rsp, %rbp
  .cfi_def_cfa_register %rbp
  pushq %rax
  # Several times as fast as pushfq and popfq.
  lahf
  seto %al
  pushq %rax
  .endm
  .macro aivsim_return bytes
  movq -16(%rbp), %rax
  addb $127, %al
  sahf
  movq -8(%rbp), %rax
  .cfi_remember_state
  leave
  .cfi_def_cfa %rsp, 8
  ret $\bytes
  .cfi_restore_state
  .endm

  .macro aivsim_stub name, handler, has_address, log
  aivsim_begin \name
  movq (%rbp), %rax
  cmpq aivsim_thread_log(%rip), %rax
  je 5f
4:
  movq %rsp, %rax
  subq aivsim_stacks(%rip), %rax
  cmpq aivsim_stacks+8(%rip), %rax
  jae 3f
  .if \has_address
  movq 24(%rbp), %rax
  xorq %rsp, %rax
  shrq $23, %rax
  jz 3f
  .endif

  subq $432, %rsp
  andq $-16, %rsp
  aivsim_each_register aivsim_save
  movq %rbp, %rdi
  # The x87 registers are slow to save, and in use only for a long double.
  fnstsw %ax
  testb $0x38, %ah
  jnz 1f
  call \handler
  jmp 2f
1:
  fnsave 320(%rsp)
  call \handler
  frstor 320(%rsp)
2:
  aivsim_each_register aivsim_restore
3:
  aivsim_return 8
5:
  \log
  .cfi_endproc
  .size \name, . - \name
  .endm

  # The host's conversion gives the lowest integer for all that does not fit. A thread's saturates.
  .macro aivsim_cast name, result
  aivsim_begin \name
  cvttss2si 16(%rbp), \result
  cmp $1, \result
  jno 1f
  pushq %rax
  movq aivsim_thread_log+32(%rip), %rax
  xorq %rsp, %rax
  shrq $23, %rax
  popq %rax
  jnz 1f
  cmpl $0, 16(%rbp)
  js 2f
  not \result
2:
  andl $0x7fffffff, 16(%rbp)
  cmpl $0x7f800000, 16(%rbp)
  jbe 1f
  xorl %eax, %eax
1:
  movq %rax, 16(%rbp)
  aivsim_return 0
  .cfi_endproc
  .size \name, . - \name
  .endm

  aivsim_stub aivsim_work, aivsim_on_work, 0, aivsim_log_work
  aivsim_stub aivsim_access, aivsim_on_access, 1, aivsim_log_access
  aivsim_stub aivsim_turn, aivsim_on_turn, 0, aivsim_log_nothing
  aivsim_cast aivsim_float_to_int32, %eax
  aivsim_cast aivsim_float_to_int64, %rax
  .popsection
)");
#endif
