#include <cmath>

#include <gmock/gmock.h>

#include "tests/kernels/operators/sampler.h"

namespace aivsim::testing {
namespace {

using D = DType;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

DType packed_type(Sampler& draw) {
  return draw.any_of({D::kI8, D::kI8, D::kI4, D::kI32, D::kHF8, D::kF8E5M2, D::kF8E4M3});
}

Dims shape_for(Sampler& draw, DType packed, int64_t least_rank) {
  Dims shape = draw.shape(least_rank);
  const int64_t group = packed == D::kI32 ? 8 : 8 / bits_of(packed);
  shape.back() = (shape.back() + group - 1) / group * group;
  return shape;
}

void draw_scaled(Sampler& draw, Call& call, const Dims& shape, int64_t axis, DType offsets) {
  const DType type = draw.type(sets::kFloats);
  const Dims vector{draw.one_in(3) ? 1 : shape[axis_of(axis, shape.size())]};
  call.values[0] = draw.tensor(type, shape, {-40, 40});
  call.values[1] = draw.tensor(type, vector, {-4, 4});
  if (!draw.one_in(3)) call.values[2] = draw.tensor(offsets, vector);
  call["axis"] = whole(axis);
}

const Sampled kQuantize({"Quantize"}, [](Sampler& draw, Call& call) {
  const Dims shape = draw.shape(1);
  draw_scaled(draw, call, shape, draw.axis(shape), draw.any_of({D::kI32, D::kI8, D::kU8, D::kF32, D::kBF16}));
  call["dtype"] = acl_type(draw.any_of({D::kI8, D::kU8, D::kI32, D::kHF8, D::kF8E5M2, D::kF8E4M3}));
});

const Sampled kAscendQuant({"AscendQuantV3"}, [](Sampler& draw, Call& call) {
  const DType type = packed_type(draw);
  const Dims shape = shape_for(draw, type, 1);
  draw_scaled(draw, call, shape, shape.size() > 1 ? draw.between(-2, -1) : 0, draw.type(sets::kFloats));
  call["dstType"] = acl_type(type);
  call["sqrtMode"] = whole(draw.between(0, 1));
  if (!is_float(type)) call["roundMode"] = draw.any_of({"round", "ceil", "floor", "trunc"});
  if (type == D::kHF8 && draw.one_in(2)) call["roundMode"] = "hybrid";
});

const Sampled kDynamicQuant({"DynamicQuant"}, [](Sampler& draw, Call& call) {
  const DType packed = packed_type(draw);
  const DType type = draw.type(call.entry().op().types);
  Dims shape = shape_for(draw, packed, 2);
  call["x"] = draw.tensor(type, shape);
  if (draw.one_in(2)) call["smoothScalesOptional"] = draw.tensor(type, {shape.back()});
  shape.back() /= packed == D::kI32 ? 8 : 1;
  HostTensor y(packed, shape);
  draw.lay_out(y);
  call["yOut"] = y;
});

TEST(DynamicQuant, FillsTheRangeOfEachRow) {
  Call call(*find_entry("DynamicQuant"));
  call["x"] = HostTensor(Array{D::kF16, {2, 4}, {254, -127.5, 3, 0, 0, 0, 0, 0}});
  call.add_outputs();
  ASSERT_EQ(refusal_of(call), "");
  EXPECT_EQ(call.outputs()[0]->array().values, (std::vector<Real>{127, -64, 2, 0, 0, 0, 0, 0}));
  EXPECT_EQ(call.outputs()[1]->array().values, (std::vector<Real>{2, 0}));
}

TEST(AscendQuant, PacksSaturatesAndChecksItsAttributes) {
  const auto with = [](const char* parameter, const char* text) {
    Call call(*find_entry("AscendQuantV3"));
    call["x"] = HostTensor(Array{D::kF32, {1, 1, 8}, {0.25, 0.75, 1.5, -0.5, 100, -100, NAN, 3}});
    call["scale"] = HostTensor(Array{D::kF32, {1}, {2}});
    call["y"] = HostTensor(D::kI32, {1, 1, 1});
    call["dstType"] = acl_type(D::kI32);
    call.set_from_text(parameter, text);
    return call;
  };
  Call call = with("roundMode", "round");
  ASSERT_EQ(refusal_of(call), "");
  EXPECT_EQ(call.outputs()[0]->array().values, std::vector<Real>{0x6087f320});
  for (const auto& [parameter, text] : {std::pair{"roundMode", "hybrid"}, {"dstType", "1"}, {"axis", "0"}}) {
    Call wrong = with(parameter, text);
    EXPECT_THAT(refusal_of(wrong), AllOf(StartsWith("161002"), HasSubstr(parameter)));
  }
}

}  // namespace
}  // namespace aivsim::testing
