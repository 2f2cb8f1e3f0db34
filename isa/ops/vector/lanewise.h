// Turns the arithmetic of one lane into an instruction: types, masks, scalar operands and host SIMD.
#pragma once

#include <algorithm>
#include <concepts>
#include <limits>
#include <stdexcept>

#include "isa/numerics/lane_math.h"
#include "isa/ops/context.h"
#include "isa/ops/simd.h"
#include "isa/ops/table.h"
#include "isa/ops/vector/whole.h"

namespace aivsim {

// A lane format says how lanes are stored, and as which host type they compute.

template <class T>
struct IntLane {
  using Stored = T;
  using Value = T;
  static Value load(Stored bits) { return bits; }
  static Stored store(Value value) { return value; }
  static Value fma(Value a, Value b, Value c) { return static_cast<Value>(a * b + c); }
};

struct F32Lane {
  using Stored = uint32_t;
  using Value = float;
  static constexpr Stored kExponent = 0x7f800000;
  static Value load(Stored bits) { return lane::from_bits(bits); }
  static Stored store(Value value) { return lane::to_f32(value); }
  static Value fma(Value a, Value b, Value c) { return std::fma(a, b, c); }
};

template <uint16_t Exponent, float (*Load)(uint16_t), uint16_t (*Store)(float), class Product>
struct HalfLane {
  using Stored = uint16_t;
  using Value = float;
  static constexpr Stored kExponent = Exponent;
  static Value load(Stored bits) { return Load(bits); }
  static Stored store(Value value) { return Store(value); }
  static Value fma(Value a, Value b, Value c) { return lane::fused_to_odd<Product>(a, b, c); }
};
using F16Lane = HalfLane<0x7c00, lane::from_f16, lane::to_f16, float>;
using BF16Lane = HalfLane<0x7f80, lane::from_bf16, lane::to_bf16, double>;

/// As L, with denormal operands and results read as zero of the same sign.
template <class L>
struct Flushing : L {
  using Stored = typename L::Stored;
  static Stored flush(Stored bits) {
    constexpr Stored kMagnitude = std::numeric_limits<Stored>::max() / 2;
    return bits & ~(static_cast<Stored>(lane::all_if((bits & L::kExponent) == 0)) & kMagnitude);
  }
  static float load(Stored bits) { return L::load(flush(bits)); }
  static Stored store(float value) { return flush(L::store(value)); }
};

template <class T>
struct SaturatingLane {
  using Stored = T;
  __extension__ using Value = __int128;
  static Value load(Stored bits) { return bits; }
  static Stored store(Value value) {
    return static_cast<T>(
        std::clamp<Value>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  }
  static Value fma(Value a, Value b, Value c) { return a * b + c; }
};

/// Calls `visitor` with the lane format of `type`, which must be in Types.
template <DTypeSet Types, class Visitor>
auto visit_lane(DType type, Visitor visitor) {
  using D = DType;
  if constexpr (contains(Types, D::kF32))
    if (type == D::kF32) return visitor(F32Lane{});
  if constexpr (contains(Types, D::kF16))
    if (type == D::kF16) return visitor(F16Lane{});
  if constexpr (contains(Types, D::kBF16))
    if (type == D::kBF16) return visitor(BF16Lane{});
  if constexpr (contains(Types, D::kI8))
    if (type == D::kI8) return visitor(IntLane<int8_t>{});
  if constexpr (contains(Types, D::kI16))
    if (type == D::kI16) return visitor(IntLane<int16_t>{});
  if constexpr (contains(Types, D::kI32))
    if (type == D::kI32) return visitor(IntLane<int32_t>{});
  if constexpr (contains(Types, D::kI64))
    if (type == D::kI64) return visitor(IntLane<int64_t>{});
  if constexpr (contains(Types, D::kU8))
    if (type == D::kU8) return visitor(IntLane<uint8_t>{});
  if constexpr (contains(Types, D::kU16))
    if (type == D::kU16) return visitor(IntLane<uint16_t>{});
  if constexpr (contains(Types, D::kU32))
    if (type == D::kU32) return visitor(IntLane<uint32_t>{});
  if constexpr (contains(Types, D::kU64))
    if (type == D::kU64) return visitor(IntLane<uint64_t>{});
  throw std::logic_error("an instruction was bound to a type that its verifier refuses");
}

template <class L>
inline constexpr size_t kLanesOf = kVectorBytes / sizeof(typename L::Stored);

/// Sets each lane of type T to `bits_at(lane)`, which may read `out`.
template <class T, class BitsAt>
void set_each(VReg& out, BitsAt bits_at) {
  VReg result;
  for (size_t i = 0; i < kVectorBytes / sizeof(T); ++i) result.set<T>(i, bits_at(i));
  assign(out, result);
}

/// A register as the values of its lanes.
template <class L>
class Values {
 public:
  explicit Values(const VReg& from) : from_(from) {}
  auto operator[](size_t i) const { return L::load(from_.get<typename L::Stored>(i)); }

  template <class ValueAt>
  static void store(VReg& out, ValueAt value_at) {
    set_each<typename L::Stored>(
        out, [&](size_t i) { return L::store(static_cast<typename L::Value>(value_at(i))); });
  }

 private:
  const VReg& from_;
};

/// Hosts convert f16 much faster a register at a time.
template <std::derived_from<F16Lane> L>
class Values<L> {
 public:
  explicit Values(const VReg& from) {
    VReg flushed;
    widen_f16(values_, flush(flushed, from));
  }
  float operator[](size_t i) const { return values_[i]; }

  template <class ValueAt>
  static void store(VReg& out, ValueAt value_at) {
    WideHalves results;
    for (size_t i = 0; i < results.size(); ++i) results[i] = value_at(i);
    narrow_f16(out, results);
    flush(out, out);
  }

 private:
  static const VReg& flush([[maybe_unused]] VReg& to, const VReg& from) {
    if constexpr (std::is_same_v<L, F16Lane>) {
      return from;
    } else {
      set_each<uint16_t>(to, [&](size_t i) { return L::flush(from.get<uint16_t>(i)); });
      return to;
    }
  }

  WideHalves values_;
};

/// Operand `i`, or if that is a scalar, `spare` filled with it, but with no more than `limit`.
template <class L>
const VReg& vector_operand(const Context& x, size_t i, VReg& spare, uint64_t limit = UINT64_MAX) {
  if (x.inst->in[i].file == RegFile::kVector) return x.v(i);
  spare.fill(std::min(x.s(i), limit), sizeof(typename L::Stored));
  return spare;
}

/// Applies F to every lane, and zeroes the inactive ones. F takes one or two values, or the lane format and
/// three. The last of several may be a scalar, and the mask follows it.
template <class L, class F, uint64_t ScalarLimit = UINT64_MAX>
void map_lanes(Context& x) {
  using In = typename L::Value;
  constexpr size_t kCount = std::is_invocable_v<F, In> ? 1 : std::is_invocable_v<F, In, In> ? 2 : 3;
  const Values<L> a(x.v(0));
  if constexpr (kCount == 1) {
    Values<L>::store(x.out_v(), [&](size_t i) { return F{}(a[i]); });
  } else {
    VReg spare;
    const Values<L> last(vector_operand<L>(x, kCount - 1, spare, ScalarLimit));
    if constexpr (kCount == 2) {
      Values<L>::store(x.out_v(), [&](size_t i) { return F{}(a[i], last[i]); });
    } else {
      const Values<L> b(x.v(1));
      Values<L>::store(x.out_v(), [&](size_t i) { return F{}(L{}, a[i], b[i], last[i]); });
    }
  }
  zero_inactive(x.out_v(), x.mask(kCount), x.width());
}

/// Applies saturated_half() to every lane.
void saturate_halves(VReg& value, uint16_t infinity);

enum class Numerics : uint8_t {
  kPlain,
  kSaturable,  ///< Integer results clamp when CTRL says so.
  kFlushing,   ///< Float denormals count as zero.
  kShifting,   ///< A scalar operand has a type of its own, so it is limited before it is cut to the lane's
               ///< width.
};

template <class T, class F>
[[gnu::noinline]] void map_saturating(Context& x) {
  map_lanes<SaturatingLane<T>, F>(x);
}

/// As map_lanes(), and obeys the saturation modes of CTRL.
template <class L, Numerics Mode, class F>
void run_arithmetic(Context& x) {
  constexpr bool kInteger = std::is_integral_v<typename L::Value>;
  if constexpr (Mode == Numerics::kSaturable && kInteger && sizeof(typename L::Stored) < 8) {
    if (x.specials->ctrl.integers_saturate()) return map_saturating<typename L::Stored, F>(x);
  }
  using Format = std::conditional_t<Mode == Numerics::kFlushing && !kInteger, Flushing<L>, L>;
  map_lanes<Format, F, Mode == Numerics::kShifting ? 64 : UINT64_MAX>(x);
  if (std::is_same_v<L, F16Lane> && x.specials->ctrl.floats_saturate())
    saturate_halves(x.out_v(), F16Lane::kExponent);
}

template <DTypeSet Types, Numerics Mode, class F>
Binding bind_lanewise(const Form& form) {
  return visit_lane<Types>(form.type,
                           []<class L>(L) { return simd::dispatch<run_arithmetic<L, Mode, F>>(); });
}

inline constexpr const char* kUnary = "%input:V, %mask:M -> V";
inline constexpr const char* kBinary = "%lhs:V, %rhs:V, %mask:M -> V";
inline constexpr const char* kWithScalar = "%input:V, %scalar:S, %mask:M -> V";

/// The table entry of an instruction that applies `F` lane by lane.
template <DTypeSet Types, Numerics Mode = Numerics::kPlain, class F>
OpInfo lanewise(const char* name, const char* syntax, std::string_view timing, F /*lane*/,
                std::string_view summary, Accuracy accuracy = Accuracy::kExact) {
  return {.name = name,
          .syntax = syntax,
          .types = Types,
          .timing = timing,
          .flow = Flow::kLanewise,
          .summary = summary,
          .bind = bind_lanewise<Types, Mode, F>,
          .accuracy = accuracy};
}

}  // namespace aivsim
