#include <cmath>

#include <gmock/gmock.h>

#include "tests/kernels/operators/sampler.h"

namespace aivsim::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::DoubleNear;
using ::testing::Pointwise;

Dims last_extents(Sampler& draw, const Dims& shape) {
  return {shape.end() - (draw.one_in(2) ? 1 : draw.between(1, std::ssize(shape))), shape.end()};
}

const Sampled kRmsNorm({"RmsNorm"}, [](Sampler& draw, Call& call) {
  Dims shape;
  Dims row{0};
  while (count_of(row) == 0) row = last_extents(draw, shape = draw.shape(1));
  const DType type = draw.type(sets::kFloats);
  call["x"] = draw.tensor(type, shape);
  call["gamma"] = draw.tensor(draw.one_in(3) ? DType::kF32 : type, row);
  call["epsilon"] = Number{DType::kF64, draw.any_of({1e-6, 1e-12, 0.5})};
});

const Sampled kAddRmsNorm({"AddRmsNorm"}, [](Sampler& draw, Call& call) {
  const Dims shape = draw.shape(1);
  const DType type = draw.type(sets::kFloats);
  call["x1"] = draw.tensor(type, shape);
  call["x2"] = draw.tensor(type, shape);
  call["gamma"] = draw.tensor(type, last_extents(draw, shape));
});

const Sampled kLayerNorm({"LayerNorm"}, [](Sampler& draw, Call& call) {
  const Dims shape = draw.shape(1);
  const Dims row = last_extents(draw, shape);
  const DType type = draw.type(sets::kFloats);
  const DType weights = draw.one_in(3) ? DType::kF32 : type;
  call["input"] = draw.tensor(type, shape, draw.one_in(4) ? Values{90, 100} : Values{});
  std::vector<Number> extents;
  for (const int64_t extent : row) extents.push_back(whole(extent));
  call["normalizedShape"] = extents;
  if (!draw.one_in(3)) call["weightOptional"] = draw.tensor(weights, row);
  if (!draw.one_in(3)) call["biasOptional"] = draw.tensor(weights, row);
});

HostTensor floats(const Dims& shape, const std::vector<Real>& values) {
  return HostTensor(Array{DType::kF32, shape, values});
}

void expect_output(Call& call, size_t index, const std::vector<double>& wanted) {
  const std::vector<Real> got = call.outputs()[index]->array().values;
  EXPECT_THAT(std::vector<double>(got.begin(), got.end()), Pointwise(DoubleNear(1e-6), wanted));
}

TEST(RmsNorm, DividesByTheRootMeanSquare) {
  Call call(*find_entry("RmsNorm"));
  call["x"] = floats({2, 2}, {1, 7, 0, 0});
  call["gamma"] = floats({2}, {10, -1});
  call.set_from_text("epsilon", "0.25");
  call.add_outputs();
  ASSERT_EQ(refusal_of(call), "");
  const double rstd = 1 / std::sqrt(25.25);
  expect_output(call, 0, {10 * rstd, -7 * rstd, 0, 0});
  expect_output(call, 1, {rstd, 2});
  call["gamma"] = HostTensor(DType::kF32, {3});
  EXPECT_THAT(refusal_of(call), ContainsRegex("^561002.*gamma gives the extents"));
  call["gamma"] = HostTensor(DType::kF16, {2});
  EXPECT_THAT(refusal_of(call), ContainsRegex("^161002.*gamma is f16"));
}

TEST(AddRmsNorm, LeavesOutRstdAndThenTheSum) {
  Call call(*find_entry("AddRmsNorm"));
  call["x1"] = floats({2, 2}, {1, 3, 5, 1});
  call["x2"] = floats({2, 2}, {0, 4, -3, 1});
  call["gamma"] = floats({1, 2}, {10, -1});
  call.set_from_text("epsilon", "0");
  call["yOut"] = HostTensor(DType::kF32, {2, 2});
  ASSERT_EQ(refusal_of(call), "");
  expect_output(call, 0, {2, -1.4, 10, -1});
  call["rstdOut"] = HostTensor(DType::kF32, {2, 1});
  EXPECT_THAT(refusal_of(call), ContainsRegex("^161001.*xOut is null"));
  call["rstdOut"] = {};
  call["xOut"] = HostTensor(DType::kF32, {2, 2});
  ASSERT_EQ(refusal_of(call), "");
  expect_output(call, 2, {1, 7, 2, 2});
  call.set_from_text("epsilon", "-1");
  EXPECT_THAT(refusal_of(call), ContainsRegex("^161002.*epsilon"));
  call["x2"] = HostTensor(DType::kF32, {2});
  EXPECT_THAT(refusal_of(call), ContainsRegex("^161002.*x2 is f32"));
}

TEST(LayerNorm, KeepsASmallVarianceBesideALargeMean) {
  Call call(*find_entry("LayerNorm"));
  call["input"] = floats({4}, {999'998, 1'000'002, 1'000'002, 999'998});
  call.set_from_text("normalizedShape", "4");
  call.set_from_text("eps", "0");
  call["out"] = HostTensor(DType::kF32, {4});
  call["rstdOutOptional"] = HostTensor(DType::kF32, {1});
  ASSERT_EQ(refusal_of(call), "");
  expect_output(call, 0, {-1, 1, 1, -1});
  expect_output(call, 2, {0.5});
  std::swap(call["meanOutOptional"], call["rstdOutOptional"]);
  ASSERT_EQ(refusal_of(call), "");
  expect_output(call, 1, {1e6});
  call["biasOptional"] = HostTensor(DType::kF32, {1, 4});
  EXPECT_THAT(refusal_of(call), ContainsRegex("^161002.*biasOptional is"));
  for (const char* extents : {"[]", "3", "1,4"}) {
    call.set_from_text("normalizedShape", extents);
    EXPECT_THAT(refusal_of(call), ContainsRegex("^161002.*normalizedShape"));
  }
}

}  // namespace
}  // namespace aivsim::testing
