// Quick questions and updates on the shadow of UB, in which a byte is 0 where the value is defined.
#pragma once

#include <vector>

#include "isa/types/registers.h"

namespace aivsim {

inline bool any_set(const uint8_t* bytes, size_t count) {
  uint64_t all = 0;
  size_t at = 0;
  for (; at + 8 <= count; at += 8) all |= load_as<uint64_t>(bytes + at);
  for (; at < count; ++at) all |= bytes[at];
  return all != 0;
}

/// Notes which blocks have any undefined byte. Once a kernel has filled its buffers few do, and the shadow
/// itself stays out of the host's cache.
class ShadowUb {
 public:
  ShadowUb(uint8_t* shadow, size_t bytes)
      : shadow_(shadow), doubtful_(bytes / kBlockBytes + kBlocksPerVector) {}

  const uint8_t* at(uint64_t address) const { return shadow_ + address; }
  bool is_defined(uint64_t address, size_t bytes) const {
    return !is_doubtful(address, bytes) || !any_set(at(address), bytes);
  }
  /// Quicker, but false too if something undefined lies near.
  bool is_surely_defined(uint64_t address, size_t bytes) const {
    const uint8_t* first = &doubtful_[address / kBlockBytes];
    return bytes <= kVectorBytes && (load_as<uint64_t>(first) | first[kBlocksPerVector]) == 0;
  }

  void fill(uint64_t address, size_t bytes, uint8_t pattern) {
    if (pattern == 0 && !is_doubtful(address, bytes)) return;
    std::memset(shadow_ + address, pattern, bytes);
    std::memset(&doubtful_[address / kBlockBytes], pattern, blocks_of(address, bytes));
    refresh(address, 1);
    refresh(address + bytes - 1, 1);
  }

  /// Quicker than fill(), but gives false and does nothing unless the bytes are a whole, aligned vector.
  bool define_vector(uint64_t address, size_t bytes) {
    if (bytes != kVectorBytes || address % kBlockBytes != 0) return false;
    std::memset(shadow_ + address, 0, kVectorBytes);
    std::memset(&doubtful_[address / kBlockBytes], 0, kBlocksPerVector);
    return true;
  }

  /// Call after writing these bytes of the shadow in any other way.
  void refresh(uint64_t address, size_t bytes) {
    const size_t first = address / kBlockBytes;
    for (size_t block = first; block < first + blocks_of(address, bytes); ++block)
      doubtful_[block] = any_set(at(block * kBlockBytes), kBlockBytes) ? 1 : 0;
  }

 private:
  static size_t blocks_of(uint64_t address, size_t bytes) {
    return (address % kBlockBytes + bytes + kBlockBytes - 1) / kBlockBytes;
  }
  bool is_doubtful(uint64_t address, size_t bytes) const {
    return any_set(&doubtful_[address / kBlockBytes], blocks_of(address, bytes));
  }

  uint8_t* shadow_;
  std::vector<uint8_t> doubtful_;
};

}  // namespace aivsim
