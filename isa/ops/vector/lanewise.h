// Turns the arithmetic of one lane into an instruction: types, masks, scalar operands and host SIMD.
#pragma once

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "isa/numerics/lane_math.h"
#include "isa/ops/context.h"
#include "isa/ops/simd.h"
#include "isa/ops/table.h"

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

template <uint16_t Exponent, float (*Load)(uint16_t), uint16_t (*Store)(float)>
struct HalfLane {
  using Stored = uint16_t;
  using Value = float;
  static constexpr Stored kExponent = Exponent;
  static Value load(Stored bits) { return Load(bits); }
  static Stored store(Value value) { return Store(value); }
  static Value fma(Value a, Value b, Value c) { return lane::fused_to_odd(a, b, c); }
};
using F16Lane = HalfLane<0x7c00, lane::from_f16, lane::to_f16>;
using BF16Lane = HalfLane<0x7f80, lane::from_bf16, lane::to_bf16>;

/// As L, with denormal operands and results read as zero of the same sign.
template <class L>
struct Flushing : L {
  using Stored = typename L::Stored;
  static Stored flush(Stored bits) {
    constexpr auto kSign = static_cast<Stored>(Stored{1} << (8 * sizeof(Stored) - 1));
    return (bits & L::kExponent) == 0 ? bits & kSign : bits;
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

/// Applies F to every lane. F takes one or two values, or the lane format and three.
template <class L, class F>
void map_lanes(VReg& out, const VReg& a, const VReg& b, const VReg& c) {
  using Stored = typename L::Stored;
  using Value = typename L::Value;
  std::array<Stored, kVectorBytes / sizeof(Stored)> result;
  for (size_t i = 0; i < result.size(); ++i) {
    const Value x = L::load(a.get<Stored>(i));
    if constexpr (std::is_invocable_v<F, Value>) {
      result[i] = L::store(static_cast<Value>(F{}(x)));
    } else if constexpr (std::is_invocable_v<F, Value, Value>) {
      result[i] = L::store(static_cast<Value>(F{}(x, L::load(b.get<Stored>(i)))));
    } else {
      result[i] = L::store(F{}(L{}, x, L::load(b.get<Stored>(i)), L::load(c.get<Stored>(i))));
    }
  }
  std::memcpy(out.data(), result.data(), kVectorBytes);
}

/// Runs Binding::lanes on the operands before the mask, which is the last, and zeroes inactive lanes.
void run_lanewise(Context& x);
/// As run_lanewise(), and obeys the saturation modes of CTRL.
void run_arithmetic(Context& x);

enum class Numerics : uint8_t {
  kPlain,
  kSaturable,  ///< Integer results clamp when CTRL says so.
  kFlushing,   ///< Float denormals count as zero.
};

template <DTypeSet Types, Numerics Mode, class F>
Binding bind_lanewise(const Form& form) {
  return visit_lane<Types>(form.type, []<class L>(L) {
    using Stored = typename L::Stored;
    constexpr bool kInteger = std::is_integral_v<typename L::Value>;
    using Format = std::conditional_t<Mode == Numerics::kFlushing && !kInteger, Flushing<L>, L>;
    Binding binding{run_arithmetic, simd::dispatch<map_lanes<Format, F>>()};
    if constexpr (Mode == Numerics::kSaturable && kInteger && sizeof(Stored) < 8) {
      binding.saturating = map_lanes<SaturatingLane<Stored>, F>;
    }
    return binding;
  });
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
