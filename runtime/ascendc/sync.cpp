#include "ascendc/sync.h"

#include <bit>

#include "runtime/builtins/misuse.h"

namespace aivsim::ascendc {
namespace {

/// The rest of the 32 ids are for queues alone.
constexpr unsigned kMutexIds = 28;

struct BufferIds {
  uint32_t taken;
};

}  // namespace

void sync_blocks(int32_t participants, bool vector_cores_only) {
  if (!vector_cores_only)
    refuse(kinds::kUnsupported,
           "SyncAll<false> waits for the cube (matrix) unit, which aivsim does not simulate");
  const uint64_t blocks = native::block().count;
  if (participants != 0 && static_cast<uint64_t>(participants) != blocks) {
    refuse(kinds::kInvalidOperand,
           "SyncAll among {} of {} blocks is not supported; launch only the blocks that take part",
           participants, blocks);
  }
  meet_all_cores();
}

uint32_t take_buffer_ids(uint32_t count) {
  uint32_t& taken = native::block_local<BufferIds>().taken;
  const uint32_t before = taken;
  if (count > static_cast<uint32_t>(std::popcount(~taken))) {
    refuse(kinds::kInvalidOperand,
           "this needs {} of the core's 32 buffer ids, and {} are in use: each buffer of a queue "
           "and each mutex has one; use fewer, or a TBuf where no pipe has to wait",
           count, std::popcount(taken));
  }
  for (uint32_t i = 0; i < count; ++i) taken |= taken + 1;
  return taken & ~before;
}

void return_buffer_ids(uint32_t ids) { native::block_local<BufferIds>().taken &= ~ids; }

}  // namespace aivsim::ascendc

namespace AscendC {

using aivsim::ascendc::kMutexIds;

MutexID AllocMutexID() {
  const unsigned id = std::countr_zero(aivsim::ascendc::take_buffer_ids(1));
  if (id >= kMutexIds) {
    aivsim::ascendc::refuse(aivsim::kinds::kInvalidOperand,
                            "all {} mutex ids are in use; ReleaseMutexID gives one back", kMutexIds);
  }
  return static_cast<MutexID>(id);
}

void ReleaseMutexID(MutexID id) {
  if (id >= kMutexIds) {
    aivsim::ascendc::refuse(aivsim::kinds::kInvalidOperand, "mutex id {} is outside 0 to {}", id,
                            kMutexIds - 1);
  }
  aivsim::ascendc::return_buffer_ids(1U << id);
}

}  // namespace AscendC
