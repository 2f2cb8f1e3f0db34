// Which calls of vector functions are parts of one fused function, and what that saves each of them.
#pragma once

#include <vector>

#include "sim/stream/piece.h"

namespace aivsim {

/// What the compiler would know of a call, from its loop and its pointers.
struct CallShape {
  /// All that one load or store does.
  struct Access {
    uint32_t inst = 0;
    bool write = false;
    /// In each trip, it takes the next bytes at one distance.
    bool is_regular = true;
    uint32_t bytes = 0;  ///< In the first trip.
    uint64_t first = 0;
    uint64_t step = 0;
    uint64_t count = 0;
    uint64_t low = 0;
    uint64_t high = 0;
  };

  /// `events` are those of a whole call.
  CallShape(std::span<const Event> events, const Span* spans);

  uint32_t function = 0;  ///< The id of its beginning.
  uint64_t trips = 1;
  std::vector<Access> accesses{};
};

/// What becomes of one call.
struct Fusion {
  bool is_fused = false;
  /// By id: loads of what the fused function has in a register, and stores that take the place of an earlier
  /// one.
  std::vector<uint32_t> omitted{};
};

/// The calls since the last thing that separates functions.
class FusedCalls {
 public:
  void end() { functions_.clear(); }
  /// If it cannot join the others, it begins anew.
  Fusion add(const CallShape& call);

 private:
  bool can_join(const CallShape& call) const;

  std::vector<uint32_t> functions_;
  uint64_t trips_ = 0;
  std::vector<CallShape::Access> accesses_;
};

}  // namespace aivsim
