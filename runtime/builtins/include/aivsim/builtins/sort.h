// Sorts and transposes, which the vector pipe runs from UB to UB.
#pragma once

#include "aivsim/builtins/auto_sync.h"
#include "aivsim/builtins/memory.h"

template <class T>
void vbitsort(T* dst, T* scores, const uint32_t* indices, uint32_t repeats) {
  using namespace aivsim::builtins;
  before_vector_work();
  issue("pto.vbitsort", ub(dst), ub(scores), ub(indices), repeats);
}
/// The repeats are the top byte of `config`.
template <class T>
void vbs(T* dst, T* scores, const uint32_t* indices, uint64_t config) {
  vbitsort(dst, scores, indices, config >> 56U);
}

/// `lists` needs only those that bits 11:8 of `config` make valid.
template <class T>
void vmrgsort4(T* dst, T* const* lists, uint64_t lengths, uint64_t config) {
  using namespace aivsim::builtins;
  const auto list = [&](unsigned i) { return ub(lists[(config >> (8 + i) & 1U) != 0 ? i : 0]); };
  before_vector_work();
  issue("pto.vmrgsort4", ub(dst), list(0), list(1), list(2), list(3), lengths, config);
}
template <class T>
void vmrgsort4(T* dst, T* const* lists, uint8_t repeats, uint16_t length0, uint16_t length1, uint16_t length2,
               uint16_t length3, bool stops_when_one_ends, uint8_t valid_lists) {
  vmrgsort4(dst, lists, __builtin_bit_cast(uint64_t, (std::array{length0, length1, length2, length3})),
            repeats | (valid_lists & 15U) << 8U | (stops_when_one_ends ? 1U << 12U : 0));
}
/// Sixteen bits for each list.
AIVSIM_ISSUES("aiv.get_merge_counts")
int64_t get_vms4_sr();

template <class T>
void vtranspose(T* dst, T* src) {
  using namespace aivsim::builtins;
  before_vector_work();
  issue("pto.vtranspose", ub(dst), ub(src));
}

enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

/// Each holds the addresses of eight blocks. A transpose takes an even one and the next.
enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

void set_va_reg_sb(ub_addr8_t which, const uint64_t* addresses);
/// From the lower or the upper 16 bytes of a block of UB, which hold addresses in blocks.
AIVSIM_ISSUES("pto.load_scalar")
void ldva(ub_addr8_t which, uint64_t address, bool upper);
AIVSIM_ISSUES("aiv.vnchwconv")
void scatter_vnchwconv_b8(ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride,
                          uint16_t src_stride, bool to_upper_half, bool from_upper_half);
AIVSIM_ISSUES("aiv.vnchwconv")
void scatter_vnchwconv_b16(ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride,
                           uint16_t src_stride);
AIVSIM_ISSUES("aiv.vnchwconv")
void scatter_vnchwconv_b32(ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride,
                           uint16_t src_stride);
