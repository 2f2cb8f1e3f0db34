// Pipes, and what orders them: flags, barriers, buffers and the flags across cores.
#pragma once

#include "aivsim/builtins/types.h"

/// The cube unit's pipes are refused where a kernel uses one.
enum pipe_t {
  PIPE_S,
  PIPE_V,
  PIPE_M,
  PIPE_MTE1,
  PIPE_MTE2,
  PIPE_MTE3,
  PIPE_ALL,
  PIPE_MTE4,
  PIPE_MTE5,
  PIPE_V2,
  PIPE_FIX
};
enum event_t : int32_t {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7
};

AIVSIM_ISSUES("pto.set_flag_dyn")
void set_flag(pipe_t from, pipe_t to, int32_t id);
AIVSIM_ISSUES("pto.wait_flag_dyn")
void wait_flag(pipe_t from, pipe_t to, int32_t id);
AIVSIM_ISSUES("pto.barrier")
void pipe_barrier(pipe_t pipe);
AIVSIM_ISSUES("pto.get_buf")
void get_buf(pipe_t pipe, uint8_t id, bool no_wait);
AIVSIM_ISSUES("pto.rls_buf")
void rls_buf(pipe_t pipe, uint8_t id, bool no_wait);

/// `message` has the mode in bits 7:4 and the flag in bits 11:8. Only mode 0, among all vector cores, is
/// simulated.
void ffts_cross_core_sync(pipe_t pipe, uint64_t message);
/// The barrier across cores is here, and takes in all pipes.
AIVSIM_ISSUES("aiv.sync_all")
void wait_flag_dev(pipe_t pipe, uint8_t flag);
inline void wait_flag_dev(uint8_t flag) { wait_flag_dev(PIPE_S, flag); }
inline void set_ffts_base_addr(uint64_t /*address*/) {}

namespace aivsim::builtins {
/// The two at once.
void meet_all_cores();
}  // namespace aivsim::builtins
