// An event as a bar on a lane of a timeline.
#pragma once

#include <optional>

#include "sim/stream/listener.h"

namespace aivsim::views {

enum Lane : uint8_t { kScalar, kMte2, kMte3, kVector, kLoad, kCompute, kStore };
/// As in the vendor's profiler.
inline constexpr std::array<std::string_view, 7> kLaneNames{"SCALAR", "MTE2",   "MTE3",  "VECTOR",
                                                            "RVECLD", "RVECEX", "RVECST"};
inline constexpr size_t kLanes = kLaneNames.size();

/// What is on the vector pipe but is no load, store or computation counts as kVector.
Lane lane_of(Pipe pipe, const Inst& inst);

/// The cycles from `start` up to `end`: at least one.
struct Slice {
  Lane lane = kScalar;
  Cycle start = 0;
  Cycle end = 0;
  /// Whether the pipe does no work in it.
  bool idle = false;
};

/// Nothing for what was not timed, or takes no time of its own inside a vector function.
std::optional<Slice> slice_of(const Event& event, const Times& times, const LaunchResult& launch);

/// Such as `vadd.f32` or `wait_flag`.
std::string name_of(const Event& event);
/// The flag or buffer that an event is about; otherwise empty.
std::string subject_of(const Event& event);
/// The operator's name, or else the kernel's.
const std::string& name_of(const RecordedLaunch& launch);
std::string name_with_operands(const RecordedLaunch& launch);

inline bool signals(const Event& event) {
  return event.kind == EventKind::kSync &&
         (event.on.kind == SyncKind::kSet || event.on.kind == SyncKind::kRelease);
}
inline bool awaits(const Event& event) {
  return event.kind == EventKind::kSync &&
         (event.on.kind == SyncKind::kWait || event.on.kind == SyncKind::kAcquire);
}

}  // namespace aivsim::views
