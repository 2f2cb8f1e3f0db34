// The comparison that `--verify` and the property test rest on.
#include <cmath>

#include <gmock/gmock.h>

#include "tests/kernels/operators/sampler.h"

namespace aivsim::testing {
namespace {

TEST(Verify, NamesTheFirstElementThatIsOffByOneUlp) {
  Call call(*find_entry("Muls"));
  call["self"] = HostTensor(Array{DType::kF32, {2, 2}, {1, NAN, 3, 4}});
  call["other"] = whole(2);
  const auto mismatch = [&](const std::vector<Real>& values) {
    call["out"] = HostTensor(Array{DType::kF32, {2, 2}, values});
    return call.mismatch(call.expected());
  };
  EXPECT_EQ(mismatch({2, NAN, 6, 8}), "");
  EXPECT_THAT(mismatch({2, NAN, std::nextafter(6.0F, 7.0F), 0}),
              ::testing::HasSubstr("at [1,0], but the reference gives 6"));
  EXPECT_THAT(mismatch({2, 0, 6, 8}), ::testing::HasSubstr("at [0,1]"));
  EXPECT_THAT(mismatch({NAN, NAN, 6, 8}), ::testing::HasSubstr("at [0,0]"));
}

TEST(Verify, NoticesAWriteBetweenTheElementsOfAView) {
  HostTensor tensor(DType::kU8, {2});
  tensor.strides = {2};
  std::vector<uint8_t> storage = tensor.to_storage();
  storage[2] = 7;
  EXPECT_TRUE(tensor.from_storage(storage));
  EXPECT_EQ(tensor.array().values, (std::vector<Real>{0, 7}));
  storage[1] = 7;
  EXPECT_FALSE(tensor.from_storage(storage));
}

}  // namespace
}  // namespace aivsim::testing
