#include <cmath>

#include <gmock/gmock.h>

#include "kernels/tiling/promotion.h"
#include "tests/kernels/operators/sampler.h"

namespace aivsim::testing {
namespace {

using D = DType;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;

constexpr DTypeSet kNumbers = kCommonTypes & ~set_of(D::kBool);

/// Sets self, some of its axes in any order, and whether they are kept. Gives self's type.
D draw_reduction(Sampler& draw, Call& call, DTypeSet types, bool may_be_empty) {
  const D type = draw.type(draw.one_in(2) ? sets::kFloats : types);
  Dims shape = draw.shape();
  const int64_t rank = std::ssize(shape);
  std::vector<Number> axes;
  for (int64_t axis = 0; axis < std::max<int64_t>(rank, 1); ++axis) {
    if (draw.one_in(2)) continue;
    axes.insert(axes.begin() + draw.between(0, std::ssize(axes)), whole(draw.one_in(2) ? axis - rank : axis));
  }
  for (int64_t& extent : shape) extent = may_be_empty ? extent : std::max<int64_t>(extent, 1);
  call["self"] = draw.tensor(type, shape, draw.any_of<Values>({{}, {-100, 100}, {-90, -3}, {3, 90}}));
  call.values[1] = axes;
  call.values[2] = whole(draw.between(0, 1));
  return type;
}

const Sampled kSum({"ReduceSum"}, [](Sampler& draw, Call& call) {
  const D type = draw_reduction(draw, call, kCommonTypes, true);
  call["dtype"] = acl_type(draw.any_of({type, is_float(type) ? type : D::kI64, draw.type(kCommonTypes)}));
});

const Sampled kMean({"Mean"}, [](Sampler& draw, Call& call) {
  const D type = draw_reduction(draw, call, kNumbers, true);
  call["dtype"] = acl_type(draw.one_in(2) ? type : draw.type(cast_targets(type)));
});

const Sampled kExtremes({"Amax", "Amin"},
                        [](Sampler& draw, Call& call) { draw_reduction(draw, call, kCommonTypes, false); });

const Sampled kArgMax({"ArgMax"}, [](Sampler& draw, Call& call) {
  draw_reduction(draw, call, kNumbers, true);
  call["dim"] = whole(draw.axis(std::get<HostTensor>(call["self"]).shape()));
});

Call reduction_of(const char* name, const HostTensor& self, const char* axes, const char* dtype = nullptr) {
  Call call(*find_entry(name));
  call["self"] = self;
  call.set_from_text(call.entry().parameters[1].name, axes);
  if (dtype != nullptr) call.set_from_text("dtype", dtype);
  return call;
}

std::vector<Real> result_of(const char* name, const Array& self, const char* axes,
                            const char* dtype = nullptr) {
  Call call = reduction_of(name, HostTensor(self), axes, dtype);
  call.add_outputs([](const Result& result, size_t /*index*/) {
    return HostTensor(Array{result.type, result.shape, std::vector<Real>(count_of(result.shape), 77)});
  });
  EXPECT_EQ(refusal_of(call), "");
  return call.outputs()[0]->array().values;
}

TEST(Reductions, FollowTheirDefinitions) {
  const Array bytes{D::kI8, {2, 3}, {100, 100, 100, -7, 0, 2}};
  EXPECT_THAT(result_of("ReduceSum", bytes, "1", "i64"), ElementsAre(300, -5));
  EXPECT_THAT(result_of("ReduceSum", bytes, "-1", "i8"), ElementsAre(44, -5));
  EXPECT_THAT(result_of("ReduceSum", bytes, "[]", "f32"), ElementsAre(295));
  EXPECT_THAT(result_of("ReduceSum", {D::kI32, {2, 2}, {1, -1, 0, 0}}, "1", "bool"), ElementsAre(1, 0));
  EXPECT_THAT(result_of("ReduceSum", {D::kF32, {2}, {1.75, 2.75}}, "0", "i32"), ElementsAre(3));
  EXPECT_THAT(result_of("ReduceSum", {D::kF16, {3}, {6e4, 6e4, -6e4}}, "0", "f16"), ElementsAre(6e4));
  EXPECT_THAT(result_of("Mean", bytes, "0", "f32"), ElementsAre(46.5, 50, 51));
  EXPECT_THAT(result_of("Mean", bytes, "1", "i8"), ElementsAre(100, -1));
  EXPECT_THAT(result_of("Amax", bytes, "1"), ElementsAre(100, 2));
  EXPECT_THAT(result_of("Amin", bytes, "1,0"), ElementsAre(-7));
  EXPECT_TRUE(std::isnan(result_of("Amin", {D::kF32, {3}, {1, NAN, -5}}, "0")[0]));
}

TEST(ArgMax, TakesTheFirstNanOrElseTheFirstMaximum) {
  const Real low = -HUGE_VALL;
  const Array rows{D::kF32, {4, 3}, {1, 5, 5, -low, NAN, NAN, low, low, low, -1, -0.0, 0}};
  EXPECT_THAT(result_of("ArgMax", rows, "1"), ElementsAre(1, 1, 0, 1));
  EXPECT_THAT(result_of("ArgMax", {D::kI64, {2}, {0x1p62L, 0x1p62L + 1}}, "0"), ElementsAre(1));
}

TEST(Reductions, TreatAnEmptyAxisAsTheDeviceDoes) {
  const Array empty{D::kF32, {2, 0}, {}};
  EXPECT_THAT(result_of("ReduceSum", empty, "1"), ElementsAre(0, 0));
  EXPECT_TRUE(std::isnan(result_of("Mean", empty, "1")[1]));
  EXPECT_THAT(result_of("Amax", empty, "0"), ElementsAre());
  EXPECT_THAT(result_of("ArgMax", empty, "1"), ElementsAre(77, 77));
}

TEST(Reductions, RefuseWhatTheDeviceDoes) {
  const auto refusal = [](const char* name, const char* axes, const char* dtype = nullptr, D out = D::kF32) {
    Call call = reduction_of(name, {D::kF32, {2, 0, 3}}, axes, dtype);
    call["out"] = HostTensor(out, {0, 3});
    return refusal_of(call);
  };
  EXPECT_EQ(refusal("ReduceSum", "0"), "");
  EXPECT_THAT(refusal("ReduceSum", "0,-3"), ContainsRegex("^161002.*dims names axis 0 twice"));
  EXPECT_THAT(refusal("ReduceSum", "3"), ContainsRegex("^161002.*dims is 3, outside"));
  EXPECT_THAT(refusal("ReduceSum", "null"), ContainsRegex("^161001.*dims is null"));
  EXPECT_THAT(refusal("ReduceSum", "2"), ContainsRegex("^161002.*out is f32"));
  EXPECT_THAT(refusal("ReduceSum", "0", "f16"), ContainsRegex("^161002.*out is f32"));
  EXPECT_THAT(refusal("ReduceSum", "0", "f64"), ContainsRegex("^161002.*dtype is f64"));
  EXPECT_THAT(refusal("Mean", "0", "i32"), ContainsRegex("^161002.*dtype is i32"));
  EXPECT_THAT(refusal("Mean", "0", "f32", D::kI32), ContainsRegex("^161002.*out is i32"));
  EXPECT_THAT(refusal("Amax", "1"), ContainsRegex("^161002.*empty"));
  EXPECT_THAT(refusal("ArgMax", "0"), ContainsRegex("^161002.*out is f32"));
}

TEST(Reductions, TakeAnInputThatRepeatsItsElements) {
  HostTensor self(Array{D::kF32, {5000, 20}, std::vector<Real>(100'000, 0.1F)});
  for (const Dims& strides : {Dims{0, 1}, Dims{1, 0}, Dims{0, 0}}) {
    self.strides = strides;
    for (const char* axes : {"0", "1", "[]"}) {
      Call call = reduction_of("Mean", self, axes);
      call.add_outputs();
      EXPECT_EQ(problem_with(call), "") << axes << " with strides " << strides[0] << "," << strides[1];
    }
  }
}

TEST(Reductions, TakeSeveralLaunchesForLongAxes) {
  struct Case {
    Dims shape;
    const char* axis;
    size_t sum_launches;
  };
  // Whole parts; a rest; columns abreast, with a rest; columns too narrow for a register.
  for (const Case& of :
       {Case{{65'536}, "0", 2}, {{2, 40'009}, "1", 3}, {{1009, 70}, "0", 3}, {{16'384, 4}, "0", 2}}) {
    for (const char* name : {"ReduceSum", "Mean", "ArgMax"}) {
      Sampler draw(of.shape[0]);
      Array self = draw.tensor(D::kF16, of.shape, {.special = false}).array();
      Call call = reduction_of(name, HostTensor(self), of.axis);
      call.add_outputs();
      EXPECT_EQ(problem_with(call), "") << name << " of " << text_of(D::kF16, of.shape);
      if (call.entry().name != "ReduceSum") continue;
      std::vector<Program> programs;
      call.run(&programs);
      EXPECT_EQ(programs.size(), of.sum_launches) << text_of(D::kF16, of.shape);
    }
  }
}

}  // namespace
}  // namespace aivsim::testing
