#include "sim/stream/piece.h"

namespace aivsim {

StreamCounts counts_of(std::span<const Event> events, std::span<const Span> spans, uint64_t ub_limit) {
  StreamCounts counts;
  for (const Event& event : events) {
    if ((event.kind == EventKind::kInstruction && event.on.pipe == Pipe::kVector) || is_of_warp(event.kind)) {
      ++counts.vector_instructions;
    } else if (event.kind <= EventKind::kBeginFunction || event.kind == EventKind::kBeginThreads ||
               (event.on.pipe == Pipe::kScalar && event.kind < EventKind::kEnqueue)) {
      ++counts.instructions;
    }
  }
  counts.instructions += counts.vector_instructions;
  for (const Span& span : spans) {
    if (span.space != Space::kUb) continue;
    ++counts.ub_accesses;
    if (span.write && span.address < ub_limit) counts.ub_end = std::max(counts.ub_end, span.end());
  }
  return counts;
}

std::string subject_of(const Sync& sync) {
  switch (sync.kind) {
    case SyncKind::kSet:
      return fmt::format("flag {} -> {} id {}", name_of(sync.pipe), name_of(sync.peer), sync.id);
    case SyncKind::kWait: return subject_of({SyncKind::kSet, sync.peer, sync.pipe, sync.id});
    case SyncKind::kBarrier: return fmt::format("barrier {}", name_of(sync.pipe));
    case SyncKind::kBarrierAll: return "barrier PIPE_ALL";
    case SyncKind::kAllCores: return "barrier across cores";
    default: return fmt::format("buffer {}", sync.id);
  }
}

}  // namespace aivsim
