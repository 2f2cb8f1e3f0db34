// Copies and casts.
#include <cmath>

#include "kernels/host/reference.h"
#include "kernels/tiling/elementwise.h"
#include "kernels/tiling/promotion.h"

namespace aivsim {
namespace {

constexpr DTypeSet kFloats8 = set_of(DType::kHF8, DType::kF8E5M2, DType::kF8E4M3);
constexpr DTypeSet kFp4 = set_of(DType::kF4E2M1, DType::kF4E1M2);
constexpr DTypeSet kCastTypes = kCommonTypes | sets::kInts | kFloats8;

/// C++ leaves the cast of a float undefined if the integer type cannot hold it.
Expected converted(const Array& source, DType to) {
  Expected expected;
  for (const Real value : source.values) {
    const bool undefined =
        is_float(source.type) && contains(sets::kInts, to) && as_type(value, to) != std::trunc(value);
    expected.values.push_back(undefined ? kAnything : exactly(value));
  }
  return expected;
}

// The device's vector core also casts from f64, though no register holds one. These do it on the bits.

constexpr int64_t kHiddenBit = int64_t{1} << 52;

Reg exponent_of(const Reg& bits) { return bits >> 52 & 0x7ff; }
Reg significand_of(const Reg& bits) { return (bits & (kHiddenBit - 1)) | kHiddenBit; }

Reg f64_to_f32(const Reg& bits) {
  constexpr int64_t kLeastNormal = 1023 - 126;
  constexpr int64_t kInfinity = 0x7f800000;
  const Reg exponent = exponent_of(bits);
  const Reg normal = vf::max(exponent, kLeastNormal);
  const Reg dropped = vf::min(normal - exponent + 29, 62);
  const Reg wide = significand_of(bits) + ((normal - kLeastNormal) << 52);
  const Reg below_half = (vf::full(1, DType::kI64) << (dropped - 1)) - 1;
  const Reg size = vf::min((wide + below_half + (wide >> dropped & 1)) >> dropped, kInfinity);
  const MaskReg is_nan = vf::gt(bits & INT64_MAX, int64_t{0x7ff} << 52);
  return vf::bit_cast(vf::select(INT32_MAX, size | (bits >> 32 & 0x80000000), is_nan), DType::kF32);
}

Reg f64_to_i64(const Reg& bits) {
  const Reg up = exponent_of(bits) - (1023 + 52);
  const Reg size = significand_of(bits) << vf::max(up, 0) >> vf::max(0 - up, 0);
  return vf::select(0 - size, size, vf::lt(bits, 0));
}

DTypeSet targets_from(DType from) {
  constexpr DTypeSet kFloats = sets::kFloats | kFloats8;
  if (from == DType::kF64) return set_of(DType::kF32, DType::kBF16, DType::kI32, DType::kI64);
  if (from == DType::kU64) return sets::kInts | set_of(DType::kBool);
  if (contains(kFp4, from)) return kFloats | set_of(from);
  if (is_float(from)) return (kCastTypes & ~set_of(DType::kU64)) | kFp4;
  return kCastTypes | (from == DType::kI32 ? set_of(DType::kI4) : 0);
}

std::vector<Result> cast_result(const Args& args) {
  const View& self = args.tensor("self");
  const DType to = args.dtype("dtype");
  if (!contains(targets_from(self.type), to)) {
    throw Refusal(Refusal::kInvalid, "{} is not cast to {} on the vector core, but only to {}",
                  name_of(self.type), name_of(to), to_string(targets_from(self.type)));
  }
  if (std::min(bits_of(self.type), bits_of(to)) == 4 && (self.shape.empty() || self.shape.back() % 2 != 0))
    throw Refusal(Refusal::kTiling, "the last dimension of a tensor of 4-bit elements must be even");
  return {{to, self.shape}};
}

void cast_elements(Plan& plan, const Args& args) {
  const View& self = args.tensor("self");
  const View& out = args.tensor("out");
  if (self.type != DType::kF64) return copy_elements(plan, self, out);
  map_elements(plan, "cast", {{"self", retyped(self, DType::kI64)}}, {{"out", out}}, 0, [&](Elements& at) {
    const Reg value = (is_float(out.type) ? f64_to_f32 : f64_to_i64)(at.get(0, DType::kI64));
    at.put(0, value, value.dtype());
  });
}

Operator cast() {
  return {
      .name = "Cast",
      .summary = "self as another type: integers wrap, and floats round to nearest or truncate to integers",
      .types = kCastTypes | kFp4 | set_of(DType::kF64),
      .infer = cast_result,
      .plan = cast_elements,
      .reference =
          [](const Args& args) { return std::vector{converted(args.array("self"), args.dtype("dtype"))}; },
      .limits =
          "f64 only to f32, bf16, i32 and i64; 4-bit floats only with floats; i4 only from i32; ui64 only "
          "with integers"};
}

Operator copy() {
  return {.name = "InplaceCopy",
          .summary = "src, broadcast and cast, into selfRef",
          .types = kCastTypes,
          .infer =
              [](const Args& args) {
                const View& self = args.tensor("selfRef");
                return std::vector<Result>{{self.type, broadcast_to(args.tensor("src"), self.shape).shape}};
              },
          .plan = [](Plan& plan,
                     const Args& args) { copy_elements(plan, args.tensor("src"), args.tensor("selfRef")); },
          .reference =
              [](const Args& args) {
                const View& self = args.tensor("selfRef");
                return std::vector{converted(broadcast_to(args.array("src"), self.shape), self.type)};
              },
          .outputs = {"selfRef"},
          .limits = "No cast between ui64 and a float"};
}

}  // namespace

OperatorList conversion_operators() { return {cast(), copy()}; }

}  // namespace aivsim
