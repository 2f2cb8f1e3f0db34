// The kernel builder: the Programs that it makes, what they compute, and what it refuses.
#include "isa/builder/builder.h"

#include <gmock/gmock.h>

#include "isa/text/printer.h"
#include "isa/text/reader.h"
#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using D = DType;
using pl::MaskReg;
using pl::Reg;
using pl::Scalar;

TEST(Builder, MakesTheSameProgramAsTheReader) {
  pl::Kernel kernel("twice");
  const Scalar n = kernel.index("n");
  const pl::Tile tile = pl::make_tile({1, 256, D::kF32}, 1024);
  pl::vector_function([&] {
    const MaskReg all = vf::create_mask(vf::MaskPattern::kAll, D::kF32);
    for (const Scalar i : pl::range(n)) {
      const Scalar at = i * 64;
      vf::store_align(tile, at, vf::muls(vf::load_align(tile, at), 2, all), all);
    }
  });
  const char* text = R"(func.func @twice(%n: index) attributes {pto.kernel} {
    %address = arith.constant 1024 : i64
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    %two = arith.constant 2.0 : f32
    %ub = pto.castptr %address : i64 -> !pto.ptr<f32, ub>
    pto.vecscope {
      %all = pto.pset_b32 "PAT_ALL" : !pto.mask<b32>
      scf.for %i = %c0 to %n step %c1 {
        %at = arith.muli %i, %c64 : index
        %x = pto.vlds %ub[%at] -> !pto.vreg<64xf32>
        %y = pto.vmuls %x, %two, %all
        pto.vsts %y, %ub[%at], %all {dist = "NORM_B32"}
      }
    }
    return
  })";
  EXPECT_EQ(print_program(kernel.finish()), print_program(read_program(text, kTestFile)));
}

/// Runs a kernel of one GM pointer to `count` i32, through its printed text, and gives what it leaves there.
std::vector<int32_t> run_built(size_t count, const std::function<void(const pl::Ptr&)>& body,
                               uint64_t blocks = 1) {
  pl::Kernel kernel("built");
  body(kernel.pointer("data", D::kI32));
  const Outcome outcome = run_text(print_program(kernel.finish()),
                                   {.buffers = {bytes_from(counting(count))}, .options = {.blocks = blocks}});
  EXPECT_EQ(outcome.diagnostics(), "");
  return values_from<int32_t>(outcome.buffers[0]);
}

TEST(Builder, VariablesAreCarriedThroughLoopsAndBranches) {
  const auto got = run_built(4, [](const pl::Ptr& data) {
    Scalar a = pl::scalar(0);
    Scalar b = pl::scalar(1);
    const Scalar first_b = b;
    Scalar odd = pl::scalar(0);
    Scalar even = pl::scalar(0);
    for (const Scalar i : pl::range(5)) {
      for (const Scalar j : pl::range(i, 10, 5)) {
        const Scalar sum = a + b;
        a = b;
        b = sum;
        pl::when(
            j % 2 == 1, [&] { odd = odd + j; }, [&] { even = even + first_b; });
      }
    }
    int at = 0;
    for (const Scalar& value : {a, b, odd, even}) pl::setval(data, at++, value);
  });
  EXPECT_EQ(got, (std::vector{55, 89, 1 + 3 + 5 + 7 + 9, 5}));
}

TEST(Builder, ScalarOperatorsComputeAsCppDoes) {
  const auto got = run_built(19, [](const pl::Ptr& data) {
    const Scalar a = 0 - pl::getval(data, 7);
    const Scalar b = pl::getval(data, 2);
    const Scalar half = pl::cast(a, D::kF32) / 2;
    int at = 0;
    for (const Scalar& value : {a / b, a % b, pl::ceil_div(a, b), a & 6, a | 2, b << 3, a >> 1, pl::min(a, b),
                                pl::max(a, b), (a < b), (a <= a), (a > b), (b >= a), (a != b),
                                pl::select(a == b, 5, 6), pl::cast(half * 10, D::kI32), (half < 0),
                                pl::ceil_div(7, 2) + pl::min(3, 4) * 10, pl::get_block_num()})
      pl::setval(data, at++, value);
  });
  EXPECT_EQ(
      got, (std::vector{-7 / 2, -7 % 2, -3, -7 & 6, -7 | 2, 16, -4, -7, 2, 1, 1, 0, 1, 1, 6, -35, 1, 34, 1}));
}

TEST(Builder, TileGroupsNeedNoFlagsAndTilesStopAtTheEdge) {
  constexpr int kRows = 37;
  constexpr int kColumns = 50;
  const auto got = run_built(
      size_t{kRows} * kColumns,
      [&](const pl::Ptr& data) {
        const pl::Tensor matrix = pl::make_tensor(data, {kRows, kColumns});
        pl::TileGroup inputs = pl::make_tile_group({4, 64, D::kI32}, 0, {0, 1});
        pl::TileGroup outputs = pl::make_tile_group({4, 64, D::kI32}, pl::kNextFree, {9, 4, 7});
        for (const Scalar row : pl::range(pl::get_block_idx() * 4, kRows, pl::get_block_num() * 4)) {
          const pl::Tile in = inputs.next();
          pl::load(in, matrix, {row, 0});
          const pl::Tile out = outputs.next();
          pl::vector_function([&, again = inputs.current()] {
            pl::interleave(4, [&](int64_t r) {
              vf::store_align(out, r * 64, vf::load_align(in, r * 64) * 2 + vf::load_align(again, r * 64));
            });
          });
          pl::store(matrix, out, {row, 0});
        }
      },
      2);
  for (size_t i = 0; i < got.size(); ++i) ASSERT_EQ(got[i], 3 * static_cast<int>(i)) << i;
}

TEST(Builder, CompareThenUnsqueezeCountsTheLanesBelow) {
  const auto got = run_built(64, [](const pl::Ptr& data) {
    const pl::Tile tile = pl::make_tile({1, 64, D::kI32});
    const pl::Tensor row = pl::make_tensor(data, {64});
    pl::load(tile, row, {0});
    pl::sync_src(Pipe::kMte2, Pipe::kVector, 0);
    pl::sync_dst(Pipe::kMte2, Pipe::kVector, 0);
    pl::vector_function([&] {
      Scalar left = pl::scalar(64 + 40);
      vf::update_mask(left, D::kI32);
      const MaskReg tail = vf::update_mask(left, D::kI32);
      vf::store_align(tile, 0, vf::unsqueeze(vf::ge(vf::load_align(tile), 10), D::kI32), tail);
    });
    pl::bar_all();
    pl::store(row, tile, {0}, pl::AtomicType::kAdd);
  });
  for (int i = 0; i < 64; ++i) EXPECT_EQ(got[i], i + (i < 40 ? std::max(i - 10, 0) : i)) << i;
}

/// Operands for one call of vf.
struct With {
  pl::Tile floats = pl::make_tile({1, 128, D::kF32});
  pl::Tile words = pl::make_tile({1, 128, D::kU32});
  Reg f;
  Reg u;
  MaskReg m;
  pl::UnalignReg state;
};

#define ROW(instruction, call)                  \
  {                                             \
    instruction, [](With& w) { (void)w, call; } \
  }

TEST(Builder, EachVfCallIsItsInstruction) {
  using namespace vf;
  const std::vector<std::pair<std::string, void (*)(With&)>> rows{
      ROW("pto.vabs ", vf::abs(w.f)),
      ROW("pto.vneg ", neg(w.f)),
      ROW("pto.vrelu ", relu(w.f)),
      ROW("pto.vnot ", not_(w.u)),
      ROW("pto.pnot ", not_(w.m)),
      ROW("pto.vexp ", vf::exp(w.f)),
      ROW("pto.vln ", ln(w.f)),
      ROW("pto.vln ", vf::log(w.f)),
      ROW("aiv.vlog2 ", vf::log2(w.f)),
      ROW("aiv.vlog10 ", vf::log10(w.f)),
      ROW("pto.vsqrt ", vf::sqrt(w.f)),
      ROW("aiv.vexp_denormal", precise::exp(w.f)),
      ROW("aiv.vln_denormal", precise::ln(w.f)),
      ROW("aiv.vsqrt_denormal", precise::sqrt(w.f)),
      ROW("aiv.vdiv_denormal", precise::div(w.f, w.f)),
      ROW("pto.vadd ", add(w.f, w.f)),
      ROW("pto.vadds ", adds(w.f, 1)),
      ROW("pto.vsub ", 1 - w.f),
      ROW("pto.vmul ", w.f * w.f),
      ROW("pto.vdiv ", w.f / 3),
      ROW("pto.vmax ", max(w.f, w.f)),
      ROW("pto.vmaxs ", maxs(w.f, 0)),
      ROW("pto.vmin ", min(w.f, w.f)),
      ROW("pto.vmins ", mins(w.f, 0)),
      ROW("aiv.vabsdif ", abs_sub(w.f, w.f)),
      ROW("pto.vprelu ", prelu(w.f, w.f)),
      ROW("pto.vlrelu ", leaky_relu(w.f, 0.1)),
      ROW("pto.vand ", w.u & 1),
      ROW("pto.vor ", w.u | w.u),
      ROW("pto.vxor ", w.u ^ w.u),
      ROW("pto.pand ", and_(w.m, w.m)),
      ROW("pto.por ", or_(w.m, w.m)),
      ROW("pto.pxor ", xor_(w.m, w.m)),
      ROW("pto.vshl ", w.u << w.u),
      ROW("pto.vshrs ", w.u >> 1),
      ROW("pto.vmula ", mul_add_dst(w.f, w.f, 2)),
      ROW("pto.vmadd ", mul_dst_add(w.f, w.f, 2)),
      ROW("pto.vaxpy ", axpy(w.f, w.f, 2)),
      ROW("pto.vmull ", mull(w.u, w.u)),
      ROW("pto.vaddc ", addc(w.u, w.u)),
      ROW("pto.vsubcs ", subc(w.u, w.u, w.m)),
      ROW("\"eq\"", eq(w.f, w.f)),
      ROW("\"ne\"", ne(w.f, 0)),
      ROW("\"lt\"", lt(w.f, 0)),
      ROW("\"le\"", le(w.f, 0)),
      ROW("\"gt\"", gt(w.f, 0)),
      ROW("pto.vsel ", vf::select(1, w.f, w.m)),
      ROW("pto.psel ", vf::select(w.m, w.m, w.m)),
      ROW("pto.vmov ", vf::move(w.f)),
      ROW("aiv.pmov ", vf::move(w.m)),
      ROW("aiv.vmov_merge ", add(w.f, w.f, merging(w.m, w.f))),
      ROW(R"({rnd = "F", sat = "SAT", part = "ODD"})",
          astype(w.f, D::kF16, {RoundMode::kFloor, true, CastLayout::kOne})),
      ROW("pto.vbitcast ", bit_cast(w.f, D::kU8)),
      ROW("\"Z\"", vf::truncate(w.f)),
      ROW("pto.vexpdif ", exp_sub(w.f, w.f)),
      ROW("pto.vmulscvt ", muls_cast(w.f, 2)),
      ROW("pto.vcadd ", reduce_sum(bit_cast(w.u, D::kI16))),
      ROW("pto.vcgmax ", reduce_max(w.f, w.m, true)),
      ROW("pto.vcmin ", reduce_min(w.f)),
      ROW("pto.vcpadd ", pair_reduce_sum(w.f)),
      ROW("pto.vsqz ", squeeze(w.f, w.m)),
      ROW("pto.vbr ", full(1, D::kF16)),
      ROW("pto.vdup ", full(1, D::kF32, w.m)),
      ROW("HIGHEST", full(w.f, DuplicatePos::kHighest)),
      ROW("DESC", arange(3, D::kI16, IndexOrder::kDecrease)),
      ROW("pto.vselr ", gather(w.f, w.u)),
      ROW("pto.dhistv2 ", histograms(bit_cast(w.u, D::kU16), bit_cast(w.u, D::kU8), 1, HistType::kFrequency)),
      ROW("pto.vintlv ", interleave(w.f, w.f)),
      ROW("pto.vdintlv ", de_interleave(w.f, w.f)),
      ROW("pto.pintlv_b32 ", interleave(w.m, w.m)),
      ROW("pto.pdintlv_b32 ", de_interleave(w.m, w.m)),
      ROW("pto.vpack ", pack(w.u)),
      ROW("pto.vzunpack ", unpack(w.u, PackPart::kUpper)),
      ROW("pto.vsunpack ", unpack(bit_cast(w.u, D::kI8))),
      ROW("pto.ppack ", pack(w.m)),
      ROW("pto.punpack ", unpack(w.m)),
      ROW("pto.pset_b16 \"PAT_VL8\"", create_mask(MaskPattern::kVl8, D::kF16)),
      ROW("pto.plt_b8 ", first_lanes(3, D::kI8)),
      ROW("aiv.get_mask_spr", get_mask_spr(D::kF32)),
      ROW("aiv.movvp ", mask_gen_with_reg_tensor(w.u, 1)),
      ROW("BRC_B32", load_align(w.floats, 1, LoadDist::kBroadcast)),
      ROW("BRC_BLK", load_align(w.floats, 0, LoadDist::kBlock)),
      ROW("E2B_B32", load_align(w.floats, 0, LoadDist::kElementToBlock)),
      ROW("US_B16", load_align(make_ptr(w.floats, D::kF16), 0, LoadDist::kUpsample)),
      ROW("DS_B8", load_align(make_ptr(w.floats, D::kI8), 0, LoadDist::kDownsample)),
      ROW("1PT_B32", store_align(w.floats, 1, w.f, {}, StoreDist::kFirstElement)),
      ROW("PK_B64", store_align(w.floats, 0, w.f, {}, StoreDist::kPack)),
      ROW("DINTLV_B32", load_align_pair(w.floats, 0)),
      ROW("pto.vstsx2 ", store_align_pair(w.floats, 0, w.f, w.f)),
      ROW("pto.vsldb ", load_blocks(w.floats, 2)),
      ROW("pto.vsstb ", store_blocks(w.floats, 2, w.f)),
      ROW("pto.plds ", load_mask(w.words, 32, D::kF32)),
      ROW("pto.psts ", store_align(w.words, 32, w.m)),
      ROW("pto.vgather2 ", gather(w.floats, w.u)),
      ROW("pto.vgather2_bc ", gather(make_ptr(w.floats, D::kF16), w.u)),
      ROW("pto.vgatherb ", gather_blocks(w.floats, w.u)),
      ROW("pto.vscatter ", scatter(w.floats, w.f, w.u)),
      ROW("arith.muli ", create_addr_reg({{pl::get_block_idx(), 64}})),
      ROW("VLD_VST", mem_bar(MemBarMode::kVldVst)),
      ROW("pto.vldus ", load_unalign(w.floats, w.state = load_unalign_pre(w.floats), 64)),
      ROW("pto.pstu ", store_unalign(w.words, w.m, w.state = unalign_reg_for_store())),
      ROW("pto.vstur ", store_squeezed(w.floats, w.f, w.state = unalign_reg_for_store())),
      ROW("pto.vstar ", store_squeezed_post(w.floats, unalign_reg_for_store())),
      ROW("pto.sprclr ", clear_spr()),
      ROW("pto.uvld ", vf::load(w.floats, 3)),
      ROW("pto.vstas ", vf::store(w.floats, w.f, 5)),
  };
  for (const auto& row : rows) {
    pl::Kernel kernel("one");
    With with;
    pl::vector_function([&] {
      with.f = load_align(with.floats);
      with.u = load_align(with.words);
      with.m = create_mask(MaskPattern::kH, D::kF32);
      row.second(with);
    });
    const std::string text = print_program(kernel.finish());
    EXPECT_THAT(text.substr(text.find("PAT_H")), HasSubstr(row.first));
    EXPECT_EQ(input_error_of([&] { lower_text(text); }), "") << text;
  }
}

TEST(Builder, AFaultNamesTheCppLine) {
  pl::Kernel kernel("misaligned");
  const pl::Tile tile = pl::make_tile({1, 64, D::kF32});
  const int line = __LINE__ + 1;
  pl::vector_function([&] { vf::load_align(tile, 1); });
  const Program program = kernel.finish();
  const LaunchResult result = launch(lower(program, program.entry()), config_with(), {}, {});
  ASSERT_EQ(result.diagnostics.size(), 1U);
  EXPECT_EQ(to_string(result.diagnostics[0].locations.at(0)), fmt::format("{}:{}", __FILE__, line));
}

TEST(Builder, RefusesMistakesAtTheirLine) {
  const auto refusal = [](const pl::Body& body) {
    return input_error_of([&] {
      pl::Kernel kernel("wrong");
      body();
      kernel.finish();
    });
  };
  const auto in_function = [&](const pl::Body& body) { return refusal([&] { pl::vector_function(body); }); };
  const auto says = [](const char* text) { return AllOf(HasSubstr("builder_test.cpp:"), HasSubstr(text)); };
  const pl::TileType row{1, 64, D::kF32};
  EXPECT_THAT(refusal([&] { pl::make_tile(row, 0), pl::make_tile(row, 224); }),
              says("bytes [224, 480) overlap the tile at [0, 256)"));
  EXPECT_THAT(refusal([&] {
                pl::make_tile_group(row, pl::kUsableUbBytes - 256, {0, 1});
              }),
              says("overflow the Vec memory space"));
  EXPECT_THAT(refusal([&] { pl::make_tile(row, 4); }), says("multiple of 32"));
  EXPECT_THAT(refusal([&] { pl::make_tile_group(row, 0, {32}); }), says("mutex id lies from 0 to 31"));
  EXPECT_THAT(refusal([&] { pl::make_tile_group(row, 0, {1})[1]; }), says("no tile 1 in a group of 1"));
  EXPECT_THAT(refusal([] { pl::sync_src(Pipe::kVector, Pipe::kMte3, 8); }), says("not EVENT_ID8"));
  EXPECT_THAT(refusal([] { vf::full(0, D::kF32); }), says("must be inside a pl::vector_function"));
  EXPECT_THAT(in_function([] { pl::bar_all(); }), says("must be outside"));
  EXPECT_THAT(in_function([] { vf::full(0, D::kF32) + vf::full(0, D::kF16); }),
              says("pto.vadd: %rhs must be"));
  EXPECT_THAT(in_function([] { vf::full(0, D::kI32) * 0.5; }), says("0.5 is not a value of i32"));
  EXPECT_THAT(in_function([&] { vf::store_align(pl::make_tile(row), 0, vf::full(0, D::kF16)); }),
              says("cannot go into a tile of f32"));
  EXPECT_THAT(refusal([] {
                Scalar last;
                for (const Scalar i : pl::range(3)) last = i;
                pl::scalar(last);
              }),
              says("no value here"));
  EXPECT_THAT(refusal([] {
                Scalar sum = pl::scalar(0);
                for (const Scalar i : pl::range(3)) sum = pl::cast(sum + i, D::kF32);
              }),
              says("changes from index to f32"));
  EXPECT_THAT(refusal([] { pl::range(3).begin(); }), says("still open"));
  EXPECT_THAT(in_function([] {
                Reg sum = vf::full(0, D::kF32);
                pl::interleave(2, [&](int64_t /*copy*/) { sum = sum * sum + 1; });
              }),
              says("uses a value that another makes later"));
  EXPECT_THAT(input_error_of([] { pl::get_block_idx(); }), says("no pl::Kernel is being built"));
}

}  // namespace
}  // namespace aivsim::testing
