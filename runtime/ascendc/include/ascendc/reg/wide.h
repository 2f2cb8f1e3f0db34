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

template <class L>
Planes shuffle(const char* name, const Vector& a, const Vector& b) {
  Planes result;
  emit<L>(name, result.low, vec_out<L>(result.high), a, b);
  return result;
}

template <class R>
Planes planes_of(const R& tensor) {
  if constexpr (kPaired<R>) {
    return {tensor.reg[0], tensor.reg[1]};
  } else {
    return shuffle<Part<Element<R>>>("pto.vdintlv", tensor, tensor);
  }
}

template <class R>
void set_planes(R& tensor, const Planes& planes) {
  if constexpr (kPaired<R>) {
    tensor.reg[0] = planes.low;
    tensor.reg[1] = planes.high;
  } else {
    tensor.reg[0] = shuffle<Part<Element<R>>>("pto.vintlv", planes.low, planes.high).low;
  }
}

/// The elements of a pair of registers as they lie in memory: the first half of them, and the second.
template <class R>
Planes halves_of(const R& pair) {
  return shuffle<LaneOf<R>>("pto.vintlv", pair.reg[0], pair.reg[1]);
}

template <class R>
void set_halves(R& pair, const Vector& first, const Vector& second) {
  emit<LaneOf<R>>("pto.vdintlv", pair.reg[0], vec_out<LaneOf<R>>(pair.reg[1]), first, second);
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
  return {make<Part<T>>("pto.vbr", parts[0]), make<Part<T>>("pto.vbr", parts[1])};
}

inline auto compare_attr(CMPMODE mode) {
  static constexpr std::array kTokens{"lt", "gt", "eq", "le", "ge", "ne"};
  return attr("cmp_mode", kTokens[static_cast<size_t>(mode)]);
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
      return each("pto.vadd", a, b);
    } else {
      return carried("pto.vaddc", "pto.vaddcs", a, b);
    }
  }

  Planes subtract(const Planes& a, const Planes& b) const {
    if constexpr (kComplex<T>) {
      return each("pto.vsub", a, b);
    } else {
      return carried("pto.vsubc", "pto.vsubcs", a, b);
    }
  }

  Planes multiply(const Planes& a, const Planes& b) const {
    Planes product;
    if constexpr (kComplex<T>) {
      const Planes straight = each("pto.vmul", a, b);
      const Planes crossed = each("pto.vmul", a, Planes{b.high, b.low});
      product = {one("pto.vsub", straight.low, straight.high), one("pto.vadd", crossed.low, crossed.high)};
    } else {
      emit<Low>("pto.vmull", product.low, vec_out<Low>(product.high), a.low, b.low, mask_);
      product.high = one("pto.vmula", product.high, a.low, b.high);
      product.high = one("pto.vmula", product.high, a.high, b.low);
    }
    return product;
  }

  Planes negate(const Planes& a) const { return subtract(broadcast<T>(0), a); }
  Planes relu(const Planes& a) const { return max(a, broadcast<T>(0)); }
  Planes abs(const Planes& a) const {
    const Vector sign = one<High>("pto.vshrs", a.high, 31);
    return subtract(bit_xor(a, {sign, sign}), {sign, sign});
  }
  Planes distance(const Planes& a, const Planes& b) const { return abs(subtract(a, b)); }
  Vector modulus(const Planes& a) const {
    const Planes squares = each("pto.vmul", a, a);
    return one("pto.vsqrt", one("pto.vadd", squares.low, squares.high));
  }

  Planes bit_and(const Planes& a, const Planes& b) const { return each("pto.vand", a, b); }
  Planes bit_or(const Planes& a, const Planes& b) const { return each("pto.vor", a, b); }
  Planes bit_xor(const Planes& a, const Planes& b) const { return each("pto.vxor", a, b); }
  Planes bit_not(const Planes& a) const { return each("pto.vnot", a); }

  // A count outside 0 to 31 shifts everything out, so only the terms that apply are left.
  Planes shift_left(const Planes& a, const Planes& count) const {
    const Vector spilled = one("pto.vshr", a.low, short_of_word(count.low));
    const Vector moved = one("pto.vshl", a.low, past_word(count.low));
    const Planes shifted = each("pto.vshl", a, Planes{count.low, count.low});
    return {shifted.low, one("pto.vor", shifted.high, one("pto.vor", spilled, moved))};
  }

  Planes shift_right(const Planes& a, const Planes& count) const {
    const MaskReg far = compared<uint32_t>("pto.vcmps", CMPMODE::GE, count.low, 32U, mask_);
    const Vector moved = make<High>("pto.vshr", a.high, past_word(count.low), far);
    const Vector spilled = one("pto.vshl", a.high, short_of_word(count.low));
    const Vector kept = one("pto.vshr", a.low, count.low);
    return {one("pto.vor", kept, one("pto.vor", spilled, moved)), one<High>("pto.vshr", a.high, count.low)};
  }

  /// For the lanes of the planes.
  MaskReg compare(CMPMODE mode, const Planes& a, const Planes& b) const {
    const MaskReg low = compared<Low>("pto.vcmp", mode, a.low, b.low, mask_);
    MaskReg result = compared<High>("pto.vcmp", mode, a.high, b.high, mode == CMPMODE::EQ ? low : mask_);
    if (mode == CMPMODE::NE) {
      Or(result, result, low, mask_);
    } else if (mode != CMPMODE::EQ) {
      Select(result, low, result, compared<High>("pto.vcmp", CMPMODE::EQ, a.high, b.high, mask_));
    }
    return result;
  }

  Planes max(const Planes& a, const Planes& b) const { return choose(CMPMODE::GT, a, b); }
  Planes min(const Planes& a, const Planes& b) const { return choose(CMPMODE::LT, a, b); }
  /// Gives `b` in inactive elements.
  Planes select(const Planes& a, const Planes& b) const { return each("pto.vsel", a, b); }

  Planes fill(T value) const {
    const auto parts = parts_of(value);
    return {one("pto.vdup", parts[0]), one("pto.vdup", parts[1])};
  }
  template <class Position>
  Planes repeat(const Planes& a, Position position) const {
    return {one("pto.vdup", a.low, position), one("pto.vdup", a.high, position)};
  }

  /// The low words are summed by halves, so that no carry is lost.
  Planes sum(const Planes& a) const {
    const Vector lower = one("pto.vcadd", one("pto.vand", a.low, make<Low>("pto.vbr", 0xffffU)));
    const Vector upper = one("pto.vcadd", one("pto.vshrs", a.low, 16));
    const Vector high = one("pto.vcadd", a.high);
    const Wide<RegTensor<T, RegTraitNumTwo>> first(CreateMask<Low, MaskPattern::VL1>());
    return first.add({lower, high}, {first.one("pto.vshls", upper, 16), first.one("pto.vshrs", upper, 16)});
  }

  /// With vcmax or vcmin, which also leave the index as the second element.
  Planes extreme(const char* name, const Planes& a) const {
    const Vector top = one<High>(name, a.high);
    const MaskReg tied = compared<High>("pto.vcmp", CMPMODE::EQ, a.high, one<High>("pto.vdup", top), mask_);
    return {make<Low>(name, a.low, tied),
            make<High>("pto.vand", top, top, CreateMask<Low, MaskPattern::VL1>())};
  }

 private:
  template <class>
  friend class Wide;

  template <class L = Low, class... Operands>
  Vector one(const char* name, const Operands&... operands) const {
    return make<L>(name, operands..., mask_);
  }

  template <class... Operands>
  Planes each(const char* name, const Operands&... operands) const {
    return {one(name, operands.low...), one(name, operands.high...)};
  }

  template <class L, class Right>
  MaskReg compared(const char* name, CMPMODE mode, const Vector& a, const Right& b,
                   const MaskReg& mask) const {
    return make<L, MaskReg>(name, a, b, mask, compare_attr(mode));
  }

  Planes carried(const char* first, const char* second, const Planes& a, const Planes& b) const {
    Planes result;
    MaskReg carry;
    emit<Low>(first, result.low, mask_out<Low>(carry), a.low, b.low, mask_);
    emit<Low>(second, result.high, mask_out<Low>(carry), a.high, b.high, carry, mask_);
    return result;
  }

  Planes choose(CMPMODE mode, const Planes& a, const Planes& b) const {
    const Planes chosen = Wide<RegTensor<T, RegTraitNumTwo>>(compare(mode, a, b)).select(a, b);
    return bit_and(chosen, chosen);
  }

  Vector short_of_word(const Vector& count) const {
    return one<int32_t>("pto.vsub", make<int32_t>("pto.vbr", 32), count);
  }
  Vector past_word(const Vector& count) const { return one<int32_t>("pto.vadds", count, -32); }

  MaskReg mask_;
};

/// Copies the active elements, and leaves the others as they are.
template <class R>
void merge(R& dst, const R& src, const MaskReg& mask) {
  const auto move = [&](int i, const MaskReg& active) {
    emit<LaneOf<R>>("aiv.vmov_merge", dst.reg[i], src.reg[i], dst.reg[i], active);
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
