#include <cmath>

#include <gmock/gmock.h>

#include "kernels/tiling/promotion.h"
#include "tests/kernels/operators/sampler.h"

namespace aivsim::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using D = DType;

/// Two tensors, or a tensor and a scalar, and alpha if the operator has one.
void two_operands(Sampler& draw, Call& call) {
  const DTypeSet types = call.entry().op().types;
  const Dims shape = draw.shape();
  const DType type = draw.type(types);
  const DType other = draw.one_in(2) ? type : draw.type(types);
  call.values[0] = draw.tensor(type, draw.one_in(4) ? draw.broadcastable(shape) : shape);
  if (std::holds_alternative<const aclScalar*>(call.entry().parameters[1].kind)) {
    call.values[1] = draw.number(other);
  } else {
    call.values[1] = draw.tensor(other, draw.broadcastable(shape));
  }
  if (call.values.size() == 4 && draw.one_in(2))
    call["alpha"] = draw.number(is_float(type) ? D::kF32 : D::kI64, {.special = false});
}

const Sampled kPairs({"Add", "Adds", "Sub", "Subs", "Mul", "Muls", "Div", "Divs", "Maximum", "Minimum"},
                     two_operands);

const Sampled kPower({"PowTensorScalar"}, [](Sampler& draw, Call& call) {
  const DType type = draw.type(call.entry().op().types);
  call["self"] = draw.tensor(type, draw.shape());
  const Real halves = draw.between(-40, 40) / 2.0;
  const Real exponent = draw.any_of<Real>({halves, halves / 3, 0.5, -0.5, 2, INFINITY, NAN});
  call["exponent"] =
      draw.one_in(3) ? whole(draw.between(0, 70)) : Number{D::kF64, as_type(exponent, D::kF64)};
});

const Sampled kClamp({"Clamp"}, [](Sampler& draw, Call& call) {
  call["self"] = draw.tensor(draw.type(call.entry().op().types), draw.shape());
  const int64_t left_out = draw.between(1, 4);
  if (left_out != 1) call["clipValueMin"] = draw.number(draw.type(kCommonTypes), {-8, 2});
  if (left_out != 2) call["clipValueMax"] = draw.number(draw.type(kCommonTypes), {-2, 8});
});

const Sampled kLists({"ForeachAddScalarList", "ForeachSubScalarList", "ForeachMulScalarList",
                      "ForeachDivScalarList", "ForeachMaximumScalarList", "ForeachMinimumScalarList",
                      "ForeachPowScalarList"},
                     [](Sampler& draw, Call& call) {
                       const DType type = draw.type(call.entry().op().types);
                       std::vector<HostTensor> tensors;
                       std::vector<Number> scalars;
                       for (int64_t left = draw.between(1, 3); left > 0; --left) {
                         tensors.push_back(draw.tensor(type, draw.shape()));
                         scalars.push_back(draw.number(is_float(type) ? D::kF32 : D::kI64, {-20, 20}));
                         if (is_float(type) && draw.one_in(2))
                           scalars.back().value = std::round(scalars.back().value) / 2;
                       }
                       call["x"] = tensors;
                       call["scalars"] = scalars;
                     });

Call add_of(const HostTensor& self, const HostTensor& other, const HostTensor& out) {
  Call call(*find_entry("Add"));
  call["self"] = self;
  call["other"] = other;
  call["out"] = out;
  return call;
}

TEST(Add, BroadcastsPromotesAndCasts) {
  Call call = add_of(HostTensor(Array{D::kI8, {2, 1}, {100, -3}}),
                     HostTensor(Array{D::kU8, {3}, {0, 200, 255}}), {D::kF32, {2, 3}});
  call.set_from_text("alpha", "2");
  ASSERT_EQ(refusal_of(call), "");
  EXPECT_EQ(call.outputs()[0]->array().values, (std::vector<Real>{100, 500, 610, -3, 397, 507}));
}

TEST(Add, RefusesWhatTheDeviceDoes) {
  const auto refusal = [](const HostTensor& self, const HostTensor& other, const HostTensor& out) {
    Call call = add_of(self, other, out);
    return refusal_of(call);
  };
  const HostTensor floats(D::kF32, {2, 3});
  const HostTensor integers(D::kI32, {2, 3});
  HostTensor overlapping = floats;
  overlapping.strides = {0, 1};
  const auto invalid = [](const char* text) { return AllOf(StartsWith("161002"), HasSubstr(text)); };
  EXPECT_THAT(refusal(floats, {D::kF32, {2}}, floats), invalid("shapes [2,3] and [2] do not broadcast"));
  EXPECT_THAT(refusal(floats, floats, {D::kF32, {6}}), invalid("out is f32[6], but must be f32[2,3]"));
  EXPECT_THAT(refusal(floats, integers, integers), invalid("out is i32, but must be one of f16, bf16, f32"));
  EXPECT_THAT(refusal({D::kF64, {2, 3}}, floats, floats), invalid("hands f64 to its CPU"));
  EXPECT_THAT(refusal({D::kF32, Dims(9, 1)}, floats, floats), invalid("self has 9 dimensions"));
  EXPECT_THAT(refusal(floats, floats, overlapping), invalid("its elements overlap"));
  Call call = add_of(integers, integers, integers);
  call.set_from_text("alpha", "0.5");
  EXPECT_THAT(refusal_of(call), invalid("alpha is 0.5"));
  for (const char* name : {"self", "other", "alpha", "out"}) {
    Call missing = add_of(floats, floats, floats);
    missing[name] = {};
    EXPECT_THAT(refusal_of(missing), AllOf(StartsWith("161001"), HasSubstr(std::string(name) + " is null")));
  }
}

TEST(Promotion, FollowsPyTorch) {
  const std::vector<std::array<D, 3>> pairs{{D::kI8, D::kU8, D::kI16},   {D::kF16, D::kBF16, D::kF32},
                                            {D::kI64, D::kF16, D::kF16}, {D::kBool, D::kU8, D::kU8},
                                            {D::kU8, D::kI16, D::kI16},  {D::kI32, D::kI64, D::kI64},
                                            {D::kBF16, D::kF32, D::kF32}};
  for (const auto& [a, b, common] : pairs) {
    EXPECT_EQ(promoted(a, b), common);
    EXPECT_EQ(promoted(b, a), common);
  }
  EXPECT_THROW(promoted(D::kU32, D::kI32), Refusal);
  EXPECT_EQ(promoted_by_scalar(D::kF16, D::kF64), D::kF16);
  EXPECT_EQ(promoted_by_scalar(D::kI8, D::kI64), D::kI8);
  EXPECT_EQ(promoted_by_scalar(D::kI64, D::kF16), D::kF32);
  EXPECT_EQ(promoted_by_scalar(D::kBool, D::kI64), D::kI64);
}

}  // namespace
}  // namespace aivsim::testing
