#include <cmath>

#include <gmock/gmock.h>

#include "tests/kernels/operators/sampler.h"

namespace aivsim::testing {
namespace {

using D = DType;

std::pair<DType, DType> castable_pair(Sampler& draw, DTypeSet types) {
  const DType from = draw.type(types);
  const DType to = draw.type(from == DType::kU64 ? sets::kInts : types);
  return {from, to == DType::kU64 && is_float(from) ? from : to};
}

const Sampled kCast({"Cast"}, [](Sampler& draw, Call& call) {
  const auto [from, to] = castable_pair(draw, find_entry("InplaceCopy")->op().types);
  call["self"] = draw.tensor(from, draw.shape(), {-300, 300});
  call["dtype"] = acl_type(to);
});

const Sampled kCopy({"InplaceCopy"}, [](Sampler& draw, Call& call) {
  const auto [from, to] = castable_pair(draw, call.entry().op().types);
  const Dims shape = draw.shape();
  call["selfRef"] = draw.tensor(draw.one_in(2) ? from : to, shape);
  call["src"] = draw.tensor(from, draw.broadcastable(shape), {-300, 300});
});

Call cast_of(const HostTensor& self, DType to) {
  Call call(*find_entry("Cast"));
  call["self"] = self;
  call["dtype"] = acl_type(to);
  call["out"] = HostTensor(to, self.shape());
  return call;
}

TEST(Cast, RoundsDoublesOnceAtEveryExponent) {
  Array doubles{DType::kF64, {}, {0, NAN, INFINITY, -INFINITY, 1e-310, -1e300}};
  for (int exponent = -152; exponent <= 128; ++exponent) {
    for (const Real fraction :
         {0.0L, 0x1p-24L, 0x1p-24L + 0x1p-52L, 0x3p-24L, 0x1p-1L, 1 - 0x1p-24L, 1 - 0x1p-24L - 0x1p-52L})
      doubles.values.push_back(std::ldexp(exponent % 3 == 0 ? -1 - fraction : 1 + fraction, exponent));
  }
  doubles.shape = {std::ssize(doubles.values)};
  for (const DType to : {DType::kF32, DType::kBF16, DType::kI32, DType::kI64}) {
    Call call = cast_of(HostTensor(doubles), to);
    EXPECT_EQ(problem_with(call), "") << name_of(to);
  }
  Call refused = cast_of(HostTensor(doubles), DType::kI8);
  EXPECT_THAT(refusal_of(refused), ::testing::StartsWith("161002"));
}

TEST(Cast, PacksFourBitValuesTwoToAByte) {
  Call known =
      cast_of(HostTensor(Array{DType::kF32, {6}, {0.5, -6, 2.5, 2.5001, 100, -0.3}}), DType::kF4E2M1);
  ASSERT_EQ(refusal_of(known), "");
  EXPECT_EQ(known.outputs()[0]->dense.bytes, (std::vector<uint8_t>{0xf1, 0x54, 0x97}));
  Sampler draw(3);
  for (const auto& [from, to] : {std::pair{D::kI32, D::kI4},
                                 {D::kF16, D::kF4E1M2},
                                 {D::kF32, D::kF4E2M1},
                                 {D::kF8E4M3, D::kF4E2M1},
                                 {D::kF4E2M1, D::kF16},
                                 {D::kF4E1M2, D::kHF8}}) {
    Call call = cast_of(draw.tensor(from, {7, 1234}), to);
    EXPECT_EQ(problem_with(call), "") << name_of(from) << " to " << name_of(to);
  }
  Call odd = cast_of({D::kI32, {2, 3}}, D::kI4);
  EXPECT_THAT(refusal_of(odd), ::testing::StartsWith("561002"));
}

}  // namespace
}  // namespace aivsim::testing
