#include "sim/timing/core/fusion.h"

#include <algorithm>
#include <utility>

namespace aivsim {
namespace {

using Access = CallShape::Access;

/// A fused function has one set of parameter registers, and must stay in the instruction cache.
constexpr size_t kMostAccesses = 256;

void add_span(Access& access, const Span& span) {
  if (access.count == 1) access.step = span.address - access.first;
  access.is_regular = access.is_regular && span.rows == 1 &&
                      span.address == access.first + access.count * access.step &&
                      (access.count == 0 || std::max(access.bytes, span.bytes) <= access.step);
  ++access.count;
  access.low = std::min(access.low, span.address);
  access.high = std::max(access.high, span.end());
}

/// Whether each touches in a trip only what the other does in the same one.
bool are_in_step(const Access& a, const Access& b) {
  return a.is_regular && b.is_regular && a.first == b.first && a.step == b.step;
}

}  // namespace

CallShape::CallShape(std::span<const Event> events, const Span* spans) : function(events.front().inst->id) {
  constexpr uint32_t kNone = UINT32_MAX;
  std::vector<uint32_t> places(events.front().inst->target - function, kNone);
  for (const Event& event : events) {
    if (event.kind == EventKind::kLoopRepeat) ++trips;
    for (const Span& span : std::span(std::exchange(spans, spans + event.spans), event.spans)) {
      uint32_t& place = places[event.inst->id - function];
      if (place == kNone) {
        place = static_cast<uint32_t>(accesses.size());
        accesses.push_back({.inst = event.inst->id,
                            .write = span.write,
                            .bytes = span.bytes,
                            .first = span.address,
                            .low = span.address});
      }
      add_span(accesses[place], span);
    }
  }
  for (Access& access : accesses) access.is_regular = access.is_regular && access.count == trips;
}

bool FusedCalls::can_join(const CallShape& call) const {
  // A function that comes again is in a loop.
  if (functions_.empty() || call.trips != trips_ || accesses_.size() + call.accesses.size() > kMostAccesses ||
      std::find(functions_.begin(), functions_.end(), call.function) != functions_.end())
    return false;
  return std::all_of(call.accesses.begin(), call.accesses.end(), [&](const Access& own) {
    return std::all_of(accesses_.begin(), accesses_.end(), [&](const Access& other) {
      return !(own.write || other.write) || own.high <= other.low || other.high <= own.low ||
             are_in_step(own, other);
    });
  });
}

Fusion FusedCalls::add(const CallShape& call) {
  Fusion fusion{can_join(call)};
  if (!fusion.is_fused) {
    functions_.clear();
    accesses_.clear();
    trips_ = call.trips;
  }
  for (const Access& own : call.accesses) {
    const auto replaces_it = [&](const Access& other) {
      return are_in_step(own, other) && other.bytes == kVectorBytes && (other.write || !own.write);
    };
    if (own.bytes == kVectorBytes && std::any_of(accesses_.begin(), accesses_.end(), replaces_it))
      fusion.omitted.push_back(own.inst);
  }
  functions_.push_back(call.function);
  accesses_.insert(accesses_.end(), call.accesses.begin(), call.accesses.end());
  return fusion;
}

}  // namespace aivsim
