// What earlier launches have left on the chip.
#pragma once

#include <cstdint>
#include <memory>

namespace aivsim {

class L2Cache;

/// All launches that share one must have the same config. A buffer is the same in two of them if it has the
/// same Buffers::Buffer::placed_at.
struct ChipHistory {
  uint64_t launches = 0;
  std::shared_ptr<L2Cache> l2{};
};

}  // namespace aivsim
