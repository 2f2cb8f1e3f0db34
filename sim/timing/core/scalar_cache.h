// The time of the scalar unit's accesses to GM, through its direct-mapped cache.
#pragma once

#include "sim/timing/units/interfaces.h"

namespace aivsim {

class ScalarCache {
 public:
  explicit ScalarCache(CoreContext& core);

  void clear();
  /// `instructions` is how many the unit has run. A load whose address comes from another `is_chained`.
  Cycle cycles_of(Cycle now, const Inst& inst, const Span& span, uint64_t instructions, bool is_chained);

 private:
  Cycle load_miss(const Inst& inst, uint64_t instructions, bool is_chained);

  const Config::Scalar& config_;
  std::vector<uint64_t> tags_;
  /// The loads whose misses overlap, and the count of instructions at the last.
  std::vector<const Inst*> overlapping_;
  uint64_t last_miss_ = 0;
  Cycle next_store_miss_ = 0;
  uint64_t& misses_;
};

}  // namespace aivsim
