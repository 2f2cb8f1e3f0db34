// When each event of the stream happened.
#pragma once

#include <cstddef>
#include <span>

#include "isa/ops/op_info.h"
#include "sim/stream/cycle.h"

namespace aivsim {

inline constexpr Cycle kUntimed = -1;

/// | Event                          | dispatch           | issue           | retire                  |
/// | in a vector function           | enters its queue   | starts          | its result is written   |
/// | a copy, or a function's begin  | reaches its pipe   | starts          | is complete             |
/// | a set or release               | reaches its pipe   | reaches its head | the other pipe sees it |
/// | a wait, acquire or barrier     | reaches its pipe   | reaches its head | passes                 |
/// | of a warp                      | is next in its warp | starts         | has its result          |
/// | on the scalar unit             | is next            | starts          | is done                 |
/// A mem_bar, a loop edge and a scalar instruction in a function have only their dispatch, three times, and a
/// function's end has only the end. All are kUntimed without timing, or if a fault came first.
struct Times {
  Cycle dispatch = kUntimed;
  Cycle issue = kUntimed;
  Cycle retire = kUntimed;
  /// The execution port of a vector compute instruction; otherwise -1.
  int64_t port = -1;
};

/// A core's events keep the order of the stream within each track: one for each pipe, this one for the
/// insides of vector functions, whose times count from the function's launch, and one for warps.
inline constexpr size_t kFunctionTrack = kPipeCount;
inline constexpr size_t kWarpTrack = kPipeCount + 1;
inline constexpr size_t kTracks = kPipeCount + 2;

class TimesSink {
 public:
  virtual ~TimesSink() = default;
  virtual void add(size_t track, const Times& times) = 0;
  /// Those of a call that may come again.
  virtual void add_call(std::span<const Times> all) {
    for (const Times& times : all) add(kFunctionTrack, times);
  }
};

}  // namespace aivsim
