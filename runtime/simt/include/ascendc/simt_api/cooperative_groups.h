// Groups of threads: the block, tiles of a warp, and the lanes that are active together.
#pragma once

#include "simt_api/asc_bf16.h"

namespace cooperative_groups {

/// The block, or some lanes of one warp.
class thread_group {
 public:
  unsigned num_threads() const { return lanes_ == 0 ? blockDim.x * blockDim.y * blockDim.z : __popc(lanes_); }
  unsigned size() const { return num_threads(); }
  unsigned thread_rank() const {
    return lanes_ == 0 ? (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x
                       : __popc(lanes_ & lanemask_lt());
  }
  void sync() const { lanes_ == 0 ? asc_syncthreads() : asc_threadfence_block(); }

 protected:
  friend class coalesced_group;

  /// 0 for the block.
  uint32_t lanes_ = 0;
};

class thread_block : public thread_group {
 public:
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

inline thread_block this_thread_block() { return {}; }

class coalesced_group : public thread_group {
 public:
  explicit coalesced_group(uint32_t lanes, unsigned rank = 0, unsigned count = 1)
      : rank_(rank), count_(count) {
    lanes_ = lanes;
  }
  /// This thread's, when `parent` is cut into tiles of that size.
  coalesced_group(const thread_group& parent, unsigned size)
      : rank_(parent.thread_rank() / size), count_((parent.size() + size - 1) / size) {
    ascendc_assert(size <= warpSize && std::has_single_bit(size),
                   "a tile has a power of two threads, up to 32");
    const uint32_t all = parent.lanes_ == 0 ? ~0U : parent.lanes_;
    const unsigned first = rank_ * size % warpSize;
    for (unsigned rank = first; rank < first + size; ++rank) lanes_ |= bit_of(all, rank);
  }

  unsigned meta_group_rank() const { return rank_; }
  unsigned meta_group_size() const { return count_; }

  template <class T>
  T shfl(T value, int rank) const {
    return from_rank(value, static_cast<unsigned>(rank) % size());
  }
  template <class T>
  T shfl_up(T value, unsigned delta) const {
    return from_rank(value, thread_rank() - delta);
  }
  template <class T>
  T shfl_down(T value, unsigned delta) const {
    return from_rank(value, thread_rank() + delta);
  }
  template <class T>
  T shfl_xor(T value, unsigned mask) const {
    return from_rank(value, thread_rank() ^ mask);
  }
  int any(int predicate) const { return holding(predicate) != 0 ? 1 : 0; }
  int all(int predicate) const { return holding(predicate) == lanes_ ? 1 : 0; }
  /// By rank.
  unsigned ballot(int predicate) const {
    const uint32_t lanes = holding(predicate);
    unsigned ranks = 0;
    for (unsigned rank = 0; rank < warpSize; ++rank)
      ranks |= ((lanes & bit_of(lanes_, rank)) != 0 ? 1U : 0U) << rank;
    return ranks;
  }

  friend coalesced_group binary_partition(const coalesced_group& group, bool predicate);

 private:
  /// That of the lane with this rank, or 0.
  static uint32_t bit_of(uint32_t lanes, unsigned rank) {
    for (; rank != 0 && lanes != 0; --rank) lanes &= lanes - 1;
    return lanes & -lanes;
  }
  uint32_t holding(int predicate) const { return asc_ballot(predicate) & lanes_; }
  template <class T>
  T from_rank(T value, unsigned rank) const {
    const uint32_t bit = bit_of(lanes_, rank);
    return asc_shfl(value, bit == 0 ? laneid() : std::countr_zero(bit));
  }

  unsigned rank_;
  unsigned count_;
};

inline coalesced_group coalesced_threads() { return coalesced_group(asc_activemask()); }

inline coalesced_group binary_partition(const coalesced_group& group, bool predicate) {
  const uint32_t holding = group.holding(predicate ? 1 : 0);
  const bool is_cut = holding != 0 && holding != group.lanes_;
  return coalesced_group(predicate ? holding : group.lanes_ & ~holding, is_cut && predicate ? 1 : 0,
                         is_cut ? 2 : 1);
}

template <unsigned Size, class Parent = void>
class thread_block_tile : public coalesced_group {
 public:
  static_assert(Size <= warpSize && std::has_single_bit(Size), "a tile has a power of two threads, up to 32");

  explicit thread_block_tile(const thread_group& parent) : coalesced_group(parent, Size) {}
  template <class Other>
  thread_block_tile(const thread_block_tile<Size, Other>& same) : coalesced_group(same) {}

  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }
};

template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent);
}
inline coalesced_group tiled_partition(const thread_group& parent, unsigned size) { return {parent, size}; }

}  // namespace cooperative_groups
