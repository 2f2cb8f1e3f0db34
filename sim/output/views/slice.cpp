#include "sim/output/views/slice.h"

#include <algorithm>

#include "isa/ops/threads.h"

namespace aivsim::views {
namespace {

Lane lane_of(ThreadWork work) {
  if (is_access(work)) return work < ThreadWork::kStore ? kLoad : kStore;
  return work < ThreadWork::kYield ? kCompute : kVector;
}

}  // namespace

Lane lane_of(Pipe pipe, const Inst& inst) {
  if (pipe == Pipe::kScalar) return kScalar;
  if (pipe != Pipe::kVector) return pipe == Pipe::kMte2 ? kMte2 : kMte3;
  if (inst.step != Step::kRun) return kVector;
  switch (inst.form.info->role) {
    case Role::kThread: return lane_of(inst.form.info->thread_work);
    case Role::kLoad: return kLoad;
    case Role::kStore: return kStore;
    case Role::kCompute: return kCompute;
    default: return kVector;
  }
}

std::optional<Slice> slice_of(const Event& event, const Times& times, const LaunchResult& launch) {
  if (times.issue == kUntimed) return std::nullopt;
  const bool enqueues = event.kind >= EventKind::kEnqueue;
  const bool sync = event.kind == EventKind::kSync;
  const Lane lane = enqueues ? kScalar : lane_of(event.on.pipe, *event.inst);
  if (lane == kVector && !sync && event.kind != EventKind::kBeginFunction &&
      event.kind != EventKind::kBeginThreads && event.kind != EventKind::kTransfer)
    return std::nullopt;
  // A set is drawn where it takes effect: after the work before it, but within the launch.
  const Cycle last = std::max<Cycle>(std::min(times.retire, static_cast<Cycle>(launch.cycles)) - 1, 0);
  const Cycle start = signals(event) ? last : std::min(lane == kScalar ? times.dispatch : times.issue, last);
  // Handing a command over takes long only if the queue is full.
  constexpr Cycle kLongestHandOver = 4;
  return Slice{lane, start, last + 1, sync || (enqueues && last - start >= kLongestHandOver)};
}

std::string name_of(const Event& event) {
  if (event.kind >= EventKind::kEnqueue) return fmt::format("to {}", aivsim::name_of(event.on.pipe));
  switch (event.inst->step) {
    case Step::kBeginFunction: return "vector function";
    case Step::kBeginThreads: return "SIMT function";
    case Step::kLoopEnter:
    case Step::kLoopNext: return "loop";
    case Step::kBranchUnless:
    case Step::kJump: return "branch";
    default: return mnemonic(event.inst->form);
  }
}

std::string subject_of(const Event& event) {
  if (is_of_warp(event.kind)) return fmt::format("warp {}", event.on.id);
  return signals(event) || awaits(event) ? aivsim::subject_of(event.on) : "";
}

const std::string& name_of(const RecordedLaunch& launch) {
  return launch.label.operator_name.empty() ? launch.result.kernel : launch.label.operator_name;
}

std::string name_with_operands(const RecordedLaunch& launch) {
  return name_of(launch) + (launch.label.operands.empty() ? "" : " ") + launch.label.operands;
}

}  // namespace aivsim::views
