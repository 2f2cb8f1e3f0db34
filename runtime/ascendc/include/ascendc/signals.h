// Orderings between some of the blocks, which poll words of GM. Each takes in all pipes of its block.
#pragma once

#include "ascendc/sync.h"

namespace aivsim::ascendc {

/// Waits until the slot of that block and event is clear and sets it, or the other way round.
void flip_slot(const AscendC::GlobalTensor<int32_t>& slots, const AscendC::LocalTensor<int32_t>& scratch,
               int32_t block, int32_t event, bool sets);

/// Two counters in GM, which only grow: of arrivals, and of waits that have passed.
class Rendezvous {
 public:
  Rendezvous(uint8_t* workspace, uint32_t arrivers, uint32_t waiters);

  void arrive(uint32_t index);
  void wait(uint32_t index);

 private:
  uint32_t* arrivals_;
  uint32_t* departures_;
  uint32_t arrivers_;
  uint32_t waiters_;
  uint32_t times_arrived_ = 0;
  uint32_t times_waited_ = 0;
};

}  // namespace aivsim::ascendc

namespace AscendC {

/// `gmWorkspace` starts as zeros, and has 32 bytes for each block and event.
template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
           int32_t blockIdx, int32_t eventID) {
  aivsim::ascendc::flip_slot(gmWorkspace, ubWorkspace, blockIdx, eventID, true);
}
template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
            int32_t blockIdx, int32_t eventID) {
  aivsim::ascendc::flip_slot(gmWorkspace, ubWorkspace, blockIdx, eventID, false);
}

// Between WaitPreBlock and NotifyNextBlock, the blocks run one at a time in their order.
void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace);
void WaitPreBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace);
void NotifyNextBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace);

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

/// One group of blocks waits until all of another have arrived. The workspace starts as zeros.
template <PipeMode Mode>
class GroupBarrier {
 public:
  GroupBarrier(uint8_t* groupWorkspace, uint32_t arriveSize, uint32_t waitSize)
      : counters_(groupWorkspace, arriveSize, waitSize),
        bytes_(uint64_t{512} * Std::max(arriveSize, waitSize)) {}

  void Arrive(uint32_t arriveIndex) { counters_.arrive(arriveIndex); }
  void Wait(uint32_t waitIndex) { counters_.wait(waitIndex); }
  uint64_t GetWorkspaceLen() const { return bytes_; }

 private:
  aivsim::ascendc::Rendezvous counters_;
  uint64_t bytes_;
};

}  // namespace AscendC
