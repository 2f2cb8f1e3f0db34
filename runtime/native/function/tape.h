// What one call of a vector function did, in order. A long call is cut into several tapes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "aivsim/native/structure.h"
#include "runtime/native/node.h"
#include "sim/stream/piece.h"

namespace aivsim::native {

/// A loop is kLoop and kTrips, then kTrip before each trip, and then kExit.
///
/// | Kind   | value                  | count                                                     |
/// | kNode  | the node               | its spans                                                 |
/// | kReset | the next node's pointer or count is not as the last instruction on it left it          |
/// | kWork  | the node               | its instructions                                          |
/// | kLoop  | the node               | the tokens up to its exit, or the most that fits          |
/// | kTrips | in all, or kCutShort   | not 0 if the tape begins within the loop: the trips begun |
struct Token {
  enum Kind : uint8_t { kNode, kReset, kWork, kLoop, kTrips, kTrip, kExit };
  static constexpr uint32_t kCutShort = UINT32_MAX;

  uint32_t value = 0;
  uint16_t count = 0;
  /// Of a kNode: LaneUse::active_bytes(), in grains.
  uint8_t active = 0;
  Kind kind = kNode;
};

/// A larger `#pragma unroll` counts as this, and without a number it unrolls no more trips.
inline constexpr uint32_t kMostUnrolled = 64;
/// A loop of more tokens is never unrolled without a pragma.
inline constexpr uint16_t kShortLoop = 1 << 14;

/// The trips in one pass of a loop that stays a loop.
inline uint32_t copies_in(const Node& loop) { return std::clamp(loop.unroll, 1U, kMostUnrolled); }

struct Tape {
  void clear() {
    tokens.clear();
    scalars.clear();
    digests.clear();
    masks.clear();
    is_resumed = is_cut = false;
  }

  /// Gives back the room of a long call, since each core has a tape. It must not be in use.
  void shrink() {
    constexpr size_t kKeptTokens = 1 << 14;
    if (tokens.capacity() > kKeptTokens) *this = {};
  }

  /// Calls with the same tokens have the same events.
  std::vector<Token> tokens;
  /// For each node that may be hoisted, a hash of its scalar operands.
  std::vector<uint64_t> scalars;
  /// By token, if the launch wants them.
  std::vector<uint32_t> digests;
  std::vector<EventMask> masks;
  /// It begins, or ends, between two passes of a loop.
  bool is_resumed = false;
  bool is_cut = false;
};

}  // namespace aivsim::native
