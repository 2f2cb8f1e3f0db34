// Elementary functions, activations, comparisons and choices, and what the arithmetic operators share with
// them.
#include <cmath>
#include <numbers>

#include <gmock/gmock.h>

#include "kernels/families/functions.h"
#include "kernels/tiling/promotion.h"
#include "tests/kernels/operators/sampler.h"

namespace aivsim::testing {
namespace {

using D = DType;

const Sampled kOneTensor(
    {"Exp", "Log", "Sqrt", "Rsqrt", "Reciprocal", "Neg", "Abs", "Sin", "Cos", "Relu", "Sigmoid", "Tanh",
     "Silu", "Gelu", "GeluV2"},
    [](Sampler& draw, Call& call) {
      const Real range = draw.any_of<Real>({0.01, 1, 8, 8, 100, 60'000});
      call.values[0] = draw.tensor(draw.type(call.entry().op().types), draw.shape(), {-range, range});
      if (call.values.size() == 3) call["approximate"] = whole(draw.between(0, 1));
    });

const Sampled kSwiGlu({"SwiGlu"}, [](Sampler& draw, Call& call) {
  Dims shape = draw.shape(1);
  const int64_t dim = draw.axis(shape);
  shape[axis_of(dim, shape.size())] *= 2;
  call["x"] = draw.tensor(draw.type(sets::kFloats), shape);
  call["dim"] = whole(dim);
});

/// A type that promotes with `type`.
DType partner_of(Sampler& draw, DType type) {
  return draw.one_in(2) || !contains(kCommonTypes, type) ? type : draw.type(kCommonTypes);
}

const Sampled kComparisons(
    {"EqTensor", "NeTensor", "GtTensor", "GeTensor", "LtTensor", "LeTensor", "EqScalar", "NeScalar",
     "GtScalar", "GeScalar", "LtScalar", "LeScalar"},
    [](Sampler& draw, Call& call) {
      const Dims shape = draw.shape();
      const DType type = draw.type(call.entry().op().types);
      call["self"] = draw.tensor(type, shape, {-3, 3});
      if (call.entry().name.ends_with("Scalar")) {
        call["other"] = draw.number(partner_of(draw, type), {-3, 3});
      } else {
        call["other"] = draw.tensor(partner_of(draw, type), draw.broadcastable(shape), {-3, 3});
      }
    });

const Sampled kWhere({"SWhere"}, [](Sampler& draw, Call& call) {
  const Dims shape = draw.shape();
  const DType type = draw.type(call.entry().op().types);
  call["condition"] = draw.tensor(draw.any_of({D::kBool, D::kU8}), draw.broadcastable(shape), {0, 2});
  call["self"] = draw.tensor(type, draw.broadcastable(shape));
  call["other"] = draw.tensor(partner_of(draw, type), draw.broadcastable(shape));
});

const Sampled kFills({"InplaceFillScalar", "InplaceMaskedFillScalar"}, [](Sampler& draw, Call& call) {
  const Dims shape = draw.shape();
  call["selfRef"] = draw.tensor(draw.type(call.entry().op().types), shape);
  call["value"] = draw.number(draw.type(kCommonTypes));
  if (call.values.size() == 3) call["mask"] = draw.tensor(D::kBool, draw.broadcastable(shape));
});

HostTensor row(DType type, const std::vector<Real>& values) {
  return HostTensor(Array{type, {std::ssize(values)}, values});
}

Number real(Real value) { return {D::kF64, value}; }

TEST(Pointwise, GivesKnownValues) {
  struct Case {
    std::string name;
    std::vector<HostArg> arguments;
    std::vector<Real> expected;
  };
  const Real inf = INFINITY;
  const Real nan = NAN;
  const HostTensor steps = row(D::kF32, {-1, 0, 2, nan});
  const std::vector<Case> cases{
      {"Sub", {row(D::kU8, {5, 200}), row(D::kU8, {3, 1}), whole(2)}, {255, 198}},
      {"Subs", {row(D::kI32, {5}), real(0.5), whole(3)}, {3.5}},
      {"Adds", {row(D::kF16, {2048}), real(0.1), whole(1), row(D::kF32, {0})}, {2048.1}},
      {"Div", {row(D::kI32, {7, 1, 0}), row(D::kI32, {2, 0, 0})}, {3.5, inf, nan}},
      {"Divs", {row(D::kI64, {-7}), whole(2)}, {-3.5}},
      {"Maximum", {steps, row(D::kI8, {1})}, {1, 1, 2, nan}},
      {"Minimum", {steps, row(D::kI8, {1})}, {-1, 0, 1, nan}},
      {"PowTensorScalar", {row(D::kI8, {-3, 6}), whole(3)}, {-27, -40}},
      {"PowTensorScalar", {row(D::kF32, {4, -4, 0}), real(-1.5)}, {0.125, nan, inf}},
      {"Clamp", {steps, real(-0.5), real(1)}, {-0.5, 0, 1, nan}},
      {"Clamp", {row(D::kI32, {-5, 5}), {}, real(0.5)}, {-5, 0.5}},
      {"Clamp", {row(D::kI32, {0, 9}), whole(5), whole(3)}, {5, 5}},
      {"EqScalar", {row(D::kF16, {0.0999755859375, 0.125}), real(0.1)}, {1, 0}},
      {"EqTensor", {row(D::kI64, {0x1p53L, 0x1p53L + 1}), row(D::kI64, {0x1p53L})}, {1, 0}},
      {"NeTensor", {steps, steps}, {0, 0, 0, 1}},
      {"GtTensor", {row(D::kU64, {0x1p63L, 1}), row(D::kU64, {1})}, {1, 0}},
      {"GeScalar", {steps, whole(0)}, {0, 1, 1, 0}},
      {"LtScalar", {row(D::kI32, {1, 2}), real(1.5)}, {1, 0}},
      {"InplaceLeScalar", {steps, whole(0)}, {1, 1, 0, 0}},
      {"SWhere", {row(D::kU8, {0, 7, 0, 0}), row(D::kI64, {9}), steps}, {-1, 9, 2, nan}},
      {"InplaceMaskedFillScalar", {steps, row(D::kBool, {1, 0, 0, 1}), real(-inf)}, {-inf, 0, 2, -inf}},
      {"InplaceFillScalar", {row(D::kI8, {0, 0}), real(-2.75)}, {-2, -2}},
      {"Exp", {row(D::kF32, {1, 89, -inf})}, {2.718281828, inf, 0}},
      {"Log", {steps}, {nan, -inf, 0.693147181, nan}},
      {"Sqrt", {steps}, {nan, 0, 1.414213562, nan}},
      {"Rsqrt", {row(D::kI32, {4, 0})}, {0.5, inf}},
      {"Reciprocal", {steps}, {-1, inf, 0.5, nan}},
      {"Neg", {row(D::kI8, {-128, 3})}, {-128, -3}},
      {"Abs", {steps}, {1, 0, 2, nan}},
      {"Sin", {row(D::kF32, {1e-20, 355, 5e6, inf})}, {1e-20, -3.014435336e-5, nan, nan}},
      {"Cos", {row(D::kF32, {0, 11, 1e6})}, {1, 4.425697988e-3, 0.936752128}},
      {"Relu", {steps}, {0, 0, 2, nan}},
      {"Sigmoid", {row(D::kF32, {-inf, 0, 2, 1000})}, {0, 0.5, 0.880797078, 1}},
      {"Tanh", {row(D::kF32, {1e-20, -1, 1000, -inf})}, {1e-20, -0.761594156, 1, -1}},
      {"Silu", {row(D::kF32, {-1000, 1, inf})}, {0, 0.731058579, inf}},
      {"Gelu", {row(D::kF32, {1, -1e30, 1e30})}, {0.841191991, 0, 1e30}},
      {"GeluV2", {row(D::kF32, {1, -5, -1e30, inf}), whole(0)}, {0.841344746, -1.433257859e-6, 0, inf}},
      {"GeluV2", {row(D::kF32, {1}), whole(1)}, {0.841191991}},
      {"SwiGlu", {row(D::kF32, {1, 0, -2, 5})}, {-1.462117157, 0}},
  };
  for (const Case& known : cases) {
    Call call = call_of(known.name, known.arguments);
    call.add_outputs();
    ASSERT_EQ(refusal_of(call), "") << known.name;
    const std::vector<Real> got = call.outputs()[0]->array().values;
    ASSERT_EQ(got.size(), known.expected.size()) << known.name;
    for (size_t i = 0; i < got.size(); ++i)
      EXPECT_TRUE(admits(near(known.expected[i], 3), got[i]))
          << known.name << " gives " << got[i] << " at " << i;
  }
}

TEST(Pointwise, RefusesWhatTheDeviceDoes) {
  struct Case {
    std::string name;
    std::vector<HostArg> arguments;
    std::string refusal;
    std::string status = "161002";
  };
  const HostTensor floats(D::kF32, {2, 3});
  const HostTensor halves(D::kF16, {2, 3});
  const HostTensor bytes(D::kI8, {2, 3});
  const HostTensor bools(D::kBool, {2, 3});
  const std::vector<Case> cases{
      {"Sub", {bytes, bytes, real(1), bytes}, "alpha is 1, a float"},
      {"InplaceSub", {HostTensor(D::kF32, {3}), floats}, "must be f32[2,3]"},
      {"InplaceDiv", {bytes, bytes}, "is i8, but must be one of f16, bf16, f32"},
      {"PowTensorScalar", {bytes, whole(-1), bytes}, "no negative powers"},
      {"PowTensorScalar", {bytes, whole(128), bytes}, "overflows i8"},
      {"PowTensorScalar", {halves, real(1e5), halves}, "overflows f16"},
      {"PowTensorScalar", {bools, Number{D::kBool, 1}, bools}, "both bool"},
      {"Clamp", {floats, {}, {}, floats}, "both null", "161001"},
      {"Clamp", {bytes, real(0.5), {}, bytes}, "out is i8"},
      {"GtTensor", {HostTensor(D::kU32, {3}), bytes, bools}, "no common type"},
      {"GtScalar", {HostTensor(D::kU64, {2, 3}), real(1), bools}, "no cast between ui64 and a float"},
      {"EqScalar", {floats, {}, bools}, "other is null", "161001"},
      {"SWhere", {floats, floats, floats, floats}, "condition is f32"},
      {"InplaceMaskedFillScalar", {floats, bytes, real(1)}, "mask is i8"},
      {"InplaceMaskedFillScalar", {HostTensor(D::kF32, {3}), bools, real(1)}, "must be f32[2,3]"},
      {"InplaceFillScalar", {floats, {}}, "value is null", "161001"},
      {"Exp", {bytes, floats}, "self is i8"},
      {"InplaceSqrt", {bytes}, "is i8, but must be one of f16, bf16, f32"},
      {"Neg", {bools, bools}, "self is i1"},
      {"Abs", {halves, floats}, "out is f32"},
      {"Relu", {halves, floats}, "out is f32"},
      {"Silu", {halves, floats}, "out is f32"},
      {"Gelu", {bytes, bytes}, "self is i8"},
      {"GeluV2", {floats, whole(2), floats}, "approximate is 2"},
      {"SwiGlu", {floats, whole(2), floats}, "dim is 2"},
      {"SwiGlu", {floats, whole(0), floats}, "must be f32[1,3]"},
      {"SwiGlu", {floats, whole(1), floats}, "even number", "561002"},
  };
  for (const Case& bad : cases) {
    Call call = call_of(bad.name, bad.arguments);
    EXPECT_THAT(refusal_of(call),
                ::testing::AllOf(::testing::StartsWith(bad.status), ::testing::HasSubstr(bad.refusal)))
        << bad.name;
  }
}

TEST(Pointwise, FunctionsHoldTheirBoundsInEveryBinade) {
  Sampler draw(1);
  std::vector<Real> values;
  for (int exponent = -130; exponent < 128; ++exponent) {
    for (int left = exponent > -8 && exponent < 23 ? 600 : 10; left > 0; --left)
      values.push_back(std::ldexp(draw.value(D::kF32, {1, 2, false}), exponent) * draw.any_of({1, -1}));
  }
  for (const char* name : {"Sin", "Cos", "Tanh", "Sigmoid", "Silu", "Gelu", "GeluV2"}) {
    Call call = call_of(name, {row(D::kF32, values)});
    call.add_outputs();
    EXPECT_EQ(problem_with(call), "") << name;
  }
}

TEST(Pointwise, SinAndCosAreRightAtTheirZerosAndNeverPassOne) {
  const Real quarter_turn = std::numbers::pi_v<Real> / 2;
  std::vector<Real> angles;
  // The f32 values that come closest to a multiple lose the most to cancellation.
  for (int64_t k = 1; k * quarter_turn < functions::kLargestAngle; ++k) {
    const Real angle = static_cast<float>(k * quarter_turn);
    if (std::abs(angle - k * quarter_turn) < 2e-4) angles.push_back(angle);
  }
  for (const char* name : {"Sin", "Cos"}) {
    Call call = call_of(name, {row(D::kF32, angles)});
    call.add_outputs();
    EXPECT_EQ(problem_with(call), "") << name;
    const std::vector<Real> got = call.outputs()[0]->array().values;
    EXPECT_EQ(*std::max_element(got.begin(), got.end()), 1) << name;
    EXPECT_EQ(*std::min_element(got.begin(), got.end()), -1) << name;
  }
}

}  // namespace
}  // namespace aivsim::testing
