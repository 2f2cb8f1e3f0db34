// The blocks of a compiled kernel, below the Ascend C API and without the driver's hooks.
#include "runtime/acl/options.h"
#include "tests/ascendc/lanes.h"

namespace aivsim::testing::lanes {
namespace {

TEST(Native, EachBlockRunsOnce) {
  std::vector<uint64_t> runs(5);
  EXPECT_TRUE(run_kernel({5, "--set chip.cores=2"}, [&] { ++runs[block().index]; }).is_clean());
  EXPECT_EQ(runs, std::vector<uint64_t>(5, 1));
}

TEST(Native, ABlockMayPollForALaterOne) {
  constexpr int kWork = 3000;
  const auto kernel = [](int32_t* flags) {
    const uint64_t index = block().index;
    int32_t seen = 0;
    while (index + 1 < block().count && seen == 0)
      issue("pto.ld_dev", gm(flags + index + 1), int64_t{0}, scalar_out(seen));
    for (int i = 0; i < kWork; ++i) issue("pto.get_ctrl", scalar_out(*std::array<int64_t, 1>().data()));
    issue("pto.st_dev", seen + 1, gm(flags + index), int64_t{0});
  };
  const auto cycles = [&](int64_t blocks, const std::string& flags) {
    Ints chain(blocks);
    const NativeOutcome outcome = run_kernel({blocks, "--no-check " + flags}, kernel, chain);
    EXPECT_TRUE(outcome.is_clean());
    for (int64_t i = 0; i < blocks; ++i) EXPECT_EQ(chain[i], blocks - i) << flags;
    return static_cast<double>(outcome.cycles);
  };
  cycles(4, "--no-timing");
  // Each block does its work after the next one's.
  const double work = kWork * parse_runtime_options("").config().scalar.instruction_cycles;
  const std::string at_once = "--set chip.dispatch_cycles=0 --set scalar.fetch_cycles=0";
  EXPECT_NEAR(cycles(4, at_once) - cycles(1, at_once), 3 * work, 0.02 * work);
}

TEST(Native, ABarrierThatOrdersNothingIsNoted) {
  const int line = __LINE__ + 1;
  const auto kernel = [] { issue("pto.barrier", attr("pipe", "PIPE_ALL")); };
  const NativeOutcome outcome = run_kernel({1, "--needless-sync"}, kernel);
  EXPECT_TRUE(outcome.says(at_line(line)));
  EXPECT_TRUE(outcome.says("[needless-sync]"));
}

TEST(Native, BlocksMeetAtABarrierAndWorkInPlaceOnce) {
  Ints data = counting(4 * kLanes);
  const auto kernel = [](int32_t* all) {
    copy_in(in_ub(0), all + (block().index + 1) % 4 * kLanes, kLanes);
    issue("aiv.sync_all");
    {
      const Lanes lanes;
      Vector value;
      Lanes::load(value, in_ub(0));
      lanes.add(value, value, value);
      lanes.store(in_ub(0), value);
    }
    copy_out(all + block().index * kLanes, in_ub(0), kLanes);
  };
  EXPECT_TRUE(run_kernel({4}, kernel, data).is_clean());
  for (int i = 0; i < 4 * kLanes; ++i) EXPECT_EQ(data[i], 2 * ((i + kLanes) % (4 * kLanes)));
  EXPECT_TRUE(run_kernel({4, "--set chip.cores=3"}, kernel, data).says("4 blocks on 3 cores"));
}

TEST(Native, FaultsNameTheLineOfTheCall) {
  Ints x(kLanes);
  const auto fails = [&](int line, const std::string& cause, const std::function<void(int32_t*)>& kernel) {
    const NativeOutcome outcome = run_kernel({2, "--max-instructions 5000"}, kernel, x);
    EXPECT_NE(outcome.status, 0) << cause;
    EXPECT_TRUE(outcome.says(at_line(line)));
    EXPECT_TRUE(outcome.says(cause));
  };
  using Vectors = std::array<Vector, 1>;
  static Vector global;
  fails(__LINE__, "bytes [0, 260) of a", [](int32_t* in) { copy_in(in_ub(0), in, kLanes + 1); });
  fails(__LINE__, "b is null", [](int32_t*) { copy_in(in_ub(0), nullptr, 1); });
  fails(__LINE__, "points to GM", [](int32_t* in) { copy_in(in, in, 1); });
  fails(__LINE__, "not a multiple of 32", [](int32_t*) { Lanes().store(in_ub(1), {}); });
  fails(__LINE__, "must be a local variable", [](int32_t*) { Lanes().store(in_ub(0), global); });
  fails(__LINE__, "must be in a vector function", [](int32_t*) { Lanes::fill(*Vectors().data(), 1); });
  fails(__LINE__, "cannot stand inside", [](int32_t* in) { Lanes(), copy_in(in_ub(0), in, 1); });
  fails(__LINE__, "my cause (block", [](int32_t*) { fault("trap", "my cause"); });
  fails(__LINE__, "can never finish", [](int32_t*) { flag("pto.wait_flag", "PIPE_V", "PIPE_MTE2"); });
  fails(__LINE__, "comes later", [](int32_t*) { flag("pto.wait_flag", "PIPE_S", "PIPE_V"), Lanes(); });
  fails(__LINE__ + 1, "more than 5000 instructions", [](int32_t*) {
    for (const Lanes lanes;;) lanes.store(in_ub(0), {});
  });
}

template <class Narrow>
void expect_constants_round_as_at_run_time() {
  static constexpr std::array kValues{0.0,         -0.0,        1.0 / 3,    65519.9,  65520.0,
                                      1e39,        0x1p-25,     0x1.8p-24,  0x1p-134, 0x1.8p-133,
                                      1 + 0x1p-11, 1 + 0x3p-11, 1 + 0x3p-8, -2.5,     1e-300};
  static constexpr auto kRounded = [] {
    std::array<std::pair<Narrow, float>, kValues.size()> rounded{};
    for (size_t i = 0; i < rounded.size(); ++i) rounded[i] = {kValues[i], Narrow(kValues[i])};
    return rounded;
  }();
  for (size_t i = 0; i < kValues.size(); ++i) {
    EXPECT_EQ(kRounded[i].first.bits, from_double(kValues[i], Narrow::kType)) << kValues[i];
    EXPECT_EQ(kRounded[i].second, to_double(kRounded[i].first.bits, Narrow::kType)) << kValues[i];
  }
}

TEST(Native, NarrowConstantsRoundAsAtRunTime) {
  expect_constants_round_as_at_run_time<NarrowFloat<DType::kF16>>();
  expect_constants_round_as_at_run_time<NarrowFloat<DType::kBF16>>();
}

}  // namespace
}  // namespace aivsim::testing::lanes
