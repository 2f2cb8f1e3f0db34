// Pipes, and what orders them: flags, barriers, mutexes and the barrier across blocks.
#pragma once

#include "ascendc/tensor.h"

namespace AscendC {

using TEventID = int8_t;
using MutexID = uint8_t;
inline constexpr int32_t QUE_MAX_EVENT = 8;

/// Those of MTE1, M and FIX are the cube unit's, and are refused where a kernel uses one.
// clang-format off
enum class HardEvent : uint8_t {
  MTE2_MTE1, MTE1_MTE2, MTE1_M, M_MTE1, MTE2_V, V_MTE2, MTE3_V, V_MTE3, M_V, V_M, V_V, MTE3_MTE1, MTE1_MTE3, MTE1_V,
  MTE2_M, M_MTE2, V_MTE1, M_FIX, FIX_M, MTE3_MTE2, MTE2_MTE3, S_V, V_S, S_MTE2, MTE2_S, S_MTE3, MTE3_S, MTE2_FIX,
  FIX_MTE2, FIX_S, M_S, FIX_MTE3, MTE1_FIX, FIX_MTE1, FIX_FIX, MAX,
};
// clang-format on

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

struct SyncAllConfig {
  pipe_t triggerPipe;
  pipe_t waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG{PIPE_ALL, PIPE_ALL};

}  // namespace AscendC

namespace aivsim::ascendc {

struct Route {
  pipe_t from;
  pipe_t to;
};

constexpr Route route_of(AscendC::HardEvent event) {
  using E = AscendC::HardEvent;
  switch (event) {
    case E::MTE2_V: return {PIPE_MTE2, PIPE_V};
    case E::V_MTE2: return {PIPE_V, PIPE_MTE2};
    case E::MTE3_V: return {PIPE_MTE3, PIPE_V};
    case E::V_MTE3: return {PIPE_V, PIPE_MTE3};
    case E::MTE3_MTE2: return {PIPE_MTE3, PIPE_MTE2};
    case E::MTE2_MTE3: return {PIPE_MTE2, PIPE_MTE3};
    case E::S_V: return {PIPE_S, PIPE_V};
    case E::V_S: return {PIPE_V, PIPE_S};
    case E::S_MTE2: return {PIPE_S, PIPE_MTE2};
    case E::MTE2_S: return {PIPE_MTE2, PIPE_S};
    case E::S_MTE3: return {PIPE_S, PIPE_MTE3};
    case E::MTE3_S: return {PIPE_MTE3, PIPE_S};
    case E::V_V: return {PIPE_V, PIPE_V};
    default: return {PIPE_M, PIPE_S};
  }
}

/// `participants` is 0 for all of the launch's blocks.
void sync_blocks(int32_t participants, bool vector_cores_only);

/// Queues' buffers and mutexes draw on the same ids, a bit for each.
uint32_t take_buffer_ids(uint32_t count);
void return_buffer_ids(uint32_t ids);

}  // namespace aivsim::ascendc

namespace AscendC {

template <HardEvent Event>
void SetFlag(int32_t id) {
  constexpr auto route = aivsim::ascendc::route_of(Event);
  // PIPE_V keeps its own order.
  if constexpr (route.from != route.to) set_flag(route.from, route.to, id);
}
template <HardEvent Event>
void WaitFlag(int32_t id) {
  constexpr auto route = aivsim::ascendc::route_of(Event);
  if constexpr (route.from != route.to) wait_flag(route.from, route.to, id);
}

template <pipe_t From, pipe_t To>
class TQueSync {
  static_assert(From != To && From != PIPE_ALL && To != PIPE_ALL, "a TQueSync joins two different pipes");

 public:
  void SetFlag(TEventID id) { set_flag(From, To, id); }
  void WaitFlag(TEventID id) { wait_flag(From, To, id); }
};

/// For PIPE_V the vendor's compiler emits nothing either.
template <pipe_t Pipe>
void PipeBarrier() {
  static_assert(Pipe != PIPE_S, "PipeBarrier<PIPE_S> does not exist on this chip");
  if constexpr (Pipe != PIPE_V) pipe_barrier(Pipe);
}

/// Only its barrier takes time.
template <int Count = 1>
void Nop() {
  if constexpr (Count > 0) pipe_barrier(PIPE_ALL);
}

template <MemDsbT Memory>
void DataSyncBarrier() {
  dsb(static_cast<mem_dsb_t>(Memory));
}

struct Mutex {
  template <pipe_t Pipe>
  static void Lock(MutexID id) {
    get_buf(Pipe, id, false);
  }
  template <pipe_t Pipe>
  static void Unlock(MutexID id) {
    rls_buf(Pipe, id, false);
  }
};

MutexID AllocMutexID();
void ReleaseMutexID(MutexID id);

/// All of a block's pipes take part, whichever the config names.
template <bool VectorCoresOnly = true, SyncAllConfig Config = DEFAULT_SYNC_ALL_CONFIG>
void SyncAll() {
  aivsim::ascendc::sync_blocks(0, VectorCoresOnly);
}

/// The software barrier runs as the hardware one, and leaves its workspaces alone.
template <bool VectorCoresOnly = true>
void SyncAll(const GlobalTensor<int32_t>& /*workspace*/, const LocalTensor<int32_t>& /*scratch*/,
             int32_t used_cores = 0) {
  aivsim::ascendc::sync_blocks(used_cores, VectorCoresOnly);
}

/// Only mode 0, among all vector cores, is simulated.
template <uint8_t Mode, pipe_t Pipe>
void CrossCoreSetFlag(uint16_t id) {
  ffts_cross_core_sync(Pipe, 1U | (Mode & 15U) << 4U | (id & 15U) << 8U);
}
template <uint8_t Mode = 0, pipe_t Pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t id) {
  wait_flag_dev(Pipe, static_cast<uint8_t>(id));
}

// These let launches overlap, and here they never do.
template <pipe_t VectorPipe = PIPE_MTE3, pipe_t CubePipe = PIPE_FIX>
void SetNextTaskStart() {}
inline void WaitPreTaskEnd() {}

}  // namespace AscendC
