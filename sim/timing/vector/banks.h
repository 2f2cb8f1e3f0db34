// The ports and banks of UB, as vector loads and stores compete for them.
#pragma once

#include <span>
#include <vector>

#include "isa/ops/context.h"
#include "sim/config/config.h"
#include "sim/timing/cycle.h"

namespace aivsim {

/// What one access needs of UB.
struct Footprint {
  uint64_t banks = 0;     ///< Bit (bank * groups + group).
  uint64_t identity = 0;  ///< Equal, and not 0, for reads of the same blocks.
  int32_t cycles = 1;     ///< More than 1 if it collides with itself.
};

class Banks {
 public:
  explicit Banks(const Config::Ub& config);

  Footprint footprint(std::span<const Span> spans, bool indexed) const;

  enum class Refusal : uint8_t { kNone, kPort, kBank };
  /// Whether an access may start in cycle `now`. An `exclusive` load is the only load of its cycle.
  Refusal check(Cycle now, const Footprint& access, bool write, bool exclusive) const;
  /// Holds a port for `interval` cycles, or for as long as the access collides with itself.
  void start(Cycle now, const Footprint& access, bool write, bool exclusive, int32_t interval);
  /// Whether some access is being held up by its own bank collisions.
  bool is_replaying(Cycle now) const { return now >= replay_from_ && now < replay_until_; }
  void reset();

  uint64_t reads = 0;
  uint64_t writes = 0;
  uint64_t conflict_cycles = 0;

 private:
  struct Port {
    Cycle free_at = 0;
    Cycle banks_free_at = 0;
    Footprint access;
    bool write = false;
    bool exclusive = false;
  };

  uint64_t groups_of(uint64_t banks) const;

  Config::Ub config_;
  uint32_t bank_count_;
  std::vector<Port> ports_;
  Cycle replay_from_ = 0;
  Cycle replay_until_ = 0;
};

}  // namespace aivsim
