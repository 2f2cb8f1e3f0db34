#include "sim/timing/core/scalar_cache.h"

#include <algorithm>

namespace aivsim {

ScalarCache::ScalarCache(CoreContext& core)
    : config_(core.config.scalar),
      misses_(core.counters.declare(
          {"scalar.cache_misses", "accesses", "Loads of GM that missed the data cache"})) {}

void ScalarCache::clear() {
  tags_.clear();
  overlapping_.clear();
  next_store_miss_ = 0;
}

Cycle ScalarCache::cycles_of(Cycle now, const Inst& inst, const Span& span, uint64_t instructions,
                             bool is_chained) {
  if (span.atomic) return config_.cache_miss_cycles;
  tags_.resize(config_.cache_lines);
  const uint64_t line = span.address / config_.cache_line_bytes;
  if (std::exchange(tags_[line % tags_.size()], line) == line) return config_.cache_hit_cycles;
  if (!span.write) return load_miss(inst, instructions, is_chained);
  const Cycle start = std::max(now, next_store_miss_);
  next_store_miss_ = start + config_.store_miss_cycles;
  return start - now + config_.cache_hit_cycles;
}

/// The compiler puts independent loads next to each other, ahead of their uses. But a loop has used a load's
/// value before it comes to that load again.
Cycle ScalarCache::load_miss(const Inst& inst, uint64_t instructions, bool is_chained) {
  ++misses_;
  if (is_chained || instructions - std::exchange(last_miss_, instructions) >= config_.miss_window ||
      std::find(overlapping_.begin(), overlapping_.end(), &inst) != overlapping_.end())
    overlapping_.clear();
  overlapping_.push_back(&inst);
  return overlapping_.size() == 1 ? config_.cache_miss_cycles
                                  : std::min(config_.miss_interval_cycles, config_.cache_miss_cycles);
}

}  // namespace aivsim
