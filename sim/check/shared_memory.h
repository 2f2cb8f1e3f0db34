// Finds the races between blocks: GM bytes that two of them touch between the same barriers across cores.
//
// Nothing is compared until all blocks have reached the barrier or their end, so the findings do not depend
// on which of them ran first.
#pragma once

#include <map>

#include "sim/check/range_map.h"
#include "sim/check/signals.h"

namespace aivsim {

class SharedMemory {
 public:
  explicit SharedMemory(Races& races) : races_(races) {}

  /// What follows is of blocks that have passed so many barriers. All of one round comes before any of the
  /// next.
  void enter(uint64_t round) {
    if (round != round_) settle();
    round_ = round;
  }
  /// What `block` has touched while it knew just so much of the others.
  void add(uint64_t block, const Accessor& accessor, AccessHistory history, const Knowledge& known);
  Signals& signals() { return signals_; }
  /// Reports the races of the round so far, and forgets its accesses.
  void settle();

 private:
  static constexpr uint32_t kNobody = UINT32_MAX;

  /// The two lowest blocks that touched a byte: of any two blocks, one differs from a third.
  struct Blocks {
    uint32_t first = kNobody;
    uint32_t second = kNobody;

    void add(uint32_t block);
    bool operator==(const Blocks&) const = default;
  };

  struct Touch {
    Rows rows;
    uint32_t block;
  };

  struct Coverage {
    Accessor accessor;
    ByteRange hull{};
    Blocks blocks{};
    /// They go into `by_byte` only if there is a race, or too many to keep.
    std::vector<Touch> unsorted{};
    RangeMap<Blocks> by_byte{};

    void sort();
  };

  static bool may_share(const Coverage& a, const Coverage& b);
  void compare(Coverage& earlier, Coverage& later);

  Races& races_;
  Signals signals_;
  std::vector<Rows> touched_;
  uint64_t round_ = 0;
  std::map<uint64_t, Coverage> coverages_;  ///< By Accessor::key(), and so in the order of the code.
};

}  // namespace aivsim
