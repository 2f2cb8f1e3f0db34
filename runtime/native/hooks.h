// What the scalar code of a kernel calls, through the stubs that aivsim-c++ puts into it.
//
// `frame` is a frame-pointer record {previous %rbp, return address}, whose return address is in the kernel's
// code at the line concerned. The functions are called only on a fiber's stack. They may switch
// fibers or never return, but no exception may leave them.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace aivsim::native {

/// Where the fibers' stacks are. Each has 8 MiB, and is aligned to that. Code on any other stack calls no
/// hook, and an access within a fiber's own is not checked.
struct StackRange {
  bool holds(const void* address) const {
    return reinterpret_cast<uintptr_t>(address) - begin.load(std::memory_order_relaxed) <
           bytes.load(std::memory_order_relaxed);
  }

  std::atomic<uintptr_t> begin = 0;
  std::atomic<uintptr_t> bytes = 0;
};
extern "C" [[gnu::visibility("hidden")]] StackRange aivsim_stacks;

/// Comes before code that may use what the host keeps for all blocks, such as a global variable.
void admit_host_state();

/// `linear` instructions are those that address generation could absorb. `kind` is the ScalarWork of the
/// others, or 3 for a float's division or root. Both counts are 0 where a loop of SIMT code begins a trip.
void count_work(const void* frame, uint32_t linear, uint32_t other, uint8_t kind);

enum class RawAccess : uint8_t { kRead = 1, kWrite = 2, kBoth = 3 };

/// What the driver knows of the line of source that makes an access.
enum class LineKind : uint8_t {
  kUsers,
  kTrusted,    ///< In a system header or in one of ours.
  kWithoutUb,  ///< None of its pointers is to UB, so a small address is a null pointer.
};

/// Gives the address to use.
uintptr_t check_access(const void* frame, uintptr_t address, size_t bytes, RawAccess access, LineKind line);

[[noreturn]] void abort_kernel(const void* frame, const std::string& why);

}  // namespace aivsim::native
