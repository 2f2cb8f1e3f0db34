// Comparisons of tensors, which give a bit for each element, and selection by such bits.
#pragma once

#include "ascendc/vector/walk.h"

namespace AscendC::memvec {

/// Writes the bits of whole vectors, with 0 for the inactive lanes.
template <class T, class First, class Second>
void compare(const Call& call, const Extent& extent, void* dest, const First& first, const Second& second,
             CMPMODE mode) {
  static_assert(is_one_of<T>(sets::kNumbers), "tensors of this type cannot be compared");
  using Word = Unsigned<sizeof(T) == 8 ? 4 : sizeof(T)>;
  constexpr bool kImmediate = std::is_same_v<Second, Constant<T>>;
  if (mode > CMPMODE::NE) call.refuse("the mode is no CMPMODE");
  if (extent.masking == Extent::kCounted && !extent.by_blocks && extent.count % kLanes<T> != 0) {
    warn("invalid-operand", call.name + (": the count is " + std::to_string(extent.count)) +
                                ", and the vendor promises results only for whole vectors of " +
                                std::to_string(kLanes<T>) + "; round it up");
  }
  Walk<T> walk(call.variant(Walk<T>::kVariants * static_cast<unsigned>(mode)), extent);
  Vector a;
  Vector b;
  Predicate bits;
  walk.prepare(a, first);
  if constexpr (!kImmediate) walk.prepare(b, second);
  const auto compare_into = [&](Predicate& result) {
    walk.load(a, first);
    walk.load(b, second);
    if constexpr (kImmediate) {
      walk.lanes()(op::Compare{mode}, result, a, second.value);
    } else {
      walk.lanes()(op::Compare{mode}, result, a, b);
    }
  };
  if constexpr (sizeof(T) == 1) {
    for (Loop loop; walk.next(loop);) {
      compare_into(bits);
      psts(bits, static_cast<Word*>(dest) + walk.trip() * ONE_BLK_SIZE, 0, NORM);
    }
  } else {
    Appender<Word> out(static_cast<Word*>(dest));
    for (Loop loop; walk.next(loop);) {
      compare_into(bits);
      if constexpr (sizeof(T) == 8) {
        // The narrowest store of bits is that of 64 lanes.
        Predicate upper;
        walk.step();
        compare_into(upper);
        pdintlv_b32(bits, upper, bits, upper);
      }
      out.append(bits);
    }
    out.finish();
  }
}

/// The vectors of T whose bits one load brings.
template <class T>
constexpr uint32_t kVectorsPerLoad = sizeof(T) <= 2 ? 1 : sizeof(T) / 2;

template <class T>
void load_bits(Predicate& bits, const uint8_t* address) {
  plds(bits, address, 0, sizeof(T) == 1 ? NORM() : US());
}

/// The mask for vector `part` of those that `loaded` has the bits of. That may be `loaded` itself.
template <class T>
const Predicate& part_of_bits(Predicate& result, const Predicate& loaded, uint32_t part) {
  if constexpr (sizeof(T) <= 2) {
    return loaded;
  } else {
    punpack(result, loaded, part >= kVectorsPerLoad<T> / 2 ? HIGHER() : LOWER());
    if constexpr (sizeof(T) == 8) punpack(result, result, part % 2 != 0 ? HIGHER() : LOWER());
    return result;
  }
}

/// Walks on with `body(mask)`, where the masks are made of the bits at `address`, one bit for each element.
template <class T, class Body>
void walk_with_bits(Walk<T>& walk, const uint8_t* address, Body body) {
  Predicate loaded;
  Predicate part;
  const auto group = [&](uint32_t index, uint32_t vectors) {
    load_bits<T>(loaded, address + index * (kVectorsPerLoad<T> * kLanes<T> / 8));
    for (uint32_t i = 0; i < vectors; ++i) {
      walk.step();
      body(part_of_bits<T>(part, loaded, i));
    }
  };
  const uint32_t groups = walk.trips() / kVectorsPerLoad<T>;
  uint32_t index = 0;
  for (Loop loop; loop.trip(index < groups); ++index) group(index, kVectorsPerLoad<T>);
  if (walk.trips() % kVectorsPerLoad<T> != 0) group(groups, walk.trips() % kVectorsPerLoad<T>);
}

/// With `same_bits`, every vector takes the bits of the first.
template <class T, class First, class Second>
void select(const Call& call, const Extent& extent, const Rows<T>& dest, const void* bits, bool same_bits,
            const First& first, const Second& second) {
  using Bits = Moved<T>;
  static_assert(!IsHalfByteDataType<T>(), "Select does not take this type");
  const auto* address = static_cast<const uint8_t*>(bits);
  const unsigned shape = same_bits ? 0 : 1 + extent.vectors(kLanes<T>) % kVectorsPerLoad<T>;
  Walk<Bits> walk(call.variant(Walk<Bits>::kVariants * shape), extent);
  Vector a;
  Vector b;
  Vector out;
  walk.prepare(a, first);
  walk.prepare(b, second);
  const auto choose = [&](const Predicate& chosen) {
    walk.load(a, first);
    walk.load(b, second);
    Lanes<Bits>{chosen}(op::vsel, out, a, b);
    walk.store(dest, out);
  };
  if (!same_bits) return walk_with_bits(walk, address, choose);
  Predicate loaded;
  load_bits<T>(loaded, address);
  const Predicate& chosen = part_of_bits<T>(loaded, loaded, 0);
  for (Loop loop; walk.next(loop);) choose(chosen);
}

/// The mode decides whether one of two tensors stands for a scalar.
template <BinaryConfig Config, class T, class A, class B>
void select_by_mode(const Call& call, const Extent& extent, const Rows<T>& dest, const void* bits,
                    const A& src0, const B& src1, SELMODE mode, const BinaryRepeatParams& strides) {
  if constexpr (kIsTensor<A> && kIsTensor<B>) {
    if (mode != SELMODE::VSEL_TENSOR_SCALAR_MODE) {
      return select(call, extent, dest, bits, mode == SELMODE::VSEL_CMPMASK_SPR,
                    source<T, false>(src0, strides.src0BlkStride, strides.src0RepStride),
                    source<T, false>(src1, strides.src1BlkStride, strides.src1RepStride));
    }
  }
  select(call.variant(5 * Walk<T>::kVariants), extent, dest, bits, false,
         source<T, is_scalar_tensor<0, Config, A, B>()>(src0, strides.src0BlkStride, strides.src0RepStride),
         source<T, is_scalar_tensor<1, Config, A, B>()>(src1, strides.src1BlkStride, strides.src1RepStride));
}

template <class A, class B>
using ElementOfEither = typename std::conditional_t<kIsTensor<A>, A, B>::PrimType;

template <BinaryConfig Config, class U, class A, class B>
void compare_with_scalar(const Call& call, const Extent& extent, const LocalTensor<U>& dst, const A& src0,
                         const B& src1, CMPMODE mode, const UnaryRepeatParams& strides) {
  using T = ElementOfEither<A, B>;
  compare<T>(call, extent, pointer_of(dst),
             source<T, is_scalar_tensor<0, Config, A, B>()>(src0, strides.srcBlkStride, strides.srcRepStride),
             source<T, is_scalar_tensor<1, Config, A, B>()>(src1, strides.srcBlkStride, strides.srcRepStride),
             mode);
}

/// This chip has no register for the bits of a comparison. The scalar unit keeps them, and they pass through
/// UB.
struct CmpMask {
  std::array<uint64_t, 2> words;
};

inline uint64_t* cmp_mask_scratch() {
  static const char key = 0;
  return static_cast<uint64_t*>(static_ub(&key, ONE_BLK_SIZE, ONE_BLK_SIZE));
}

inline void read_cmp_mask(const void* from, size_t words) {
  auto& kept = block_local<CmpMask>().words = {};
  for (size_t i = 0; i < words; ++i) kept[i] = read_after_vector_work(static_cast<const uint64_t*>(from) + i);
}

inline void* write_cmp_mask(void* to) {
  const int64_t offset = static_cast<uint8_t*>(to) - block().ub;
  for (const int64_t i : {0, 1}) {
    aivsim::ascendc::store_element({block().ub, offset + 8 * i, 8, true, true},
                                   block_local<CmpMask>().words[i]);
  }
  return to;
}

}  // namespace AscendC::memvec

#define AIVSIM_COMPARE_WITH_SCALAR(Name)                                                                 \
  template <class = BinaryDefaultType, class = BinaryDefaultType, bool isSetMask = true,                 \
            BinaryConfig config = DEFAULT_BINARY_CONFIG, memvec::Tensor U, class A, class B>             \
  void Name(const U& dst, const A& src0, const B& src1, CMPMODE cmpMode, uint32_t count) {               \
    using namespace memvec;                                                                              \
    compare_with_scalar<config>(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, count), dst, src0, src1,     \
                                cmpMode, {});                                                            \
  }                                                                                                      \
  template <class = BinaryDefaultType, class = BinaryDefaultType, bool isSetMask = true,                 \
            BinaryConfig config = DEFAULT_BINARY_CONFIG, memvec::Tensor U, class A, class B, class Mask> \
  void Name(const U& dst, const A& src0, const B& src1, CMPMODE cmpMode, Mask mask,                      \
            AIVSIM_REPEATS repeatTime, const UnaryRepeatParams& strides) {                               \
    using namespace memvec;                                                                              \
    compare_with_scalar<config>(                                                                         \
        AIVSIM_THIS_CALL,                                                                                \
        repeated<ElementOfEither<A, B>, isSetMask>(AIVSIM_THIS_CALL, mask, in_a_byte(repeatTime)), dst,  \
        src0, src1, cmpMode, strides);                                                                   \
  }                                                                                                      \
  template <class T, class U>                                                                            \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, T src1, CMPMODE cmpMode,              \
            uint32_t count) {                                                                            \
    AscendC::Name<T, U, true, DEFAULT_BINARY_CONFIG>(dst, src0, src1, cmpMode, count);                   \
  }                                                                                                      \
  template <class T, class U, bool isSetMask = true, class Mask>                                         \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, T src1, CMPMODE cmpMode, Mask mask,   \
            AIVSIM_REPEATS repeatTime, const UnaryRepeatParams& strides) {                               \
    AscendC::Name<T, U, isSetMask, DEFAULT_BINARY_CONFIG>(dst, src0, src1, cmpMode, mask,                \
                                                          memvec::in_a_byte(repeatTime), strides);       \
  }

namespace AscendC {

AIVSIM_COMPARE_WITH_SCALAR(Compares)
AIVSIM_COMPARE_WITH_SCALAR(CompareScalar)

template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE cmpMode, uint32_t count) {
  using namespace memvec;
  compare<PrimT<T>>(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, count), pointer_of(dst), rows(src0),
                    rows(src1), cmpMode);
}

template <class T, class U, bool isSetMask = true, class Mask>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE cmpMode, Mask mask, AIVSIM_REPEATS repeatTime, const BinaryRepeatParams& strides) {
  using namespace memvec;
  compare<PrimT<T>>(AIVSIM_THIS_CALL,
                    repeated<PrimT<T>, isSetMask>(AIVSIM_THIS_CALL, mask, in_a_byte(repeatTime)),
                    pointer_of(dst), src0_rows(src0, strides), src1_rows(src1, strides), cmpMode);
}

/// One repeat, for GetCmpMask or for a Select that takes no bits.
template <class T, bool isSetMask = true, class Mask>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode, Mask mask,
             const BinaryRepeatParams& strides) {
  using namespace memvec;
  using P = PrimT<T>;
  Extent extent = repeated<P, isSetMask>(AIVSIM_THIS_CALL, mask, 1);
  if (extent.masking == Extent::kCounted) extent.masking = Extent::kLeading;
  uint64_t* scratch = cmp_mask_scratch();
  compare<P>(AIVSIM_THIS_CALL, extent, scratch, src0_rows(src0, strides), src1_rows(src1, strides), cmpMode);
  read_cmp_mask(scratch, kLanes<P> / 64);
}

template <class T>
void GetCmpMask(const LocalTensor<T>& dst) {
  pipe_barrier(PIPE_ALL);
  memvec::write_cmp_mask(memvec::pointer_of(dst));
  pipe_barrier(PIPE_ALL);
}

template <class T>
void SetCmpMask(const LocalTensor<T>& src) {
  pipe_barrier(PIPE_ALL);
  memvec::read_cmp_mask(memvec::pointer_of(src), 2);
  pipe_barrier(PIPE_ALL);
}

template <class = BinaryDefaultType, class Bits = BinaryDefaultType,
          BinaryConfig config = DEFAULT_BINARY_CONFIG, memvec::Tensor T, class A, class B, class U = Bits>
void Select(const T& dst, const LocalTensor<U>& selMask, const A& src0, const B& src1, SELMODE selMode,
            uint32_t count) {
  using namespace memvec;
  select_by_mode<config>(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, count), rows(dst), pointer_of(selMask),
                         src0, src1, selMode, {});
}

template <class = BinaryDefaultType, class = BinaryDefaultType, bool isSetMask = true,
          BinaryConfig config = DEFAULT_BINARY_CONFIG, memvec::Tensor T, class A, class B, class U,
          class Mask>
void Select(const T& dst, const LocalTensor<U>& selMask, const A& src0, const B& src1, SELMODE selMode,
            Mask mask, AIVSIM_REPEATS repeatTime, const BinaryRepeatParams& strides) {
  using namespace memvec;
  select_by_mode<config>(
      AIVSIM_THIS_CALL,
      repeated<typename T::PrimType, isSetMask>(AIVSIM_THIS_CALL, mask, in_a_byte(repeatTime)),
      dst_rows(dst, strides), pointer_of(selMask), src0, src1, selMode, strides);
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0, T src1,
            SELMODE selMode, uint32_t count) {
  Select<T, U, DEFAULT_BINARY_CONFIG>(dst, selMask, src0, src1, selMode, count);
}

template <class T, class U, bool isSetMask = true, class Mask>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0, T src1,
            SELMODE selMode, Mask mask, AIVSIM_REPEATS repeatTime, const BinaryRepeatParams& strides) {
  Select<T, U, isSetMask, DEFAULT_BINARY_CONFIG>(dst, selMask, src0, src1, selMode, mask,
                                                 memvec::in_a_byte(repeatTime), strides);
}

/// What SetCmpMask took is the bits, or in VSEL_TENSOR_TENSOR_MODE their address.
template <class T, SELMODE selMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            AIVSIM_REPEATS repeatTime, const BinaryRepeatParams& strides) {
  using namespace memvec;
  static_assert(selMode != SELMODE::VSEL_TENSOR_SCALAR_MODE,
                "Select with a scalar takes the bits and one source");
  constexpr bool kSameBits = selMode == SELMODE::VSEL_CMPMASK_SPR;
  const void* bits = kSameBits ? write_cmp_mask(cmp_mask_scratch())
                               : block().ub + static_cast<uint32_t>(block_local<CmpMask>().words[0]);
  select(AIVSIM_THIS_CALL,
         repeated<PrimT<T>, false>(AIVSIM_THIS_CALL, MASK_PLACEHOLDER, in_a_byte(repeatTime)),
         dst_rows(dst, strides), bits, kSameBits, src0_rows(src0, strides), src1_rows(src1, strides));
}

/// What SetCmpMask took is the scalar.
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            AIVSIM_REPEATS repeatTime, const BinaryRepeatParams& strides) {
  using namespace memvec;
  using Bits = Unsigned<sizeof(PrimT<T>)>;
  select(AIVSIM_THIS_CALL,
         repeated<PrimT<T>, false>(AIVSIM_THIS_CALL, MASK_PLACEHOLDER, in_a_byte(repeatTime)),
         dst_rows(dst, strides), pointer_of(selMask), false, src0_rows(src0, strides),
         Constant<Bits>{static_cast<Bits>(block_local<CmpMask>().words[0])});
}

}  // namespace AscendC

#undef AIVSIM_COMPARE_WITH_SCALAR
