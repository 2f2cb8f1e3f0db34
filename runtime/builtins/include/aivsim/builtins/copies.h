// The DMA engines' copies, and the registers that set them up.
#pragma once

#include "aivsim/builtins/memory.h"

namespace aivsim::builtins {

/// Any pointer to GM converts to this. An access must lie in the allocation that `base` points into.
struct GmPointer {
  GmPointer(const volatile void* pointer, int64_t offset_bytes = 0)
      : base(const_cast<const void*>(pointer)), offset(offset_bytes) {}

  uintptr_t address() const { return address_of(base) + offset; }

  const void* base;
  int64_t offset;
};

/// Strides are bytes from start to start, and padding counts elements.
struct Bursts {
  uint64_t count;
  uint64_t bytes;
  uint64_t gm_stride;
  uint64_t ub_stride;
  uint8_t l2_control = 0;
  uint8_t left = 0;
  uint8_t right = 0;
  bool is_padded = false;
};

AIVSIM_ISSUES("pto.copy_gm_to_ubuf", "aiv.copy_in_compact")
void copy_in(const volatile void* to, GmPointer from, size_t element_bytes, const Bursts& bursts);
AIVSIM_ISSUES("pto.copy_ubuf_to_gm", "aiv.copy_out_compact")
void copy_out(GmPointer to, const volatile void* from, size_t element_bytes, const Bursts& bursts);
AIVSIM_ISSUES("aiv.nddma")
void copy_in_by_elements(const volatile void* to, GmPointer from, size_t element_bytes,
                         const std::array<uint32_t, 5>& counts, uint8_t left, uint8_t right,
                         bool has_pad_value, uint8_t l2_control);
AIVSIM_ISSUES("pto.set_mov_pad_val")
void set_pad_bits(uint64_t bits);

template <class T>
uint64_t bits_in(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<uint64_t>(value);
  } else {
    return __builtin_bit_cast(Unsigned<sizeof(T)>, value);
  }
}

}  // namespace aivsim::builtins

/// A UB stride that equals a length of no whole blocks packs the bursts.
template <class T>
void copy_gm_to_ubuf_align_v2(T* dst, aivsim::builtins::GmPointer src, uint8_t /*sid*/, uint32_t count,
                              uint32_t bytes, uint8_t left, uint8_t right, bool is_padded, uint8_t l2_control,
                              uint64_t src_stride, uint32_t dst_stride) {
  using namespace aivsim::builtins;
  copy_in(dst, src, sizeof(Unit<T>),
          {count, bytes, src_stride, dst_stride, l2_control, left, right, is_padded});
}
template <class T>
void copy_ubuf_to_gm_align_v2(aivsim::builtins::GmPointer dst, T* src, uint8_t /*sid*/, uint32_t count,
                              uint32_t bytes, uint8_t l2_control, uint64_t dst_stride, uint32_t src_stride) {
  using namespace aivsim::builtins;
  copy_out(dst, src, sizeof(Unit<T>), {count, bytes, dst_stride, src_stride, l2_control});
}

// In these, the length and the gaps count 32-byte blocks.
AIVSIM_ISSUES("pto.copy_gm_to_ubuf")
void copy_gm_to_ubuf(void* dst, aivsim::builtins::GmPointer src, uint8_t sid, uint16_t count, uint16_t blocks,
                     uint16_t src_gap, uint16_t dst_gap);
AIVSIM_ISSUES("pto.copy_ubuf_to_gm")
void copy_ubuf_to_gm(aivsim::builtins::GmPointer dst, const void* src, uint8_t sid, uint16_t count,
                     uint16_t blocks, uint16_t src_gap, uint16_t dst_gap);
AIVSIM_ISSUES("pto.copy_ubuf_to_ubuf")
void copy_ubuf_to_ubuf(void* dst, const void* src, uint8_t sid, uint16_t count, uint16_t blocks,
                       uint16_t src_gap, uint16_t dst_gap);
inline void copy_ubuf_to_ubuf(void* dst, const void* src, uint16_t count, uint16_t blocks, uint16_t src_gap,
                              uint16_t dst_gap) {
  copy_ubuf_to_ubuf(dst, src, 0, count, blocks, src_gap, dst_gap);
}

template <class T>
void set_mov_pad_val(T value) {
  aivsim::builtins::set_pad_bits(aivsim::builtins::bits_in(value));
}
template <class T>
void set_pad_val_outtoub(T value) {
  set_mov_pad_val(value);
}

// Sizes have loop 1 in bits 20:0 and loop 2 in 41:21. Strides have GM's in bits 39:0 and UB's in 60:40.
AIVSIM_ISSUES("pto.set_loop_size_outtoub")
void set_loop_size_outtoub(uint64_t sizes);
AIVSIM_ISSUES("pto.set_loop1_stride_outtoub")
void set_loop1_stride_outtoub(uint64_t strides);
AIVSIM_ISSUES("pto.set_loop2_stride_outtoub")
void set_loop2_stride_outtoub(uint64_t strides);
AIVSIM_ISSUES("pto.set_loop_size_ubtoout")
void set_loop_size_ubtoout(uint64_t sizes);
AIVSIM_ISSUES("pto.set_loop1_stride_ubtoout")
void set_loop1_stride_ubtoout(uint64_t strides);
AIVSIM_ISSUES("pto.set_loop2_stride_ubtoout")
void set_loop2_stride_ubtoout(uint64_t strides);

// Strides count elements, with UB's in bits 19:0 and GM's in 59:20.
void set_loop0_stride_nddma(uint64_t strides);
void set_loop1_stride_nddma(uint64_t strides);
void set_loop2_stride_nddma(uint64_t strides);
void set_loop3_stride_nddma(uint64_t strides);
void set_loop4_stride_nddma(uint64_t strides);
/// For loops 1 to 4, a byte on the left and one on the right.
void set_pad_cnt_nddma(uint64_t counts);
void set_pad_val_nddma(uint64_t bits);
AIVSIM_ISSUES("pto.cmo.cacheinvalid")
void nd_dma_dci();
inline void set_pcie_rd_ctrl(uint64_t /*value*/) {}

#define AIVSIM_NDDMA(bits)                                                                                \
  inline void nddma_out_to_ub_b##bits(void* dst, aivsim::builtins::GmPointer src, uint8_t /*sid*/,        \
                                      uint32_t count0, uint32_t count1, uint32_t count2, uint32_t count3, \
                                      uint32_t count4, uint8_t left, uint8_t right, bool has_pad_value,   \
                                      uint8_t l2_control) {                                               \
    copy_in_by_elements(dst, src, (bits) / 8, {count0, count1, count2, count3, count4}, left, right,      \
                        has_pad_value, l2_control);                                                       \
  }
AIVSIM_NDDMA(8)
AIVSIM_NDDMA(16)
AIVSIM_NDDMA(32)
#undef AIVSIM_NDDMA

// These make later copies to GM atomic, choose the operation, or make them plain again.
AIVSIM_ISSUES("pto.set_atomic_f32")
void set_atomic_f32();
AIVSIM_ISSUES("pto.set_atomic_f16")
void set_atomic_f16();
AIVSIM_ISSUES("pto.set_atomic_bf16")
void set_atomic_bf16();
AIVSIM_ISSUES("pto.set_atomic_s8")
void set_atomic_s8();
AIVSIM_ISSUES("pto.set_atomic_s16")
void set_atomic_s16();
AIVSIM_ISSUES("pto.set_atomic_s32")
void set_atomic_s32();
AIVSIM_ISSUES("pto.set_atomic_add")
void set_atomic_add();
AIVSIM_ISSUES("pto.set_atomic_max")
void set_atomic_max();
AIVSIM_ISSUES("pto.set_atomic_min")
void set_atomic_min();
AIVSIM_ISSUES("pto.set_atomic_none")
void set_atomic_none();
