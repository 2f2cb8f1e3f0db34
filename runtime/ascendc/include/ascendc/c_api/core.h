// The calls of the C API that stand outside vector functions: the block's state, synchronisation and copies.
#pragma once

#include "ascendc/system.h"
#include "ascendc/vector/extent.h"

#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_AIC ASCEND_IS_AIC

enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };
enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_KEEP = 4,
  NOTALLOC_CLEAN,
  NOTALLOC_DROP,
};
enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_CLEAN = 4
};

// The vendor has an overload for each type, with registers by value and no const. Our calls save those
// copies, so this overload serves a pointer to such a function. No call can select it, as none deduces its
// result.
#define AIVSIM_C_POINTERS(name)                                                \
  template <class Result, class... Args>                                       \
  requires std::is_void_v<Result> && requires(Args... args) { name(args...); } \
  Result name(Args... args) { name(args...); }

namespace aivsim::c_api {

using namespace native;

/// A cache mode is given as its enum or as a number.
template <class Mode>
struct CacheMode {
  CacheMode(Mode mode) : number(static_cast<uint8_t>(mode)) {}
  CacheMode(uint8_t mode) : number(mode) {}

  uint8_t number;
};

/// Makes the two other pipes wait for `pipe`, and `pipe` for itself.
inline void finish_copies(pipe_t pipe, pipe_t other, int32_t id) {
  for (const pipe_t waiting : {other, PIPE_V}) set_flag(pipe, waiting, id);
  for (const pipe_t waiting : {other, PIPE_V}) wait_flag(pipe, waiting, id);
  pipe_barrier(pipe);
}

}  // namespace aivsim::c_api

inline int64_t asc_get_block_idx() { return get_block_idx(); }
inline int64_t asc_get_block_num() { return get_block_num(); }
inline int64_t asc_get_sub_block_id() { return AscendC::GetSubBlockIdx(); }
inline int64_t asc_get_sub_block_num() { return AscendC::GetSubBlockNum(); }
constexpr int64_t asc_get_vf_len() { return AscendC::GetVecLen(); }
inline uint64_t asc_get_phy_buf_addr(uint64_t offset) {
  return aivsim::native::address_of(aivsim::native::block().ub) + offset;
}

inline void asc_init() {
  set_atomic_none();
  AscendC::SetMaskNorm();
  AscendC::ResetMask();
}

inline void asc_sync_notify(pipe_t from, pipe_t to, int32_t id) { set_flag(from, to, id); }
inline void asc_sync_wait(pipe_t from, pipe_t to, int32_t id) { wait_flag(from, to, id); }
inline void asc_sync_data_barrier(mem_dsb_t memory) { dsb(memory); }
inline void asc_sync_pipe(pipe_t pipe) { pipe_barrier(pipe); }
inline void asc_sync() { pipe_barrier(PIPE_ALL); }
inline void asc_sync_vec() { pipe_barrier(PIPE_ALL); }
inline void asc_sync_mte2(int32_t id) { aivsim::c_api::finish_copies(PIPE_MTE2, PIPE_MTE3, id); }
inline void asc_sync_mte3(int32_t id) { aivsim::c_api::finish_copies(PIPE_MTE3, PIPE_MTE2, id); }
inline void asc_lock(pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
  get_buf(pipe, id, mode == ASC_LOCK_NON_BLOCK);
}
inline void asc_unlock(pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
  rls_buf(pipe, id, mode == ASC_LOCK_NON_BLOCK);
}

template <class T>
void asc_set_copy_pad_val(T value) {
  set_mov_pad_val(value);
}

// Lengths are in bytes, and strides in bytes from the start of one burst to that of the next.
template <class T>
void asc_copy_gm2ub_align(T* dst, const T* src, uint16_t bursts, uint32_t bytes, uint8_t left_padding,
                          uint8_t right_padding, bool constant_pad,
                          aivsim::c_api::CacheMode<asc_load_l2_cache_mode> l2, uint64_t src_stride,
                          uint32_t dst_stride) {
  copy_gm_to_ubuf_align_v2(dst, src, 0, bursts, bytes, left_padding, right_padding, constant_pad, l2.number,
                           src_stride, dst_stride);
}

template <class T>
void asc_copy_ub2gm_align(T* dst, const T* src, uint16_t bursts, uint32_t bytes,
                          aivsim::c_api::CacheMode<asc_store_l2_cache_mode> l2, uint64_t dst_stride,
                          uint32_t src_stride) {
  copy_ubuf_to_gm_align_v2(dst, src, 0, bursts, bytes, l2.number, dst_stride, src_stride);
}

inline void asc_copy_gm2ub(void* dst, const void* src, uint16_t bursts, uint16_t bytes, uint16_t src_stride,
                           uint16_t dst_stride) {
  asc_copy_gm2ub_align(dst, src, bursts, bytes, 0, 0, false, uint8_t{0}, src_stride, dst_stride);
}
inline void asc_copy_ub2gm(void* dst, const void* src, uint16_t bursts, uint16_t bytes, uint16_t dst_stride,
                           uint16_t src_stride) {
  asc_copy_ub2gm_align(dst, src, bursts, bytes, uint8_t{0}, dst_stride, src_stride);
}
/// Here the length and the gaps count 32-byte blocks.
inline void asc_copy_ub2ub(void* dst, const void* src, uint16_t bursts, uint16_t blocks, uint16_t src_gap,
                           uint16_t dst_gap) {
  copy_ubuf_to_ubuf(dst, src, bursts, blocks, src_gap, dst_gap);
}

// One burst of `bytes`, and the same followed by asc_sync(). The last arguments are those after `bursts`.
#define AIVSIM_WHOLE_COPY(name, strided, ...)                                                         \
  inline void name(void* dst, const void* src, uint32_t bytes) { strided(dst, src, 1, __VA_ARGS__); } \
  inline void name##_sync(void* dst, const void* src, uint32_t bytes) {                               \
    name(dst, src, bytes);                                                                            \
    asc_sync();                                                                                       \
  }

AIVSIM_WHOLE_COPY(asc_copy_gm2ub_align, asc_copy_gm2ub_align, bytes, 0, 0, false, uint8_t{0}, 0, 0)
AIVSIM_WHOLE_COPY(asc_copy_ub2gm_align, asc_copy_ub2gm_align, bytes, uint8_t{0}, 0, 0)
AIVSIM_WHOLE_COPY(asc_copy_gm2ub, asc_copy_gm2ub_align, bytes, 0, 0, false, uint8_t{0}, 0, 0)
AIVSIM_WHOLE_COPY(asc_copy_ub2gm, asc_copy_ub2gm_align, bytes, uint8_t{0}, 0, 0)
AIVSIM_WHOLE_COPY(asc_copy_ub2ub, asc_copy_ub2ub, bytes / AscendC::ONE_BLK_SIZE, 0, 0)

#undef AIVSIM_WHOLE_COPY

AIVSIM_C_POINTERS(asc_copy_gm2ub)
AIVSIM_C_POINTERS(asc_copy_gm2ub_align)
AIVSIM_C_POINTERS(asc_copy_gm2ub_align_sync)
AIVSIM_C_POINTERS(asc_copy_ub2gm)
AIVSIM_C_POINTERS(asc_copy_ub2gm_align)
AIVSIM_C_POINTERS(asc_copy_ub2gm_align_sync)
AIVSIM_C_POINTERS(asc_copy_ub2ub)
