// The loop that the memory-based calls share: a vector function that walks over tensors, a vector at a time.
#pragma once

#include "ascendc/vector/extent.h"

namespace AscendC::memvec {

/// The type under which an instruction moves a T.
template <class T>
using Moved =
    std::conditional_t<kIsNumber<T> && sizeof(T) != 1 && !std::is_same_v<T, double>, T, Unsigned<sizeof(T)>>;
template <class T, class U>
using Wider = std::conditional_t<(SizeOfBits<U>::value > SizeOfBits<T>::value), U, T>;
template <class T, class U>
using Narrower = std::conditional_t<(SizeOfBits<U>::value > SizeOfBits<T>::value), T, U>;

/// A tensor operand, with its strides in blocks.
template <class T>
struct Rows {
  static constexpr int64_t kBackToBack = -1;

  T* base;
  int64_t repeat_stride = kBackToBack;
  uint16_t block_stride = 1;
  uint32_t room = UINT32_MAX;  ///< Bytes up to the end of its buffer.
};

inline uint32_t room_of(const TBuffAddr& tensor) {
  return tensor.bufferEnd - Std::min(tensor.bufferEnd, tensor.bufferAddr);
}

template <class T>
Rows<PrimT<T>> rows(const LocalTensor<T>& tensor) {
  return {pointer_of(tensor), Rows<T>::kBackToBack, 1, room_of(tensor.address_)};
}
template <class T>
Rows<PrimT<T>> rows(const LocalTensor<T>& tensor, uint16_t block_stride, uint32_t repeat_stride) {
  return {pointer_of(tensor), repeat_stride, block_stride, room_of(tensor.address_)};
}

template <class T, class Params>
Rows<PrimT<T>> dst_rows(const LocalTensor<T>& tensor, const Params& strides) {
  return rows(tensor, strides.dstBlkStride, strides.dstRepStride);
}
template <class T>
Rows<PrimT<T>> src_rows(const LocalTensor<T>& tensor, const UnaryRepeatParams& strides) {
  return rows(tensor, strides.srcBlkStride, strides.srcRepStride);
}
template <class T>
Rows<PrimT<T>> src0_rows(const LocalTensor<T>& tensor, const BinaryRepeatParams& strides) {
  return rows(tensor, strides.src0BlkStride, strides.src0RepStride);
}
template <class T>
Rows<PrimT<T>> src1_rows(const LocalTensor<T>& tensor, const BinaryRepeatParams& strides) {
  return rows(tensor, strides.src1BlkStride, strides.src1RepStride);
}

/// Sources that are the same in every lane.
template <class T>
struct Constant {
  T value;
};
template <class T>
struct FirstElement {
  T* address;
};

template <class T>
inline constexpr bool kIsTensor = false;
template <class T>
inline constexpr bool kIsTensor<LocalTensor<T>> = true;
/// A LocalTensor, or a class derived from one.
template <class T>
concept Tensor = requires(const T& tensor) {
  rows(tensor);
};

/// The source for an argument that may be a number, a tensor, or a tensor that stands for its first element.
template <class T, bool AsScalar, class Argument, class... Strides>
auto source(const Argument& argument, Strides... strides) {
  if constexpr (!kIsTensor<Argument>) {
    return Constant<T>{static_cast<T>(argument)};
  } else {
    static_assert(std::is_same_v<typename Argument::PrimType, T>, "the tensors must have one element type");
    if constexpr (AsScalar) {
      return FirstElement<T>{pointer_of(argument)};
    } else {
      return rows(argument, strides...);
    }
  }
}

/// Whether argument `Index` of the two, if it is a tensor, stands for a scalar.
template <int Index, BinaryConfig Config, class First, class Second>
constexpr bool is_scalar_tensor() {
  static_assert(kIsTensor<First> || kIsTensor<Second>, "one of the sources must be a tensor");
  static_assert(Config.scalarTensorIndex == 0 || Config.scalarTensorIndex == 1,
                "scalarTensorIndex is 0 or 1");
  return kIsTensor<First> && kIsTensor<Second> && Config.scalarTensorIndex == Index;
}

/// Calls built-ins on the active lanes of T: `lanes(op::vadd, sum, a, b)`.
template <class T>
struct Lanes {
  template <class Op, class Result, class... Operands>
  void operator()(Op op, Result& result, const Operands&... operands) const {
    emit<T>(op, result, operands..., active);
  }
  /// For one that takes no mask.
  template <class Op, class... Operands>
  void unmasked(Op op, Vector& result, const Operands&... operands) const {
    emit<T>(op, result, operands...);
  }

  const Predicate& active;
};

template <class U, class T>
Lanes<U> as(Lanes<T> lanes) {
  return {lanes.active};
}

/// A scalar load with the flag that it needs, whether or not the compiler is asked to add such flags.
template <class T>
T read_after_vector_work(const T* address) {
  const uint64_t bits = aivsim::ascendc::load_element(
      {block().ub, reinterpret_cast<const uint8_t*>(address) - block().ub, sizeof(T), true, true});
  return __builtin_bit_cast(T, static_cast<Unsigned<sizeof(T)>>(bits));
}

/// A vector function over lanes of Wide. Operands of Narrow are unpacked into those lanes, and packed from
/// them.
///
///     Walk<float> walk(call, extent);
///     for (Loop loop; walk.next(loop);) ...
template <class Wide, class Narrow = Wide>
class Walk {
 public:
  Walk(const Call& call, const Extent& extent)
      : call_(call),
        trips_(extent.vectors(kLanes<Wide>)),
        rest_(extent.count * (sizeof(Wide) == 8 ? 2 : 1)),
        extent_(extent),
        scope_(call.variant(2 * extent.masking + (extent.by_blocks ? 1 : 0)).instance) {
    if (extent.masking != Extent::kCounted) make_masks();
  }
  /// Call::variant() may step by this many.
  static constexpr unsigned kVariants = 6;

  uint32_t trips() const { return trips_; }
  uint32_t trip() const { return started_ - 1; }
  Lanes<Wide> lanes() const { return {active_}; }

  bool next(Loop& loop) {
    if (!loop.trip(started_ < trips_)) return false;
    step();
    return true;
  }
  /// Goes on to the next vector. For a loop that takes several in a trip.
  void step() {
    ++started_;
    if (extent_.masking == Extent::kCounted) make_masks();
  }

  /// A repeat may read what an earlier one wrote, unless the program promises otherwise.
  void order_repeats() const {
#ifndef NO_OVERLAP_IN_MULTI_REPEAT
    if (extent_.by_blocks) mem_bar(VST_VLD);
#endif
  }

  /// Each source is given to prepare() before the loop, and to load() in it.
  template <class T>
  void prepare(Vector& value, const Constant<T>& source) const {
    vbr(typed<Moved<T>>(value), __builtin_bit_cast(Moved<T>, source.value));
  }
  template <class T>
  void prepare(Vector& value, const FirstElement<T>& source) const {
    vlds(typed<Moved<T>>(value), source.address, 0, aivsim::builtins::kBroadcastLane);
  }
  template <class T>
  void prepare(Vector& /*value*/, const Rows<T>& /*source*/) const {}
  template <class Uniform>
  void load(Vector& /*value*/, const Uniform& /*source*/) const {}

  template <class T>
  void load(Vector& value, const Rows<T>& source) const {
    if (started_ == 1)
      check_room(call_, extent_, "a source", source.room * uint64_t{8} / SizeOfBits<T>::value);
    if (!extent_.by_blocks) {
      constexpr Dist kUnpack = sizeof(T) == 1 ? UNPK_B8() : sizeof(T) == 2 ? UNPK_B16() : UNPK_B32();
      return vlds(typed<Moved<T>>(value), address(source), 0,
                  kRatio<T> == 1   ? NORM()
                  : kRatio<T> == 2 ? kUnpack
                                   : UNPK4_B8());
    }
    vsldb(typed<Moved<T>>(value), address(source), uint32_t{source.block_stride} << 16U, mask_of<T>());
    if constexpr (kRatio<T> >= 2) unpack<sizeof(T)>(value);
    if constexpr (kRatio<T> == 4) unpack<2>(value);
  }

  /// May spoil `value` if T is narrow.
  template <class T>
  void store(const Rows<T>& dest, Vector& value) const {
    if (started_ == 1)
      check_room(call_, extent_, "the destination", dest.room * uint64_t{8} / SizeOfBits<T>::value);
    if (!extent_.by_blocks) {
      constexpr DistVST kPack = sizeof(T) == 1 ? PK_B16() : sizeof(T) == 2 ? PK_B32() : PK_B64();
      constexpr DistVST kDist = kRatio<T> == 1   ? aivsim::builtins::kWholeLanes
                                : kRatio<T> == 2 ? kPack
                                                 : PK4_B32();
      return vsts(typed<Moved<T>>(value), address(dest), 0, kDist, active_);
    }
    if constexpr (kRatio<T> == 4) pack<2>(value);
    if constexpr (kRatio<T> >= 2) pack<sizeof(T)>(value);
    vsstb(typed<Moved<T>>(value), address(dest), uint32_t{dest.block_stride} << 16U, mask_of<T>());
  }

 private:
  template <class T>
  static constexpr unsigned kRatio = SizeOfBits<Wide>::value / SizeOfBits<T>::value;

  Predicate spr_mask() const {
    if (sizeof(Wide) != 2 && sizeof(Wide) != 4)
      call_.refuse("the mask SPR serves only elements of 2 or 4 bytes");
    return sizeof(Wide) == 2 ? movp_b16() : movp_b32();
  }

  void make_masks() {
    if (extent_.masking == Extent::kBySpr) {
      active_ = spr_mask();
    } else {
      active_ = leading_mask<Wide>(rest_);
    }
    if constexpr (kRatio<Narrow> >= 2) {
      if (!extent_.by_blocks) return;
      ppack(packed_, active_, LOWER);
      if (kRatio<Narrow> == 4) ppack(packed_, packed_, LOWER);
    }
  }

  template <class T>
  const Predicate& mask_of() const {
    return kRatio<T> == 1 ? active_ : packed_;
  }

  template <class T>
  Moved<T>* address(const Rows<T>& operand) const {
    const int64_t blocks = operand.repeat_stride < 0 ? DEFAULT_BLK_NUM / kRatio<T> : operand.repeat_stride;
    return reinterpret_cast<Moved<T>*>(operand.base) + trip() * blocks * (ONE_BLK_SIZE / sizeof(T));
  }

  template <size_t Bytes>
  void unpack(Vector& value) const {
    vunpack(typed<Unsigned<2 * Bytes>>(value), typed<Unsigned<Bytes>>(value), LOWER);
  }
  template <size_t Bytes>
  void pack(Vector& value) const {
    vpack(typed<Unsigned<Bytes>>(value), typed<Unsigned<2 * Bytes>>(value), LOWER);
  }

  Predicate active_;
  Predicate packed_;
  Call call_;
  uint32_t trips_;
  uint32_t rest_;
  uint32_t started_ = 0;
  Extent extent_;
  VectorScope scope_;
};

enum Access : uint8_t {
  kWrites,
  kUpdates,    ///< The formula finds the destination's old value in `out`.
  kUnordered,  ///< Writes, with no barrier between repeats.
};

/// For a formula with one source.
struct NoSource {};

/// dest = formula(lanes, out, a, b). The formula must not change a source that is the same in every lane.
template <class Source, Access How = kWrites, class Dest, class First, class Second, class Formula>
void map(const Call& call, const Extent& extent, const Rows<Dest>& dest, const First& first,
         const Second& second, Formula formula) {
  Walk<Wider<Dest, Source>, Narrower<Dest, Source>> walk(call, extent);
  Vector a;
  Vector b;
  Vector out;
  walk.prepare(a, first);
  if constexpr (!std::is_same_v<Second, NoSource>) walk.prepare(b, second);
  for (Loop loop; walk.next(loop);) {
    if constexpr (How != kUnordered) walk.order_repeats();
    walk.load(a, first);
    walk.load(b, second);
    if constexpr (How == kUpdates) walk.load(out, dest);
    formula(walk.lanes(), out, a, b);
    walk.store(dest, out);
  }
}

/// Stores runs of elements one after another, from any element's address.
template <class T>
class Appender {
 public:
  explicit Appender(T* address) : address_(address) {}

  void append(const Vector& value, uint32_t count) {
    vstus(stream_, count, typed<T>(value), address_, POST_UPDATE);
  }
  /// One bit for each lane of T.
  void append(const Predicate& bits) { pstu(stream_, bits, address_); }
  void finish() { vstas(stream_, address_, 0); }

 private:
  T* address_;
  vector_align stream_;
};

}  // namespace AscendC::memvec
