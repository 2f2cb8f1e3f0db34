// Where a running thread writes down what it does. The stubs know this layout, and append to it themselves.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace aivsim::native {

struct ThreadRecord {
  /// The hook's return address, or a hash of its callers too.
  uintptr_t site;
  /// On the host. Of work, the hook's counts.
  uintptr_t address;
  /// The first bytes that were there before the access.
  uint64_t old;
};

struct ThreadLog {
  /// Where one access hook may go without a call to the runtime.
  struct alignas(64) Permit {
    uintptr_t site = 0;
    uintptr_t begin = 0;
    uint64_t offsets = 0;
    uintptr_t host_begin = 0;
    uint64_t misaligned = 0;
  };

  Permit& permit_of(uintptr_t site) { return permits[site / 16 % permits.size()]; }

  /// That of the SIMT function itself, which is the same for every thread. Only its hooks take the quick way.
  uintptr_t frame = 1;
  /// Null outside threads.
  ThreadRecord* next = nullptr;
  ThreadRecord* end = nullptr;
  /// The address of a division that the host has trapped on, until that is reported.
  uintptr_t bad_division = 0;
  /// An address on the stack of the block whose threads run, or 0. Other blocks may be running ahead.
  std::atomic<uintptr_t> stack = 0;
  std::array<Permit, 256> permits{};
};

extern "C" [[gnu::visibility("hidden")]] ThreadLog aivsim_thread_log;

}  // namespace aivsim::native
