// The flags and buffers of one core, counted without time: enough to know who may go on, and who never will.
#pragma once

#include <array>

#include "sim/stream/piece.h"

namespace aivsim {

/// A sync instruction that has been handed to its pipe.
struct SyncRequest {
  const Inst* inst = nullptr;
  Sync sync{};
  uint64_t earlier_holders = 0;  ///< Of an acquire: the acquires before it in the program.
};

class SyncState {
 public:
  /// Call both in program order. The first warns of what the hardware leaves undefined.
  void check_order(const Inst& inst, const Sync& sync, std::vector<Diagnostic>& findings);
  SyncRequest request(const Inst& inst, const Sync& sync);
  bool may_pass(const SyncRequest& request) const;
  void pass(const SyncRequest& request);

  /// What a request that may not pass is waiting for, with the counts that show why.
  std::string explain(const SyncRequest& request) const;
  /// Warnings for flags and buffers that are out of balance at the end of a block.
  std::vector<Diagnostic> leftovers() const;

 private:
  struct Counts {
    uint64_t given = 0;  ///< Sets, or releases.
    uint64_t taken = 0;  ///< Waits that passed, or acquires that were requested.
    SyncRequest opened;  ///< The latest set or acquire.
  };
  /// In program order.
  struct Balance {
    int64_t sets = 0;  ///< Less the waits.
    const Inst* last_set = nullptr;
    std::array<uint32_t, kPipeCount> holds{};
  };
  std::array<Counts, kSyncSubjects> counts_{};
  std::array<Balance, kSyncSubjects> balances_{};
};

}  // namespace aivsim
