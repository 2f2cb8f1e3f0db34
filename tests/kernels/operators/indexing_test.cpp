// The operators that move elements about: rotary embedding, Cat, the gathers, Cumsum and the compactions.
#include <gmock/gmock.h>

#include "kernels/tiling/promotion.h"
#include "tests/kernels/operators/sampler.h"

namespace aivsim::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using D = DType;

DType drawn_type(Sampler& draw, const Call& call) { return draw.type(call.entry().op().types); }

HostTensor indices_below(Sampler& draw, int64_t extent, const Dims& shape, int64_t lowest = 0) {
  return draw.tensor(draw.any_of({D::kI32, D::kI64}), shape,
                     {static_cast<Real>(lowest), static_cast<Real>(extent - 1), false});
}

const Sampled kRotary({"RotaryPositionEmbedding"}, [](Sampler& draw, Call& call) {
  const int64_t mode = draw.between(0, 3);
  const int64_t row = draw.any_of<int64_t>({1, 3, 16, 32, 64, 64, 65, 150, 256}) * (mode == 2 ? 4 : 2);
  const Dims shape{draw.between(draw.one_in(8) ? 0 : 1, 3), draw.between(1, row > 200 ? 3 : 17),
                   draw.between(1, 6), row};
  Dims shared = shape;
  for (size_t i = 0; i < 3; ++i) shared[i] = draw.one_in(2) ? 1 : shape[i];
  if (shared[1] != 1 && shared[2] != 1) shared[0] = shape[0];
  const DType type = drawn_type(draw, call);
  call["x"] = draw.tensor(type, shape);
  call["cos"] = draw.tensor(type, shared, {-1, 1});
  call["sin"] = draw.tensor(type, shared, {-1, 1});
  call["mode"] = whole(mode);
});

const Sampled kCat({"Cat"}, [](Sampler& draw, Call& call) {
  Dims shape = draw.shape(1);
  const int64_t dim = draw.axis(shape);
  int64_t& extent = shape[axis_of(dim, shape.size())];
  const int64_t most = extent;
  const DType type = drawn_type(draw, call);
  const bool mixed = contains(kCommonTypes, type) && draw.one_in(3);
  std::vector<HostTensor> tensors;
  for (int64_t left = draw.between(1, 4); left > 0; --left) {
    extent = draw.between(0, most);
    tensors.push_back(draw.tensor(mixed ? draw.type(kCommonTypes) : type, draw.one_in(12) ? Dims{0} : shape));
  }
  tensors.push_back(draw.tensor(type, shape));
  call["tensors"] = tensors;
  call["dim"] = whole(dim);
});

const Sampled kLookups({"Embedding", "GatherV2", "IndexSelect"}, [](Sampler& draw, Call& call) {
  const std::string& name = call.entry().name;
  const bool rows = name == "Embedding";
  const Dims shape = rows ? draw.shape(2, 2) : draw.shape(0, 7);
  const int64_t dim = rows ? 0 : draw.axis(shape);
  const int64_t extent = shape.empty() ? 1 : shape[axis_of(dim, shape.size())];
  const int64_t most = extent == 0 ? 0 : std::min<int64_t>(20'000 * extent / (count_of(shape) + 1) + 2, 3000);
  Dims picked{shape.empty() ? 1 : draw.between(0, draw.one_in(3) ? std::min<int64_t>(most, 5) : most)};
  if (name != "IndexSelect" && draw.one_in(3)) picked = {2, picked[0] / 2};
  if (extent != 0 && draw.one_in(10)) picked = {};
  call[rows ? "weight" : "self"] = draw.tensor(drawn_type(draw, call), shape);
  call[rows ? "indices" : "index"] = indices_below(draw, extent, picked, name == "GatherV2" ? -extent : 0);
  if (!rows) call["dim"] = whole(dim);
});

const Sampled kCumsum({"Cumsum"}, [](Sampler& draw, Call& call) {
  const Dims shape = draw.shape();
  const DType to = draw.type(kCommonTypes & ~set_of(D::kBool));
  call["self"] = draw.tensor(draw.one_in(3) ? drawn_type(draw, call) : to, shape);
  call["dim"] = whole(draw.axis(shape));
  call["dtype"] = acl_type(to);
});

const Sampled kMaskedSelect({"MaskedSelect"}, [](Sampler& draw, Call& call) {
  const Dims shape = draw.shape();
  const DType type = drawn_type(draw, call);
  const bool stretch_self = draw.one_in(4);
  call["self"] = draw.tensor(type, stretch_self ? draw.broadcastable(shape) : shape);
  call["mask"] =
      draw.tensor(draw.any_of({D::kBool, D::kU8}), stretch_self ? shape : draw.broadcastable(shape),
                  {0, draw.one_in(4) ? 0.0L : 1.0L, false});
  call["out"] = HostTensor(type, {count_of(shape)});
});

const Sampled kNonzero({"Nonzero"}, [](Sampler& draw, Call& call) {
  call["self"] = draw.tensor(drawn_type(draw, call), draw.shape(), {0, draw.any_of<Real>({0, 0, 1, 8})});
});

HostTensor holding(DType type, const Dims& shape, const std::vector<Real>& values) {
  return HostTensor(Array{type, shape, values});
}

void expect_result(Call call, const Dims& shape, const std::vector<Real>& values) {
  call.add_outputs();
  ASSERT_EQ(refusal_of(call), "");
  EXPECT_EQ(call.outputs()[0]->shape(), shape) << call.entry().name;
  EXPECT_EQ(call.outputs()[0]->array().values, values) << call.entry().name;
}

TEST(Indexing, RotatesInEachMode) {
  const Dims shape{1, 1, 1, 8};
  const std::vector<std::vector<Real>> by_mode{{5, 14, 23, 32, 51, 62, 73, 84},
                                               {8, 21, 26, 43, 44, 65, 62, 87},
                                               {7, 16, 31, 42, 43, 52, 75, 86},
                                               {8, 26, 44, 62, 21, 43, 65, 87}};
  for (int64_t mode = 0; mode < 4; ++mode) {
    expect_result(
        call_of("RotaryPositionEmbedding", {holding(D::kF16, shape, {1, 2, 3, 4, 5, 6, 7, 8}),
                                            holding(D::kF16, shape, std::vector<Real>(8, 10)),
                                            holding(D::kF16, shape, std::vector<Real>(8, 1)), whole(mode)}),
        shape, by_mode[mode]);
  }
}

TEST(Indexing, GivesKnownValues) {
  const HostTensor matrix = holding(D::kF32, {2, 3}, {1, 0, 3, -0.0, 5, 6});
  const std::vector<HostTensor> parts{matrix, holding(D::kI8, {2, 1}, {7, 8})};
  expect_result(call_of("Cat", {parts, whole(-1)}), {2, 4}, {1, 0, 3, 7, 0, 5, 6, 8});
  expect_result(call_of("Embedding", {matrix, holding(D::kI64, {2, 1}, {1, 0})}), {2, 1, 3},
                {0, 5, 6, 1, 0, 3});
  expect_result(call_of("GatherV2", {matrix, whole(1), holding(D::kI32, {1, 2}, {-1, 0})}), {2, 1, 2},
                {3, 1, 6, 0});
  expect_result(call_of("IndexSelect", {matrix, whole(1), holding(D::kI32, {}, {1})}), {2, 1}, {0, 5});
  expect_result(call_of("Cumsum", {matrix, whole(0)}), {2, 3}, {1, 0, 3, 1, 5, 9});
  expect_result(call_of("Cumsum", {holding(D::kI8, {3}, {100, 100, 1}), whole(0), acl_type(D::kI8)}), {3},
                {100, -56, -55});
  expect_result(call_of("MaskedSelect", {matrix, holding(D::kBool, {3}, {0, 0, 1})}), {2}, {3, 6});
  expect_result(call_of("Nonzero", {matrix}), {4, 2}, {0, 0, 0, 2, 1, 1, 1, 2});
}

TEST(Indexing, KeepsOrderAcrossTilesAndCores) {
  Sampler draw(7);
  const auto drawn = [&](DType type, const Dims& shape) { return draw.tensor(type, shape, {0, 2, false}); };
  const std::vector<Call> calls{
      call_of("Cumsum", {drawn(D::kI32, {150'001}), whole(0), acl_type(D::kI64)}),
      call_of("Cumsum", {drawn(D::kF16, {2, 70'001}), whole(1)}),
      call_of("Cumsum", {drawn(D::kI16, {2500, 21}), whole(0), acl_type(D::kI32)}),
      call_of("MaskedSelect", {drawn(D::kF32, {150'001}), drawn(D::kBool, {150'001})}),
      call_of("Nonzero", {drawn(D::kI8, {301, 7, 31})}),
      call_of("Embedding", {drawn(D::kF32, {2, 70'001}), indices_below(draw, 2, {3})}),
      call_of("Cat", {std::vector<HostTensor>(40, holding(D::kI16, {2, 2}, {1, 2, 3, 4})), whole(1)})};
  for (const Call& given : calls) {
    for (const std::vector<std::string>& chip :
         {std::vector<std::string>{}, {"ub.bytes=32768", "chip.cores=3"}}) {
      Call call = given;
      call.add_outputs();
      EXPECT_EQ(problem_with(call, chip), "") << call.entry().name;
    }
  }
}

TEST(Indexing, AnIndexOutOfRangeFaultsAndIsNamed) {
  const auto expect_fault = [](const char* name, DType type, int64_t bad, const std::string& range) {
    // Short rows are gathered in UB, and long ones copied.
    for (const int64_t row : {2, 300}) {
      Call call = call_of(name, {HostTensor(D::kF32, {2, 4, row}), whole(1),
                                 holding(type, {3}, {0, static_cast<Real>(bad), 3})});
      call.add_outputs();
      EXPECT_THAT(problem_with(call),
                  AllOf(HasSubstr("index holds " + std::to_string(bad) + ", which is outside " + range),
                        HasSubstr("trap")));
    }
  };
  constexpr int64_t kWord = int64_t{1} << 32U;
  for (const int64_t bad : {4, -1}) expect_fault("IndexSelect", D::kI32, bad, "0 to 3");
  for (const int64_t bad : {int64_t{-1}, kWord + 1}) expect_fault("IndexSelect", D::kI64, bad, "0 to 3");
  for (const int64_t bad : {4, -5}) expect_fault("GatherV2", D::kI32, bad, "-4 to 3");
  for (const int64_t bad : {int64_t{-5}, kWord - 1, 1 - kWord})
    expect_fault("GatherV2", D::kI64, bad, "-4 to 3");
}

TEST(Indexing, RefusesWhatTheDeviceDoes) {
  const auto expect_refusal = [](const char* name, const std::vector<HostArg>& args, const char* status,
                                 const char* text) {
    Call call = call_of(name, args);
    EXPECT_THAT(refusal_of(call), AllOf(StartsWith(status), HasSubstr(text))) << name;
  };
  const auto floats = [](const Dims& shape) { return HostTensor(D::kF32, shape); };
  const HostTensor x = floats({2, 3, 4, 6});
  const HostTensor matrix = floats({2, 3});
  const HostTensor index(D::kI32, {2});
  const char* rotary = "RotaryPositionEmbedding";
  expect_refusal(rotary, {x, x, x, whole(4), x}, "561002", "mode is 4");
  expect_refusal(rotary, {x, x, x, whole(2), x}, "561002", "a multiple of 4");
  expect_refusal(rotary, {x, matrix, matrix, whole(0), x}, "561002", "4 dimensions");
  expect_refusal(rotary, {x, floats({2, 2, 1, 6}), floats({2, 2, 1, 6}), whole(0), x}, "561002",
                 "must broadcast");
  expect_refusal(rotary, {x, x, HostTensor(D::kF16, x.shape()), whole(0), x}, "161002", "must be f32");
  expect_refusal(rotary, {x, x, {}, whole(0), x}, "161001", "sin is null");
  expect_refusal("Cat", {std::vector{matrix, floats({3, 2})}, whole(0), matrix}, "161002",
                 "tensors[1] is f32[3,2]");
  expect_refusal("Cat", {std::vector{matrix}, whole(2), matrix}, "161002", "dim is 2");
  expect_refusal("Cat", {std::vector{matrix}, whole(0), HostTensor(D::kI32, {2, 3})}, "161002", "out is i32");
  expect_refusal("Embedding", {x, index, matrix}, "161002", "weight has 4 dimensions");
  expect_refusal("Embedding", {floats({0, 3}), index, matrix}, "161002", "no index is in range");
  expect_refusal("GatherV2", {matrix, whole(0), floats({2}), matrix}, "161002", "must be i32 or i64");
  expect_refusal("GatherV2", {matrix, whole(1), index, matrix}, "161002", "must be f32[2,2]");
  expect_refusal("IndexSelect", {matrix, whole(0), HostTensor(D::kI32, {1, 2}), matrix}, "161002",
                 "index has 2");
  expect_refusal("Cumsum", {matrix, whole(0), acl_type(D::kF16), matrix}, "161002", "out is f32");
  expect_refusal("Cumsum", {matrix, whole(-3), acl_type(D::kF32), matrix}, "161002", "dim is -3");
  expect_refusal("MaskedSelect", {matrix, matrix, floats({6})}, "161002", "must be bool or ui8");
  expect_refusal("MaskedSelect", {matrix, HostTensor(D::kBool, {3}), floats({5})}, "161002",
                 "must be f32[6]");
  expect_refusal("Nonzero", {matrix, HostTensor(D::kI64, {5, 2})}, "161002", "must be i64[6,2]");
}

}  // namespace
}  // namespace aivsim::testing
