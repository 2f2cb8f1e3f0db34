// Stands in for the runtime under scalar.asc: it runs one case on a fiber, and prints what the hooks were
// told.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <ucontext.h>

#include "aivsim/native/libraries.h"
#include "aivsim/native/structure.h"
#include "runtime/native/hooks.h"
#include "tests/tools/programs/scalar_helper.h"

extern "C" int64_t run_case(const char* name, int number);
extern "C" bool stubs_keep_state();

namespace {

constexpr size_t kStackBytes = 8 << 20;
constexpr uint64_t kBudget = 1'000'000;

/// What addresses below its size stand for.
alignas(64) std::array<uint8_t, 4096> memory;
uint64_t linear_work = 0;
uint64_t other_work = 0;
std::array<uint64_t, 4> bytes_by_access{};
const char* case_name = nullptr;
int case_number = 0;

void run_and_print() {
  const int64_t result =
      std::strcmp(case_name, "state") == 0 ? int64_t{stubs_keep_state()} : run_case(case_name, case_number);
  std::printf("result %ld linear %lu other %lu read %lu written %lu both %lu\n", result, linear_work,
              other_work, bytes_by_access[1], bytes_by_access[2], bytes_by_access[3]);
}

/// Does to the registers all that a function may.
[[gnu::noinline]] void spoil_registers() {
  asm volatile(R"(
    .irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    xorq %%\name, %%\name
    .endr
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    pxor %%xmm\number, %%xmm\number
    .endr
    fninit)" ::
                   : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2",
                     "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12",
                     "xmm13", "xmm14", "xmm15");
}

}  // namespace

// Gives each register its own value, and calls both stubs under each combination of the six status flags and
// at both alignments of the stack.
asm(R"(
  .pushsection .text
  .macro each_register action
  .set value, 100
  .irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
  \action\()_general \name
  .set value, value + 1
  .endr
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  \action\()_vector xmm\number
  .set value, value + 1
  .endr
  .endm
  .macro fill_general name
  movq $value, %\name
  .endm
  .macro fill_vector name
  movl $value, %r12d
  movd %r12d, %\name
  pshufd $0, %\name, %\name
  .endm
  .macro check_general name
  cmpq $value, %\name
  jne 2f
  .endm
  .macro check_vector name
  psrldq $12, %\name
  movd %\name, %r12d
  cmpl $value, %r12d
  jne 2f
  .endm
  .macro call_stubs
  pushq $0x20001
  call *aivsim_work@GOTPCREL(%rip)
  pushq $64
  pushq $9
  call *aivsim_access@GOTPCREL(%rip)
  popq %r12
  .endm

  .globl stubs_keep_state
stubs_keep_state:
  pushq %rbx
  pushq %r12
  movl $0x8d5, %ebx
1:
  each_register fill
  pushq %rbx
  popfq
  call_stubs
  pushq %r12
  call_stubs
  popq %r12
  pushfq
  popq %r12
  andl $0x8d5, %r12d
  cmpl %ebx, %r12d
  jne 2f
  each_register check
  movl $1, %eax
  subl $1, %ebx
  jc 3f
  andl $0x8d5, %ebx
  jmp 1b
2:
  xorl %eax, %eax
3:
  popq %r12
  popq %rbx
  ret
  .popsection
)");

namespace aivsim::native {

bool Loop::open(bool /*counted*/, uint32_t /*unroll*/) { return false; }
void Loop::begin_trip() {}
void Loop::close() {}
bool Loop::count_whiles(int /*change*/) { return false; }
void Loop::refuse_wrap() {}

void note_library_files(const char* const* paths, size_t count) {
  if (std::getenv("LIST_LIBRARIES") == nullptr) return;
  for (size_t i = 0; i < count; ++i) std::printf("library %s\n", paths[i]);
}

void note_source_files(const char* /*folder*/, const char* const* /*names_and_digests*/, size_t /*count*/) {}

void admit_host_state() {}

void abort_kernel(const void* /*frame*/, const std::string& why) {
  aivsim_stacks.bytes = 0;
  std::printf("fault: %s\n", why.c_str());
  std::exit(0);
}

void count_work(const void* frame, uint32_t linear, uint32_t other, uint8_t /*kind*/) {
  linear_work += linear;
  other_work += other;
  if (linear_work + other_work > kBudget) abort_kernel(frame, "endless");
  spoil_registers();
}

uintptr_t check_access(const void* /*frame*/, uintptr_t address, size_t bytes, RawAccess access,
                       LineKind /*line*/) {
  spoil_registers();
  if (address >= memory.size()) return address;
  bytes_by_access[static_cast<size_t>(access)] += bytes;
  return reinterpret_cast<uintptr_t>(&memory[address]);
}

}  // namespace aivsim::native

/// CASE NUMBER, and a third argument to run it as host code.
int main(int count, char** words) {
  if (count < 3) return static_cast<int>(shared_helper(count));
  case_name = words[1];
  case_number = std::atoi(words[2]);
  if (count > 3) {
    run_and_print();
    return 0;
  }
  ucontext_t outside{};
  ucontext_t inside{};
  getcontext(&inside);
  void* const stack = std::aligned_alloc(kStackBytes, kStackBytes);
  inside.uc_stack = {stack, 0, kStackBytes};
  inside.uc_link = &outside;
  makecontext(&inside, run_and_print, 0);
  aivsim::native::aivsim_stacks.begin = reinterpret_cast<uintptr_t>(stack);
  aivsim::native::aivsim_stacks.bytes = kStackBytes;
  swapcontext(&outside, &inside);
  aivsim::native::aivsim_stacks.bytes = 0;
  std::free(stack);
}
