#include "runtime/native/fiber.h"

#include <new>
#include <utility>
#include <vector>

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

void allow(uint8_t* begin, uint64_t bytes) {
  if (mprotect(begin, bytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
}

/// The UBs of the last launch, for the next, since the host takes longer to clear new pages than a small
/// launch runs. One launch runs at a time.
class SpareUbs {
 public:
  static SpareUbs& all() {
    // A launch at exit still needs it.
    static auto* const kept = new SpareUbs;
    return *kept;
  }

  uint8_t* take(uint64_t ub_bytes) {
    const uint64_t bytes = round_up(ub_bytes, Fiber::kGuardBytes);
    if (bytes != bytes_) {
      for (uint8_t* const ub : std::exchange(ubs_, {})) munmap(ub, bytes_ + kUbGuardBytes);
      bytes_ = bytes;
    }
    if (!ubs_.empty()) {
      uint8_t* const ub = ubs_.back();
      ubs_.pop_back();
      return ub;
    }
    uint8_t* const ub = reserve(bytes + kUbGuardBytes, kUbAlignment);
    allow(ub, bytes);
    return ub;
  }
  void give_back(uint8_t* ub) { ubs_.push_back(ub); }

 private:
  uint64_t bytes_ = 0;
  std::vector<uint8_t*> ubs_;
};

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
    : ub_(SpareUbs::all().take(ub_bytes)), stack_(stack) {
  allow(stack_ + kGuardBytes, kStackBytes - kGuardBytes);
  store_as(stack_ + kStackBytes - kHeaderBytes, owner);
}

Fiber::~Fiber() { SpareUbs::all().give_back(ub_); }

}  // namespace aivsim::native
