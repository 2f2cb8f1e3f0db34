// The number of threads changes no byte of any result.
#include "sim/exec/run_ahead.h"

#include <latch>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include "sim/output/record/outputs.h"
#include "sim/output/report/writers.h"
#include "sim/run.h"
#include "tests/support/scratch.h"
#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

using namespace ops;

constexpr int kTileBytes = 8192;
constexpr int kTiles = 12;
constexpr int kBlockShare = kTiles * kTileBytes;

/// Each block doubles its tiles of `%gm` into `%gout`. `each_tile` follows, with `%tile`, `%gfrom` and
/// `%gto`.
std::string doubling_kernel(const Script& each_tile) {
  Script script{advance("%gsource", "%gm", "%block", kBlockShare),
                advance("%gdest", "%gout", "%block", kBlockShare),
                loop("%tile", kTiles),
                advance("%gfrom", "%gsource", "%tile", kTileBytes),
                advance("%gto", "%gdest", "%tile", kTileBytes),
                copy_in("%gfrom", "%u0", {.bytes = kTileBytes}),
                flag("MTE2", "V"),
                function(),
                loop("%pass", 6),
                loop("%i", kTileBytes / 256),
                advance("%from", "%u0", "%i", 256),
                advance("%to", "%u8192", "%i", 256),
                load("%v", "%from"),
                add("%twice", "%v", "%v"),
                store("%twice", "%to"),
                kEnd,
                kEnd,
                kEnd,
                flag("V", "MTE3"),
                copy_out("%u8192", "%gto", {.bytes = kTileBytes}),
                barrier("ALL")};
  script.insert(script.end(), each_tile.begin(), each_tile.end());
  script.insert(script.end(), {barrier("ALL"), kEnd});
  std::string text = kernel_of(script);
  return text.insert(text.find(')'), fmt::format(", %gout: {}", kGm));
}

std::string in_tile(int tile, const std::string& operations) {
  return fmt::format("%in{0} = arith.cmpi eq, %tile, %x{0} : index scf.if %in{0} {{ {1} }}", tile,
                     operations);
}

std::vector<int32_t> numbers(uint64_t blocks) {
  std::vector<int32_t> all((blocks + 1) * kBlockShare / sizeof(int32_t));
  std::iota(all.begin(), all.end(), 1);
  return all;
}

Outcome run_doubling(const Script& each_tile, const LaunchOptions& options) {
  const Bytes input = bytes_from(numbers(options.blocks));
  return run_text(
      doubling_kernel(each_tile),
      {.buffers = {input, Bytes(input.size())}, .settings = {"chip.cores=6"}, .options = options});
}

/// Gives that of one thread.
Outcome same_on_any_threads(const Script& each_tile, LaunchOptions options) {
  options.threads = 1;
  Outcome alone = run_doubling(each_tile, options);
  for (const size_t threads : {2, 5}) {
    options.threads = threads;
    const Outcome shared = run_doubling(each_tile, options);
    EXPECT_TRUE(shared.buffers == alone.buffers) << threads << " threads";
    EXPECT_EQ(json_report(shared.result, config_with()), json_report(alone.result, config_with()));
  }
  return alone;
}

TEST(RunAhead, GivesEachBlocksValues) {
  for (const auto& [blocks, timing] : {std::pair{1, true}, {6, true}, {9, true}, {9, false}}) {
    const Outcome outcome =
        same_on_any_threads({}, {.blocks = static_cast<uint64_t>(blocks), .timing = timing});
    std::vector<int32_t> expected = numbers(blocks);
    for (size_t i = 0; i < expected.size(); ++i)
      expected[i] *= i * sizeof(int32_t) < size_t{kBlockShare} * blocks ? 2 : 0;
    EXPECT_EQ(outcome.diagnostics(), "");
    EXPECT_TRUE(values_from<int32_t>(outcome.buffers[1]) == expected) << blocks << " blocks";
  }
}

TEST(RunAhead, KeepsTheOrderOfAtomicUpdates) {
  // A sum of floats depends on the order. Small integers are denormals, so these start from 1.0.
  const Script sums{function(),
                    count_from("%lanes", 0x3f80'0000),
                    load("%w", "%u8192"),
                    add("%floats", "%w", "%lanes"),
                    store("%floats", "%u16384"),
                    kEnd,
                    flag("V", "MTE3"),
                    advance("%gsum", "%gout", "%x6", kBlockShare),
                    "pto.set_atomic_f32 pto.set_atomic_add",
                    copy_out("%u16384", "%gsum"),
                    "pto.set_atomic_none"};
  const Outcome outcome = same_on_any_threads(sums, {.blocks = 6});
  EXPECT_EQ(outcome.diagnostics(), "");
  double expected = 0;
  for (int tile = 0; tile < 6 * kTiles; ++tile)
    expected += std::bit_cast<float>(0x3f80'0000 + 2 * (tile * kTileBytes / 4 + 1));
  EXPECT_NEAR(values_from<float>(outcome.buffers[1]).at(6 * kBlockShare / 4), expected, 1e-3);
}

TEST(RunAhead, KeepsWhatAPollWaitsFor) {
  // The last block raises a flag half way, and the others wait for it near their end.
  const Script handshake{advance("%gflag", "%gout", "%x6", kBlockShare), only_block(5),
                         in_tile(5, store_direct("%w1", "%gflag")), kEnd, in_tile(10, spin_on("%gflag"))};
  for (const bool timing : {true, false})
    EXPECT_FALSE(same_on_any_threads(handshake, {.blocks = 6, .timing = timing}).result.faulted());
}

TEST(RunAhead, DoesNotRunPastABarrier) {
  // Each block overwrites the last tile of the next one's input, which that reads after the barrier.
  const Script exchange{advance("%gnext", "%gsource", "%x1", 2 * kBlockShare - kTileBytes),
                        in_tile(10, copy_out("%u0", "%gnext", {.bytes = kTileBytes}) + " " + kSyncAll)};
  const Outcome outcome = same_on_any_threads(exchange, {.blocks = 6});
  EXPECT_EQ(outcome.diagnostics(), "");
  for (int block = 1; block < 6; ++block) {
    EXPECT_EQ(values_from<int32_t>(outcome.buffers[1]).at(((block + 1) * kBlockShare - kTileBytes) / 4),
              2 * (((block - 1) * kBlockShare + 10 * kTileBytes) / 4 + 1));
  }
}

TEST(RunAhead, GivesARaceTheSameValues) {
  // The input has only been read, also ahead, when a block begins to overwrite the others' shares of it.
  std::mt19937 random(1);
  for (int round = 0; round < 6; ++round) {
    const int tile = static_cast<int>(random() % kTiles);
    const Shape all_shares{.bytes = 64, .rows = 6 * kTiles, .ub_stride = 64, .gm_stride = kTileBytes};
    const Script race{only_block(static_cast<int>(random() % 6)),
                      in_tile(tile, copy_out("%u8192", "%gm", all_shares)), kEnd,
                      copy_out("%u0", "%gout", {.bytes = 64})};
    const Outcome outcome = same_on_any_threads(race, {.blocks = 6, .timing = round % 3 != 0});
    EXPECT_NE(summary_of(outcome.result, kinds::kRace), "");
  }
}

TEST(RunAhead, LeavesNoTraceOfWhatRanAheadOfAFault) {
  const Script overrun{advance("%gfar", "%gout", "%x9", kBlockShare), only_block(1),
                       in_tile(3, copy_out("%u0", "%gfar")), kEnd};
  const Outcome outcome = same_on_any_threads(overrun, {.blocks = 6});
  EXPECT_TRUE(summary_of(outcome.result).starts_with("error out-of-bounds"));
  EXPECT_EQ(values_from<int32_t>(outcome.buffers[1]).at(2 * kBlockShare / 4 - 1), 0);
}

TEST(RunAhead, SharesOneBudgetOfInstructions) {
  const uint64_t of_one = run_doubling({}, {}).result.instructions;
  EXPECT_FALSE(run_doubling({}, {.max_instructions = 3 * of_one}).result.faulted());
  const Outcome outcome = same_on_any_threads({}, {.blocks = 6, .max_instructions = 3 * of_one});
  EXPECT_TRUE(summary_of(outcome.result).starts_with("error instruction-limit"));
}

TEST(RunAhead, WritesTheSameTrace) {
  const Scratch scratch;
  for (const size_t threads : {1, 4}) {
    OutputOptions options;
    options.trace = fmt::format("{}.trace.zst", threads);
    Outputs outputs(options);
    run_doubling({}, {.blocks = 4, .listeners = outputs.listeners(), .threads = threads});
    outputs.finish();
  }
  EXPECT_GT(contents("1.trace.zst").size(), 10'000U);
  EXPECT_TRUE(contents("1.trace.zst") == contents("4.trace.zst"));
}

TEST(RunAhead, SeesThatTwoParametersAreOneBuffer) {
  const Code code = lower_text(doubling_kernel({}));
  for (const size_t threads : {1, 3}) {
    // Each tile's result is the next one's input.
    std::vector<int32_t> data(kBlockShare / 4 + kTileBytes / 4, 1);
    const std::span bytes(reinterpret_cast<uint8_t*>(data.data()), data.size() * 4);
    run_kernel(code, config_with(),
               {HostBuffer{bytes.first(kBlockShare)}, HostBuffer{bytes.last(kBlockShare)}},
               {.threads = threads});
    EXPECT_EQ(data.back(), 1 << kTiles);
  }
}

/// Block 0 cannot make its second piece until block 1 has made its first.
class Rendezvous final : public BlockSource {
 public:
  Rendezvous(std::latch& met, std::thread::id& maker) : met_(met), maker_(maker) {}

  bool may_run_ahead() const override { return true; }
  void start(uint64_t block) override { block_ = block; }
  bool pull(Piece& piece, Turn& /*turn*/) override {
    piece.steps = 1 << 20;
    piece.ends_turn = true;
    if (block_ == 0 && pieces_++ == 1) met_.wait();
    if (block_ != 1) return true;
    maker_ = std::this_thread::get_id();
    met_.count_down();
    return true;
  }
  double share_done() const override { return 0; }

 private:
  std::latch& met_;
  std::thread::id& maker_;
  uint64_t block_ = 0;
  int pieces_ = 0;
};

TEST(RunAhead, MakesTwoCoresPiecesAtOnce) {
  std::latch met(1);
  std::thread::id maker = std::this_thread::get_id();
  const Buffers memory;
  RunAhead cores(
      2, 2, memory, [&] { return std::make_unique<Rendezvous>(met, maker); }, [](auto&&...) {});
  for (const size_t core : {0, 1}) cores.start(core, core);
  for (const size_t core : {0, 0, 1}) cores.pull(core);
  EXPECT_NE(maker, std::this_thread::get_id());
}

}  // namespace
}  // namespace aivsim::testing
