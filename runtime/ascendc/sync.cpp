#include "ascendc/sync.h"

#include <bit>

#include "runtime/ascendc/misuse.h"

namespace aivsim::ascendc {
namespace {

/// The rest of the 32 ids are for queues alone.
constexpr unsigned kMutexIds = 28;

struct BufferIds {
  uint32_t taken;
};

auto pipe_attr(const char* name, pipe_t pipe) {
  switch (pipe) {
    case PIPE_S: return native::attr(name, "PIPE_S");
    case PIPE_V: return native::attr(name, "PIPE_V");
    case PIPE_MTE2: return native::attr(name, "PIPE_MTE2");
    case PIPE_MTE3: return native::attr(name, "PIPE_MTE3");
    case PIPE_ALL: return native::attr(name, "PIPE_ALL");
  }
  refuse(kinds::kInvalidOperand, "the vector core has no pipe {}", static_cast<int>(pipe));
}

void issue_buffer(const char* name, pipe_t pipe, uint8_t id, bool no_wait) {
  native::issue(name, pipe_attr("op_type", pipe), int64_t{id}, int64_t{no_wait ? 1 : 0});
}

}  // namespace

void issue_flag(const char* name, pipe_t from, pipe_t to, int32_t id) {
  native::issue(name, pipe_attr("src_pipe", from), pipe_attr("dst_pipe", to), int64_t{id});
}

void sync_blocks(int32_t participants) {
  const uint64_t blocks = native::block().count;
  if (participants != 0 && static_cast<uint64_t>(participants) != blocks) {
    refuse(kinds::kInvalidOperand,
           "SyncAll among {} of {} blocks is not supported; launch only the blocks that take part",
           participants, blocks);
  }
  native::issue("aiv.sync_all");
}

void data_barrier(AscendC::MemDsbT memory) {
  constexpr std::array kTokens{"ALL", "DDR", "UB", "SEQ"};
  native::issue("pto.dsb", native::attr("mem", kTokens.at(static_cast<size_t>(memory))));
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

void set_flag(pipe_t from, pipe_t to, int32_t id) {
  aivsim::ascendc::issue_flag("pto.set_flag_dyn", from, to, id);
}

void wait_flag(pipe_t from, pipe_t to, int32_t id) {
  aivsim::ascendc::issue_flag("pto.wait_flag_dyn", from, to, id);
}

void pipe_barrier(pipe_t pipe) {
  aivsim::native::issue("pto.barrier", aivsim::ascendc::pipe_attr("pipe", pipe));
}

void get_buf(pipe_t pipe, uint8_t id, bool no_wait) {
  aivsim::ascendc::issue_buffer("pto.get_buf", pipe, id, no_wait);
}

void rls_buf(pipe_t pipe, uint8_t id, bool no_wait) {
  aivsim::ascendc::issue_buffer("pto.rls_buf", pipe, id, no_wait);
}
