#include "ascendc/signals.h"

#include "aivsim/native/structure.h"
#include "ascendc/copy.h"
#include "runtime/builtins/misuse.h"

namespace aivsim::ascendc {
namespace {

using Slots = AscendC::GlobalTensor<int32_t>;
using Scratch = AscendC::LocalTensor<int32_t>;

constexpr uint32_t kSlotWords = AscendC::B32_DATA_NUM_PER_BLOCK;

/// How often this block has called NotifyNextBlock.
struct Turns {
  uint32_t taken;
};

void await_slot(const Slots& slot, const Scratch& scratch, int32_t wanted) {
  pipe_barrier(PIPE_ALL);
  const native::Loop waiting(false, 1, native::Loop::kWhile);
  do {
    DataCopy(scratch, slot, kSlotWords);
    pipe_barrier(PIPE_ALL);
  } while (scratch.GetValue(0) != wanted);
}

void write_slot(const Slots& slot, const Scratch& scratch, int32_t value) {
  pipe_barrier(PIPE_ALL);
  for (uint32_t i = 0; i < kSlotWords; ++i) scratch.SetValue(i, value);
  pipe_barrier(PIPE_ALL);
  DataCopy(slot, scratch, kSlotWords);
  pipe_barrier(PIPE_ALL);
}

/// The first slot counts the turns that all blocks have taken.
int32_t next_turn() {
  return static_cast<int32_t>(block_local<Turns>().taken * block().count + block().index);
}

void await_count(uint32_t* counter, uint32_t least) {
  while (atomicAdd(counter, 0) < least) {
  }
}

void require_member(const char* call, uint32_t index, uint32_t size) {
  if (index >= size)
    refuse(kinds::kInvalidOperand, "{} was given index {}, but its group has {}", call, index, size);
}

}  // namespace

void flip_slot(const Slots& slots, const Scratch& scratch, int32_t block_index, int32_t event, bool sets) {
  if (static_cast<uint64_t>(block_index) >= block().count || event < 0)
    refuse(kinds::kInvalidOperand, "there is no block {} with an event {}", block_index, event);
  const Slots slot = slots[(block().count * event + block_index) * kSlotWords];
  await_slot(slot, scratch, sets ? 0 : 1);
  write_slot(slot, scratch, sets ? 1 : 0);
}

Rendezvous::Rendezvous(uint8_t* workspace, uint32_t arrivers, uint32_t waiters)
    : arrivals_(reinterpret_cast<uint32_t*>(workspace)),
      departures_(reinterpret_cast<uint32_t*>(workspace + AscendC::CACHE_LINE_SIZE)),
      arrivers_(arrivers),
      waiters_(waiters) {}

void Rendezvous::arrive(uint32_t index) {
  require_member("Arrive", index, arrivers_);
  pipe_barrier(PIPE_ALL);
  // Or a block that runs ahead would be counted for one that lags.
  await_count(departures_, times_arrived_++ * waiters_);
  atomicAdd(arrivals_, 1);
}

void Rendezvous::wait(uint32_t index) {
  require_member("Wait", index, waiters_);
  await_count(arrivals_, ++times_waited_ * arrivers_);
  atomicAdd(departures_, 1);
}

}  // namespace aivsim::ascendc

namespace AscendC {

void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) {
  using namespace aivsim::ascendc;
  block_local<Turns>().taken = 0;
  if (block().index == 0) write_slot(gmWorkspace, ubWorkspace, 0);
}

void WaitPreBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) {
  aivsim::ascendc::await_slot(gmWorkspace, ubWorkspace, aivsim::ascendc::next_turn());
}

void NotifyNextBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) {
  using namespace aivsim::ascendc;
  write_slot(gmWorkspace, ubWorkspace, next_turn() + 1);
  ++block_local<Turns>().taken;
}

}  // namespace AscendC
