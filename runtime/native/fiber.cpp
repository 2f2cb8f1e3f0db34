#include "runtime/native/fiber.h"

#include <new>

#include <sys/mman.h>

#include "isa/types/registers.h"
#include "runtime/native/hooks.h"

namespace aivsim::native {
namespace {

constexpr uint64_t kUbAlignment = uint64_t{1} << 32;
/// Nothing else is mapped this far past UB, so that an overrun in code without hooks traps.
constexpr uint64_t kUbGuardBytes = 64 << 20;

/// None of it can be accessed yet.
uint8_t* reserve(uint64_t bytes, uint64_t alignment) {
  void* const area =
      mmap(nullptr, bytes + alignment, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (area == MAP_FAILED) throw std::bad_alloc();
  const auto address = reinterpret_cast<uintptr_t>(area);
  const uint64_t skipped = round_up(address, alignment) - address;
  uint8_t* const begin = static_cast<uint8_t*>(area) + skipped;
  if (skipped != 0) munmap(area, skipped);
  munmap(begin + bytes, alignment - skipped);
  return begin;
}

bool allow(uint8_t* begin, uint64_t bytes) { return mprotect(begin, bytes, PROT_READ | PROT_WRITE) == 0; }

}  // namespace

FiberStacks::FiberStacks(size_t cores)
    : bytes_(cores * Fiber::kStackBytes), begin_(reserve(bytes_, Fiber::kStackBytes)) {
  aivsim_stacks.begin = reinterpret_cast<uintptr_t>(begin_);
  aivsim_stacks.bytes = bytes_;
}

FiberStacks::~FiberStacks() {
  aivsim_stacks.bytes = 0;
  munmap(begin_, bytes_);
}

uint8_t* FiberStacks::of(size_t core) const { return begin_ + core * Fiber::kStackBytes; }

Fiber::Fiber(uint8_t* stack, uint64_t ub_bytes, void* owner)
    : ub_bytes_(round_up(ub_bytes, kGuardBytes) + kUbGuardBytes),
      ub_(reserve(ub_bytes_, kUbAlignment)),
      stack_(stack) {
  if (!allow(ub_, ub_bytes_ - kUbGuardBytes) || !allow(stack_ + kGuardBytes, kStackBytes - kGuardBytes)) {
    munmap(ub_, ub_bytes_);
    throw std::bad_alloc();
  }
  store_as(stack_ + kStackBytes - kHeaderBytes, owner);
}

Fiber::~Fiber() { munmap(ub_, ub_bytes_); }

}  // namespace aivsim::native
