// Reductions of tensors: of each pair, each block, each repeat, or of everything.
#pragma once

#include <limits>

#include "ascendc/vector/walk.h"

namespace AscendC::memvec {

constexpr DTypeSet kRanked = sets::kHalfAndSingle | sets::kInt16 | sets::kInt32;

struct ReduceStrides {
  int32_t dst_repeat;
  int32_t src_block;
  int32_t src_repeat;
};

/// Each repeat gives `results` elements, and the destination's stride counts in those.
template <class To, class From, class Formula>
void reduce_repeats(const Call& call, Extent extent, To* dest, From* from, const ReduceStrides& strides,
                    uint32_t results, Formula formula) {
  const uint32_t dest_stride = checked(call, "dstRepStride", strides.dst_repeat);
  Rows<From> src{from, checked(call, "srcRepStride", strides.src_repeat),
                 static_cast<uint16_t>(checked(call, "srcBlkStride", strides.src_block))};
  if (dest_stride == 0 && extent.masking != Extent::kCounted && extent.repeats > 1) {
    // Only the last result would stay.
    src.base += (extent.repeats - 1) * src.repeat_stride * (ONE_BLK_SIZE / sizeof(From));
    extent.repeats = 1;
  }
  Walk<From> walk(call.variant(dest_stride == 1 ? 0 : Walk<From>::kVariants), extent);
  Vector value;
  const auto reduce_into = [&](Appender<To>& out) {
    walk.load(value, src);
    formula(walk.lanes(), value);
    out.append(value, results);
  };
  if (dest_stride == 1) {
    Appender<To> out(dest);
    for (Loop loop; walk.next(loop);) reduce_into(out);
    return out.finish();
  }
  for (Loop loop; walk.next(loop);) {
    Appender<To> out(dest + uint64_t{walk.trip()} * dest_stride * results);
    reduce_into(out);
    out.finish();
  }
}

template <ReduceType Type, class To, class From>
void reduce_blocks(const Call& call, const Extent& extent, To* dest, From* src,
                   const ReduceStrides& strides) {
  static_assert(std::is_same_v<To, From> && is_one_of<To>(sets::kHalfAndSingle),
                "blocks of half or float reduce to that type");
  constexpr auto kReduce = op::either<Type == ReduceType::SUM>(
      op::vcgadd, op::either<Type == ReduceType::MAX>(op::vcgmax, op::vcgmin));
  reduce_repeats(call, extent, dest, src, strides, DEFAULT_BLK_NUM,
                 [=](Lanes<From> x, Vector& value) { x(kReduce, value, value); });
}

template <ReduceType Type, class To, class From>
void reduce_pairs(const Call& call, const Extent& extent, To* dest, From* src, const ReduceStrides& strides) {
  static_assert(Type == ReduceType::SUM && std::is_same_v<To, From> && is_one_of<To>(sets::kHalfAndSingle),
                "pairs of half or float can only be summed, to that type");
  reduce_repeats(call, extent, dest, src, strides, kLanes<From> / 2,
                 [](Lanes<From> x, Vector& value) { x(op::vcpadd, value, value); });
}

template <ReduceType Type, class To, class From>
void reduce_whole(const Call& call, const Extent& extent, To* dest, From* src, const ReduceStrides& strides,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  static_assert(is_one_of<From>(kRanked), "a repeat of this type cannot be reduced");
  if constexpr (Type == ReduceType::SUM) {
    static_assert(is_one_of<From>(sets::kInt16) ? is_one_of<To>(sets::kInt32) : std::is_same_v<To, From>,
                  "a sum has the type of its terms, but 32 bits for 16-bit integers");
    reduce_repeats(call, extent, dest, src, strides, 1, [](Lanes<From> x, Vector& value) {
      vcadd(typed<To>(value), typed<From>(value), x.active);
    });
  } else {
    static_assert(std::is_same_v<To, From>, "an extreme has the type of its source");
    // An index by itself takes 32 bits.
    const bool only_index = order == ReduceOrder::ORDER_ONLY_INDEX;
    const uint32_t results = order == ReduceOrder::ORDER_ONLY_VALUE ? 1 : only_index ? 4 / sizeof(To) : 2;
    const Call ordered = call.variant(2 * Walk<From>::kVariants * static_cast<unsigned>(order));
    reduce_repeats(ordered, extent, dest, src, strides, results, [=](Lanes<From> x, Vector& value) {
      x(op::either<Type == ReduceType::MAX>(op::vcmax, op::vcmin), value, value);
      if (!only_index && order != ReduceOrder::ORDER_INDEX_VALUE) return;
      Vector zeros;
      Vector index;
      x.unmasked(op::vbr, zeros, From(0));
      x.unmasked(op::vdintlv, value, index, value, zeros);
      x.unmasked(op::vintlv, value, index, index, only_index ? zeros : value);
    });
  }
}

/// The sum of each vector, one after another.
template <class T>
void sum_each(const Call& call, const Extent& extent, T* dest, const Rows<T>& src) {
  Walk<T> walk(call, extent);
  Appender<T> out(dest);
  Vector value;
  for (Loop loop; walk.next(loop);) {
    walk.load(value, src);
    walk.lanes()(op::vcadd, value, value);
    out.append(value, 1);
  }
  out.finish();
}

/// Two to four vectors are added in registers, and reduced once.
template <class T>
void sum_few(const Call& call, uint32_t count, uint32_t vectors, T* dest, const Rows<T>& src) {
  uint32_t tail = count - (vectors - 1) * kLanes<T>;
  Walk<T> walk(call, {Extent::kLeading, kLanes<T>, vectors, false});
  const Predicate last = leading_mask<T>(tail);
  const Lanes<T> all = walk.lanes();
  const Lanes<T> some{last};
  std::array<Vector, 4> parts;
  for (uint32_t i = 0; i < vectors; ++i) {
    walk.step();
    walk.load(parts[i], src);
  }
  if (vectors > 2) all(op::vadd, parts[0], parts[0], parts[1]);
  Vector& sum = parts[vectors == 4 ? 2 : 0];
  some(op::vadd, parts[1], sum, parts[vectors - 1]);
  some(op::vmov, sum, parts[1]);
  if (vectors == 4) all(op::vadd, sum, sum, parts[0]);
  all(op::vcadd, sum, sum);
  Appender<T> out(dest);
  out.append(sum, 1);
  out.finish();
}

template <class T>
void sum_all(const Call& call, Extent extent, T* dest, Rows<T> src, T* work) {
  static_assert(is_one_of<T>(sets::kHalfAndSingle | sets::kInt64), "ReduceSum does not take this type");
  extent.by_blocks = false;
  const bool by_count = extent.masking == Extent::kCounted;
  uint32_t vectors = extent.vectors(kLanes<T>);
  if (vectors == 0) return;
  if constexpr (sizeof(T) != 8) {
    if (by_count && vectors >= 2 && vectors <= 4) {
      return sum_few(call.variant(8 + Walk<T>::kVariants * vectors), extent.count, vectors, dest, src);
    }
  }
  const unsigned passes = vectors == 1 ? 1 : vectors <= kLanes<T> ? 2 : 3;
  const VectorScope scope(call.variant(3 * passes + extent.masking).instance);
  while (vectors > 1) {
    sum_each(call, extent, work, src);
    mem_bar(VST_VLD);
    extent = counted(call, vectors);
    src = {work};
    vectors = extent.vectors(kLanes<T>);
  }
  sum_each(call, extent, dest, src);
}

/// The device starts from the finite number that least deserves to win.
template <class T>
T worst(bool for_maximum) {
  if constexpr (std::is_same_v<T, half>) {
    return for_maximum ? -65504.0F : 65504.0F;
  } else {
    return for_maximum ? std::numeric_limits<T>::lowest() : std::numeric_limits<T>::max();
  }
}

/// Each lane keeps its best value and where that came from, and the lanes are compared at the end.
template <bool Maximum, class T>
void find_extreme(const Call& call, Extent extent, T* dest, const Rows<T>& src, bool with_index) {
  static_assert(is_one_of<T>(kRanked | sets::kInt64), "ReduceMax and ReduceMin do not take this type");
  using Index = Unsigned<sizeof(T)>;
  extent.by_blocks = false;
  const bool by_count = extent.masking == Extent::kCounted;
  if (extent.vectors(kLanes<T>) == 0) return;
  const auto step = static_cast<Index>(by_count ? kLanes<T> : src.repeat_stride * (ONE_BLK_SIZE / sizeof(T)));
  Walk<T> walk(call.variant(with_index ? Walk<T>::kVariants : 0), extent);
  Predicate everywhere;
  if (by_count) everywhere = pattern_mask<T>(PAT_ALL);
  const Lanes<T> all{by_count ? everywhere : walk.lanes().active};
  Predicate chosen;
  Vector best;
  Vector value;
  Vector positions;
  Vector best_positions;
  all.unmasked(op::vbr, best, worst<T>(Maximum));
  if (with_index) {
    as<Index>(all).unmasked(op::vci, positions, Index{0});
    as<Index>(all).unmasked(op::vmov, best_positions, positions);
  }
  for (Loop loop; walk.next(loop);) {
    walk.load(value, src);
    Vector& better = by_count || with_index ? value : best;
    walk.lanes()(op::either<Maximum>(op::vmax, op::vmin), better, best, value);
    if (with_index) {
      walk.lanes()(op::Compare{CMPMODE::NE}, chosen, best, better);
      Lanes<Index>{chosen}(op::vsel, best_positions, positions, best_positions);
      as<Index>(all)(op::vadds, positions, positions, step);
    }
    if (&better != &best) walk.lanes()(op::vsel, best, better, best);
  }
  Appender<T> out(dest);
  all(op::either<Maximum>(op::vcmax, op::vcmin), value, best);
  out.append(value, 1);
  if (with_index) {
    all(op::vdup, value, value);
    all(op::Compare{CMPMODE::EQ}, chosen, best, value);
    Lanes<Index>{chosen}(op::vcmin, value, best_positions);
    out.append(value, 1);
  }
  out.finish();
}

template <class T>
struct LastSum {
  T value;
};

}  // namespace AscendC::memvec

#define AIVSIM_REDUCE(how, type, ...)                                                            \
  using namespace memvec;                                                                        \
  how<type>(AIVSIM_THIS_CALL, repeated<PrimT<U>, isSetMask>(AIVSIM_THIS_CALL, mask, repeatTime), \
            pointer_of(dst), pointer_of(src),                                                    \
            {dstRepStride, srcBlkStride, srcRepStride} __VA_OPT__(, ) __VA_ARGS__)

// These older spellings take the repeats before the mask.
#define AIVSIM_REPEATS_FIRST(Name, how, type)                                                    \
  template <class U, bool isSetMask = true, class Mask>                                          \
  void Name(const LocalTensor<U>& dst, const LocalTensor<U>& src, int32_t repeatTime, Mask mask, \
            int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {                  \
    AIVSIM_REDUCE(how, type);                                                                    \
  }

#define AIVSIM_EXTREME(Name, WholeName, type)                                                                \
  template <class U, bool isSetMask = true, class Mask>                                                      \
  void WholeName(const LocalTensor<U>& dst, const LocalTensor<U>& src, Mask mask, int32_t repeatTime,        \
                 int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                           \
                 ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                                       \
    AIVSIM_REDUCE(reduce_whole, type, order);                                                                \
  }                                                                                                          \
  template <class T>                                                                                         \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& /*sharedTmpBuffer*/, \
            int32_t count, bool calIndex = false) {                                                          \
    using namespace memvec;                                                                                  \
    find_extreme<(type) == ReduceType::MAX>(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, count),              \
                                            pointer_of(dst), rows(src), calIndex);                           \
  }                                                                                                          \
  template <class T, class Mask>                                                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& /*sharedTmpBuffer*/, \
            Mask mask, int32_t repeatTime, int32_t srcRepStride, bool calIndex = false) {                    \
    using namespace memvec;                                                                                  \
    const Call call = AIVSIM_THIS_CALL;                                                                      \
    find_extreme<(type) == ReduceType::MAX>(                                                                 \
        call, repeated<PrimT<T>>(call, mask, repeatTime), pointer_of(dst),                                   \
        rows(src, 1, checked(call, "srcRepStride", srcRepStride)), calIndex);                                \
  }

namespace AscendC {

template <ReduceType reduceType, class T, class U, bool isSetMask = true, class Mask>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, Mask mask, int32_t repeatTime,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {
  AIVSIM_REDUCE(reduce_pairs, reduceType);
}

template <ReduceType reduceType, class T, class U, bool isSetMask = true, class Mask>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, Mask mask, int32_t repeatTime,
                     int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {
  AIVSIM_REDUCE(reduce_blocks, reduceType);
}

template <ReduceType reduceType, class T, class U, bool isSetMask = true, class Mask>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, Mask mask, int32_t repeatTime,
                  int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  AIVSIM_REDUCE(reduce_whole, reduceType, order);
}

AIVSIM_REPEATS_FIRST(PairReduceSum, reduce_pairs, ReduceType::SUM)
AIVSIM_REPEATS_FIRST(BlockReduceSum, reduce_blocks, ReduceType::SUM)
AIVSIM_REPEATS_FIRST(BlockReduceMax, reduce_blocks, ReduceType::MAX)
AIVSIM_REPEATS_FIRST(BlockReduceMin, reduce_blocks, ReduceType::MIN)
AIVSIM_EXTREME(ReduceMax, WholeReduceMax, ReduceType::MAX)
AIVSIM_EXTREME(ReduceMin, WholeReduceMin, ReduceType::MIN)

template <class U, bool isSetMask = true, class T = U, class Mask>
void WholeReduceSum(const LocalTensor<T>& dst, const LocalTensor<U>& src, Mask mask, int32_t repeatTime,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {
  AIVSIM_REDUCE(reduce_whole, ReduceType::SUM);
}

template <class U, bool isSetMask = true, class T = U>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<U>& src, int32_t repeatTime, int32_t mask,
                     int32_t /*dstBlkStride*/, int32_t srcBlkStride, int32_t dstRepStride,
                     int32_t srcRepStride) {
  AIVSIM_REDUCE(reduce_whole, ReduceType::SUM);
}

template <class T, class Mask>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               Mask mask, int32_t repeatTime, int32_t srcRepStride) {
  using namespace memvec;
  const Call call = AIVSIM_THIS_CALL;
  sum_all(call, repeated<PrimT<T>>(call, mask, repeatTime), pointer_of(dst),
          rows(src, 1, checked(call, "srcRepStride", srcRepStride)), pointer_of(sharedTmpBuffer));
}

/// As on the device, the scalar unit waits for a sum of floats, and reads it for GetReduceRepeatSumSpr.
template <class T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               int32_t count) {
  using namespace memvec;
  using P = PrimT<T>;
  sum_all(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, count), pointer_of(dst), rows(src),
          pointer_of(sharedTmpBuffer));
  if constexpr (sizeof(P) != 8) {
    if (count != 0) block_local<LastSum<P>>().value = read_after_vector_work(pointer_of(dst));
  }
}

template <class T>
T GetReduceRepeatSumSpr() {
  static_assert(memvec::is_one_of<T>(aivsim::sets::kHalfAndSingle),
                "GetReduceRepeatSumSpr takes half or float");
  return memvec::block_local<memvec::LastSum<T>>().value;
}

template <class T>
T GetAccVal() {
  return GetReduceRepeatSumSpr<T>();
}

}  // namespace AscendC

#undef AIVSIM_REDUCE
#undef AIVSIM_REPEATS_FIRST
#undef AIVSIM_EXTREME
