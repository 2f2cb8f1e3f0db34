#include <cmath>

#include <gmock/gmock.h>

#include "tests/kernels/operators/sampler.h"

namespace aivsim::testing {
namespace {

const Sampled kSoftmax({"Softmax", "LogSoftmax"}, [](Sampler& draw, Call& call) {
  const Dims shape = draw.shape();
  call["self"] = draw.tensor(draw.type(sets::kFloats), shape);
  call["dim"] = whole(draw.axis(shape));
});

TEST(Softmax, TakesRowsLongerThanUb) {
  Sampler draw(1);
  Call call(*find_entry("Softmax"));
  call["self"] = draw.tensor(DType::kF32, {2, 150'000}, {.special = false});
  call.add_outputs();
  EXPECT_EQ(problem_with(call), "");
}

TEST(Softmax, TakesLongRowsThatArePartlyOrWhollyMasked) {
  Sampler draw(2);
  Array logits = draw.tensor(DType::kF32, {2, 7001}, {.special = false}).array();
  std::fill_n(logits.values.begin(), 3000, -HUGE_VALL);
  std::fill(logits.values.begin() + 5000, logits.values.end(), -HUGE_VALL);
  for (const char* name : {"Softmax", "LogSoftmax"}) {
    // With eight cores the rows are cut into parts, and with one they are read twice.
    for (const char* cores : {"chip.cores=1", "chip.cores=8"}) {
      Call call(*find_entry(name));
      call["self"] = HostTensor(logits);
      call.add_outputs();
      EXPECT_EQ(problem_with(call, {"ub.bytes=32768", cores}), "") << name << " " << cores;
    }
  }
}

TEST(LogSoftmax, KeepsTheLogarithmBesideAHugeMaximum) {
  Call call(*find_entry("LogSoftmax"));
  call["self"] = HostTensor(Array{DType::kF32, {2, 2}, {1e30, 1e30, 0, -200}});
  call.add_outputs();
  ASSERT_EQ(refusal_of(call), "");
  const std::vector<Real> out = call.outputs()[0]->array().values;
  EXPECT_NEAR(out[0], -std::log(2.0), 1e-7);
  EXPECT_EQ(out[2], 0);
  EXPECT_EQ(out[3], -200);
  call["dim"] = whole(2);
  EXPECT_THAT(refusal_of(call), ::testing::StartsWith("161002"));
}

}  // namespace
}  // namespace aivsim::testing
