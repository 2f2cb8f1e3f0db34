// 64-bit and complex elements, which the device computes as two parts with its 32- and 16-bit instructions.
#pragma once

#include <bit>

#include "ascendc/reg/masks.h"

namespace AscendC::Reg::detail {

/// Low and high words, or real and imaginary parts. Also the two results of a shuffle.
struct Planes {
  Vector low;
  Vector high;
};

template <class L, class Op>
Planes shuffle(Op op, const Vector& a, const Vector& b) {
  Planes result;
  emit<L>(op, result.low, result.high, a, b);
  return result;
}

template <class R>
Planes planes_of(const R& tensor) {
  if constexpr (kPaired<R>) {
    return {tensor.reg[0], tensor.reg[1]};
  } else {
    return shuffle<Part<Element<R>>>(op::vdintlv, tensor, tensor);
  }
}

template <class R>
void set_planes(R& tensor, const Planes& planes) {
  if constexpr (kPaired<R>) {
    tensor.reg[0] = planes.low;
    tensor.reg[1] = planes.high;
  } else {
    tensor.reg[0] = shuffle<Part<Element<R>>>(op::vintlv, planes.low, planes.high).low;
  }
}

/// The elements of a pair of registers as they lie in memory: the first half of them, and the second.
template <class R>
Planes halves_of(const R& pair) {
  return shuffle<LaneOf<R>>(op::vintlv, pair.reg[0], pair.reg[1]);
}

template <class R>
void set_halves(R& pair, const Vector& first, const Vector& second) {
  emit<LaneOf<R>>(op::vdintlv, pair.reg[0], pair.reg[1], first, second);
}

/// The mask of R's elements for the lanes of its planes.
template <class R>
MaskReg plane_mask(const MaskReg& mask) {
  MaskReg packed;
  if constexpr (kPaired<R>) {
    packed = mask;
  } else {
    Pack(packed, mask);
  }
  return packed;
}

/// The mask of R's elements for both parts of each, as they lie in memory.
template <class R>
struct MemoryMasks {
  explicit MemoryMasks(const MaskReg& mask) {
    const MaskReg packed = plane_mask<R>(mask);
    Interleave<Part<Element<R>>>(first, second, packed, packed);
  }

  MaskReg first;
  MaskReg second;
};

template <class T>
auto parts_of(T value) {
  return std::bit_cast<std::array<Part<T>, 2>>(value);
}

template <class T>
Planes broadcast(T value) {
  const auto parts = parts_of(value);
  return {make<Part<T>>(op::vbr, parts[0]), make<Part<T>>(op::vbr, parts[1])};
}

/// Arithmetic on the planes of registers of type R, under one mask. Inactive elements become zero.
template <class R>
class Wide {
  using T = Element<R>;
  using Low = Part<T>;
  using High = std::conditional_t<std::is_signed_v<T>, int32_t, Low>;

 public:
  explicit Wide(const MaskReg& mask) : mask_(plane_mask<R>(mask)) {}

  Planes add(const Planes& a, const Planes& b) const {
    if constexpr (kComplex<T>) {
      return each(op::vadd, a, b);
    } else {
      return carried(op::vaddc, op::vaddcs, a, b);
    }
  }

  Planes subtract(const Planes& a, const Planes& b) const {
    if constexpr (kComplex<T>) {
      return each(op::vsub, a, b);
    } else {
      return carried(op::vsubc, op::vsubcs, a, b);
    }
  }

  Planes multiply(const Planes& a, const Planes& b) const {
    Planes product;
    if constexpr (kComplex<T>) {
      const Planes straight = each(op::vmul, a, b);
      const Planes crossed = each(op::vmul, a, Planes{b.high, b.low});
      product = {one(op::vsub, straight.low, straight.high), one(op::vadd, crossed.low, crossed.high)};
    } else {
      emit<Low>(op::vmull, product.low, product.high, a.low, b.low, mask_);
      emit<Low>(op::vmula, product.high, a.low, b.high, mask_);
      emit<Low>(op::vmula, product.high, a.high, b.low, mask_);
    }
    return product;
  }

  Planes negate(const Planes& a) const { return subtract(broadcast<T>(0), a); }
  Planes relu(const Planes& a) const { return max(a, broadcast<T>(0)); }
  Planes abs(const Planes& a) const {
    const Vector sign = one<High>(op::vshrs, a.high, 31);
    return subtract(bit_xor(a, {sign, sign}), {sign, sign});
  }
  Planes distance(const Planes& a, const Planes& b) const { return abs(subtract(a, b)); }
  Vector modulus(const Planes& a) const {
    const Planes squares = each(op::vmul, a, a);
    return one(op::vsqrt, one(op::vadd, squares.low, squares.high));
  }

  Planes bit_and(const Planes& a, const Planes& b) const { return each(op::vand, a, b); }
  Planes bit_or(const Planes& a, const Planes& b) const { return each(op::vor, a, b); }
  Planes bit_xor(const Planes& a, const Planes& b) const { return each(op::vxor, a, b); }
  Planes bit_not(const Planes& a) const { return each(op::vnot, a); }

  // A count outside 0 to 31 shifts everything out, so only the terms that apply are left.
  Planes shift_left(const Planes& a, const Planes& count) const {
    const Vector spilled = one(op::vshr, a.low, short_of_word(count.low));
    const Vector moved = one(op::vshl, a.low, past_word(count.low));
    const Planes shifted = each(op::vshl, a, Planes{count.low, count.low});
    return {shifted.low, one(op::vor, shifted.high, one(op::vor, spilled, moved))};
  }

  Planes shift_right(const Planes& a, const Planes& count) const {
    const MaskReg far = compared<uint32_t>(CMPMODE::GE, count.low, 32U, mask_);
    const Vector moved = make<High>(op::vshr, a.high, past_word(count.low), far);
    const Vector spilled = one(op::vshl, a.high, short_of_word(count.low));
    const Vector kept = one(op::vshr, a.low, count.low);
    return {one(op::vor, kept, one(op::vor, spilled, moved)), one<High>(op::vshr, a.high, count.low)};
  }

  /// For the lanes of the planes.
  MaskReg compare(CMPMODE mode, const Planes& a, const Planes& b) const {
    const MaskReg low = compared<Low>(mode, a.low, b.low, mask_);
    MaskReg result = compared<High>(mode, a.high, b.high, mode == CMPMODE::EQ ? low : mask_);
    if (mode == CMPMODE::NE) {
      Or(result, result, low, mask_);
    } else if (mode != CMPMODE::EQ) {
      Select(result, low, result, compared<High>(CMPMODE::EQ, a.high, b.high, mask_));
    }
    return result;
  }

  Planes max(const Planes& a, const Planes& b) const { return choose(CMPMODE::GT, a, b); }
  Planes min(const Planes& a, const Planes& b) const { return choose(CMPMODE::LT, a, b); }
  /// Gives `b` in inactive elements.
  Planes select(const Planes& a, const Planes& b) const { return each(op::vsel, a, b); }

  Planes fill(T value) const {
    const auto parts = parts_of(value);
    return {one(op::vdup, parts[0]), one(op::vdup, parts[1])};
  }
  Planes repeat(const Planes& a, Pos position) const {
    return {make<Low>(op::vdup, a.low, mask_, position), make<Low>(op::vdup, a.high, mask_, position)};
  }

  /// The low words are summed by halves, so that no carry is lost.
  Planes sum(const Planes& a) const {
    const Vector lower = one(op::vcadd, one(op::vand, a.low, make<Low>(op::vbr, 0xffffU)));
    const Vector upper = one(op::vcadd, one(op::vshrs, a.low, 16));
    const Vector high = one(op::vcadd, a.high);
    const Wide<RegTensor<T, RegTraitNumTwo>> first(CreateMask<Low, MaskPattern::VL1>());
    return first.add({lower, high}, {first.one(op::vshls, upper, 16), first.one(op::vshrs, upper, 16)});
  }

  /// With vcmax or vcmin, which also leave the index as the second element.
  Planes extreme(auto reduce, const Planes& a) const {
    const Vector top = one<High>(reduce, a.high);
    const MaskReg tied = compared<High>(CMPMODE::EQ, a.high, one<High>(op::vdup, top), mask_);
    return {make<Low>(reduce, a.low, tied),
            make<High>(op::vand, top, top, CreateMask<Low, MaskPattern::VL1>())};
  }

 private:
  template <class>
  friend class Wide;

  template <class L = Low, class Op, class... Operands>
  Vector one(Op op, const Operands&... operands) const {
    return make<L>(op, operands..., mask_);
  }

  template <class Op, class... Operands>
  Planes each(Op op, const Operands&... operands) const {
    return {one(op, operands.low...), one(op, operands.high...)};
  }

  template <class L, class Right>
  MaskReg compared(CMPMODE mode, const Vector& a, const Right& b, const MaskReg& mask) const {
    return make<L, MaskReg>(op::Compare{mode}, a, b, mask);
  }

  Planes carried(auto first, auto second, const Planes& a, const Planes& b) const {
    Planes result;
    MaskReg carry;
    emit<Low>(first, carry, result.low, a.low, b.low, mask_);
    emit<Low>(second, carry, result.high, a.high, b.high, carry, mask_);
    return result;
  }

  Planes choose(CMPMODE mode, const Planes& a, const Planes& b) const {
    const Planes chosen = Wide<RegTensor<T, RegTraitNumTwo>>(compare(mode, a, b)).select(a, b);
    return bit_and(chosen, chosen);
  }

  Vector short_of_word(const Vector& count) const {
    return one<int32_t>(op::vsub, make<int32_t>(op::vbr, 32), count);
  }
  Vector past_word(const Vector& count) const { return one<int32_t>(op::vadds, count, -32); }

  MaskReg mask_;
};

/// Copies the active elements, and leaves the others as they are.
template <class R>
void merge(R& dst, const R& src, const MaskReg& mask) {
  const auto move = [&](int i, const MaskReg& active) {
    emit<LaneOf<R>>(op::vmov, dst.reg[i], src.reg[i], active);
  };
  if constexpr (kTwoPart<R> && !kPaired<R>) {
    move(0, MemoryMasks<R>(mask).first);
  } else {
    move(0, mask);
    if constexpr (kPaired<R>) move(1, mask);
  }
}

/// Calls `compute(result)`. Instructions only zero inactive lanes, so merging takes one more.
template <MaskMergeMode Mode, class R, class Compute>
void with_mode(R& dst, const MaskReg& mask, Compute compute) {
  if constexpr (Mode == MaskMergeMode::MERGING) {
    R result;
    compute(result);
    merge(dst, result, mask);
  } else {
    compute(dst);
  }
}

}  // namespace AscendC::Reg::detail
