#include <gtest/gtest.h>

#include "tests/kernels/operators/sampler.h"

namespace aivsim::testing {
namespace {

const Sampled kSoftmax({"Softmax"}, [](Sampler& draw, Call& call) {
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

}  // namespace
}  // namespace aivsim::testing
