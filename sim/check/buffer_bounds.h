// Finds the accesses that begin in a buffer of UB which the kernel has declared, and leave it.
#pragma once

#include <map>

#include "sim/check/races.h"
#include "sim/stream/findings.h"

namespace aivsim {

class BufferBounds {
 public:
  explicit BufferBounds(const Code& code) : code_(code) {}

  /// `bytes` is the hull of what one command, or one call of a vector function, has touched so.
  void check(uint64_t block, const Accessor& accessor, const ByteRange& bytes) {
    if (accessor.space == Space::kUb && !code_.ub_buffers.empty()) search(block, accessor, bytes);
  }
  void report(Findings& findings) const;

 private:
  struct Overrun {
    Accessor accessor;
    ByteRange bytes;
    UbBuffer buffer;
    uint64_t block = 0;
    uint64_t count = 0;
  };

  void search(uint64_t block, const Accessor& accessor, const ByteRange& bytes);

  const Code& code_;
  size_t latest_ = 0;                     ///< The buffer that held the last access.
  std::map<uint64_t, Overrun> overruns_;  ///< By Accessor::key().
};

}  // namespace aivsim
