// The chain of frame pointers on a kernel's stack.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "aivsim/native/instruction.h"

namespace aivsim::native {

struct Frame {
  const Frame* caller;
  uintptr_t return_address;
};

/// That of the function at hand, whose return address is in its caller.
#define AIVSIM_FRAME static_cast<const ::aivsim::native::Frame*>(__builtin_frame_address(0))

/// Calls `visit(return address)` for the frames below `end`, from the innermost. It stops early in deep
/// recursion, and at code that was compiled without frame pointers.
template <class Visitor>
void for_each_frame(const Frame* frame, uintptr_t end, const Visitor& visit) {
  constexpr size_t kMostFrames = 64;
  for (size_t count = 0; count < kMostFrames && address_of(frame) < end; ++count) {
    visit(frame->return_address);
    if (frame->caller <= frame) return;
    frame = frame->caller;
  }
}

inline std::vector<uintptr_t> return_addresses(const Frame* frame, uintptr_t end) {
  std::vector<uintptr_t> addresses;
  for_each_frame(frame, end, [&](uintptr_t address) { addresses.push_back(address); });
  return addresses;
}

constexpr uint64_t mix(uint64_t hash, uint64_t word) {
  return std::rotl((hash ^ word) * 0x9e37'79b9'7f4a'7c15, 29);
}

}  // namespace aivsim::native
