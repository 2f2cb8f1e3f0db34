#include "sim/stream/piece.h"

namespace aivsim {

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
