#include "runtime/native/fiber.h"

#include <new>

#include <sys/mman.h>

#include "isa/types/registers.h"

namespace aivsim::native {
namespace {

constexpr uint64_t kUbAlignment = uint64_t{1} << 32;
/// Nothing else is mapped this far past UB, so that an overrun in code without hooks traps.
constexpr uint64_t kUbGuardBytes = 64 << 20;

struct BorrowedStack {
  static void deallocate(boost::context::stack_context& /*stack*/) noexcept {}
};

/// Only the bytes from `first` up to `end` of it can be accessed. Null if the host refuses.
uint8_t* map_aligned(uint64_t bytes, uint64_t alignment, uint64_t first, uint64_t end) {
  void* const area =
      mmap(nullptr, bytes + alignment, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (area == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<uintptr_t>(area);
  const uint64_t skipped = round_up(address, alignment) - address;
  uint8_t* const begin = static_cast<uint8_t*>(area) + skipped;
  if (skipped != 0) munmap(area, skipped);
  munmap(begin + bytes, alignment - skipped);
  if (mprotect(begin + first, end - first, PROT_READ | PROT_WRITE) == 0) return begin;
  munmap(begin, bytes);
  return nullptr;
}

}  // namespace

Fiber::Fiber(uint64_t ub_bytes)
    : ub_bytes_(round_up(ub_bytes, kGuardBytes) + kUbGuardBytes),
      ub_(map_aligned(ub_bytes_, kUbAlignment, 0, ub_bytes_ - kUbGuardBytes)) {
  if (ub_ == nullptr) throw std::bad_alloc();
  stack_ = map_aligned(kStackBytes, kStackBytes, kGuardBytes, kStackBytes);
  if (stack_ != nullptr) return;
  munmap(ub_, ub_bytes_);
  throw std::bad_alloc();
}

Fiber::~Fiber() {
  munmap(ub_, ub_bytes_);
  munmap(stack_, kStackBytes);
}

void Fiber::start(void (*entry)()) {
  boost::context::stack_context bounds;
  bounds.size = kStackBytes;
  bounds.sp = stack_ + kStackBytes;
  std::construct_at(&inside_, std::allocator_arg,
                    boost::context::preallocated(bounds.sp, bounds.size, bounds), BorrowedStack(),
                    [this, entry](boost::context::fiber&& caller) {
                      outside_ = std::move(caller);
                      entry();
                      return std::move(outside_);
                    });
}

}  // namespace aivsim::native
