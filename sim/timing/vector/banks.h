// The ports and banks of UB, as vector loads and stores compete for them.
#pragma once

#include <span>
#include <vector>

#include "isa/ops/context.h"
#include "sim/config/config.h"
#include "sim/stream/cycle.h"

namespace aivsim {

/// What one access needs of UB.
struct Footprint {
  uint64_t banks = 0;     ///< Bit (bank * groups + group).
  uint64_t identity = 0;  ///< Equal, and not 0, for reads of the same blocks.
  int32_t cycles = 1;     ///< More than 1 if it collides with itself.
  uint32_t ports = 1;     ///< Two for a load of two registers.
};

class Banks {
 public:
  explicit Banks(const Config::Ub& config);

  /// `passes` is 0 but for a gather or scatter, which goes through its lanes in that many turns.
  Footprint footprint(std::span<const Span> spans, int32_t passes) const;

  enum class Refusal : uint8_t { kNone, kPort, kBank };
  // Each starts the access in cycle `now`, unless it is refused. An access holds its port for `interval`
  // cycles, or for as long as it collides with itself.
  /// An `exclusive` load is the only one under way.
  Refusal read(Cycle now, const Footprint& access, int32_t interval, bool exclusive);
  /// A store reaches the banks some cycles later, and loads make way for it then.
  Refusal write(Cycle now, const Footprint& access, int32_t interval);
  /// Whether some access is being held up by its own bank collisions.
  bool is_replaying(Cycle now) const { return now >= replay_from_ && now < replay_until_; }
  void reset();

  uint64_t reads = 0;
  uint64_t writes = 0;
  uint64_t conflict_cycles = 0;

 private:
  struct Access {
    Cycle free_at = 0;
    Cycle banks_free_at = 0;
    Footprint footprint;
    bool replays = false;  ///< It collides with itself, which keeps accesses of the other kind out.
    bool exclusive = false;
  };

  uint64_t groups_of(uint64_t banks) const;
  Access started(Cycle now, const Footprint& access, int32_t interval);

  Config::Ub config_;
  uint32_t bank_count_;
  std::vector<Access> readers_;
  std::vector<Access> writers_;
  /// Stores that have issued and are not yet through the banks, oldest first.
  std::vector<Access> landing_;
  Cycle replay_from_ = 0;
  Cycle replay_until_ = 0;
};

}  // namespace aivsim
