#include "aivsim/builtins/sync.h"

#include "runtime/builtins/misuse.h"
#include "runtime/builtins/raw_accesses.h"

namespace aivsim::builtins {
namespace {

/// For each flag across cores, this block's sets that it has not yet waited for.
struct CrossCoreFlags {
  std::array<uint32_t, 16> pending;
};

auto pipe_attr(const char* name, pipe_t pipe) {
  switch (pipe) {
    case PIPE_S: return attr(name, "PIPE_S");
    case PIPE_V: return attr(name, "PIPE_V");
    case PIPE_MTE2: return attr(name, "PIPE_MTE2");
    case PIPE_MTE3: return attr(name, "PIPE_MTE3");
    case PIPE_ALL: return attr(name, "PIPE_ALL");
    case PIPE_M:
    case PIPE_MTE1:
    case PIPE_FIX:
      refuse(kinds::kUnsupported,
             "PIPE_M, PIPE_MTE1 and PIPE_FIX are for the cube (matrix) unit, which aivsim does not simulate");
    default: refuse(kinds::kInvalidOperand, "the vector core has no pipe {}", static_cast<int>(pipe));
  }
}

void issue_flag(const char* name, pipe_t from, pipe_t to, int32_t id) {
  issue(name, pipe_attr("src_pipe", from), pipe_attr("dst_pipe", to), int64_t{id});
}

void issue_buffer(const char* name, pipe_t pipe, uint8_t id, bool no_wait) {
  issue(name, pipe_attr("op_type", pipe), int64_t{id}, int64_t{no_wait ? 1 : 0});
}

uint32_t& pending_sets(uint64_t flag) {
  auto& pending = block_local<CrossCoreFlags>().pending;
  if (flag >= pending.size()) refuse(kinds::kInvalidOperand, "flag {} across cores is outside 0 to 15", flag);
  return pending[flag];
}

}  // namespace

void meet_all_cores() { issue("aiv.sync_all"); }

}  // namespace aivsim::builtins

namespace builtins = aivsim::builtins;

void set_flag(pipe_t from, pipe_t to, int32_t id) { builtins::issue_flag("pto.set_flag_dyn", from, to, id); }
void wait_flag(pipe_t from, pipe_t to, int32_t id) {
  if (to == PIPE_S) builtins::watch_raw_accesses();
  builtins::issue_flag("pto.wait_flag_dyn", from, to, id);
}
void pipe_barrier(pipe_t pipe) { builtins::issue("pto.barrier", builtins::pipe_attr("pipe", pipe)); }
void get_buf(pipe_t pipe, uint8_t id, bool no_wait) {
  builtins::issue_buffer("pto.get_buf", pipe, id, no_wait);
}
void rls_buf(pipe_t pipe, uint8_t id, bool no_wait) {
  builtins::issue_buffer("pto.rls_buf", pipe, id, no_wait);
}

void ffts_cross_core_sync(pipe_t /*pipe*/, uint64_t message) {
  if (const uint64_t mode = message >> 4U & 15U; mode != 0) {
    builtins::refuse(aivsim::kinds::kUnsupported,
                     "a flag across cores in mode {} joins the cores around one cube (matrix) unit, which is "
                     "not simulated",
                     mode);
  }
  ++builtins::pending_sets(message >> 8U & 15U);
}

void wait_flag_dev(pipe_t /*pipe*/, uint8_t flag) {
  uint32_t& pending = builtins::pending_sets(flag);
  if (pending == 0) {
    builtins::refuse(
        aivsim::kinds::kDeadlock,
        "this waits for flag {} across cores, which needs a set by every block, and this one has made none; "
        "the cube (matrix) unit, which could set it too, is not simulated",
        flag);
  }
  --pending;
  builtins::meet_all_cores();
}
