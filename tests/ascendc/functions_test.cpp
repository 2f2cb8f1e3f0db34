// How the calls of a compiled vector function become lowered code and events.
#include <random>

#include "runtime/acl/options.h"
#include "sim/replay.h"
#include "tests/ascendc/lanes.h"
#include "tests/support/scratch.h"

namespace aivsim::testing::lanes {
namespace {

TEST(Functions, BlocksRunLoopsWithTheirOwnTripsAndCarriedRegisters) {
  Ints x = counting(8 * kLanes);
  Ints sums(5 * kLanes, -1);
  const auto kernel = [](int32_t* in, int32_t* out) {
    const auto trips = static_cast<int>(2 * block().index);
    copy_in(in_ub(0), in, 8 * kLanes);
    {
      const Lanes lanes;
      Vector sum;
      Vector row;
      int i = 0;
      for (const Loop loop; loop.trip(i < trips); ++i) {
        Lanes::load(row, in_ub(i * kLanes));
        lanes.add(sum, sum, row);
      }
      lanes.store(in_ub(1024), sum);
    }
    copy_out(out + block().index * kLanes, in_ub(1024), kLanes);
  };
  const NativeOutcome outcome = run_kernel({5, "--set chip.cores=2"}, kernel, x, sums);
  EXPECT_TRUE(outcome.is_clean());
  EXPECT_EQ(outcome.vector_instructions, 5 * 2 + 2 * (0 + 2 + 4 + 6 + 8));
  for (int i = 0; i < 5 * kLanes; ++i) {
    const int trips = i / kLanes * 2;
    EXPECT_EQ(sums[i], trips * (i % kLanes) + kLanes * trips * (trips - 1) / 2) << i;
  }
}

constexpr size_t kRegisters = 6;
constexpr uint32_t kRows = 8;

/// Follows in scalars what a seeded nest of loops, branches and copies does to lane 0 of some registers.
struct RandomNest {
  void run(uint32_t shape, int depth, uint32_t trip) {
    std::mt19937 source(shape);
    for (int statement = 0; statement < 4; ++statement) {
      const uint32_t inner = source();
      const size_t to = (source() + (inner % 7 == 0 ? trip : 0)) % kRegisters;
      const size_t from = source() % kRegisters;
      const uint32_t kind = source() % (depth < 2 ? 6 : 4);
      if (kind == 0) {
        registers[to] = registers[from];
        values[to] = values[from];
      } else if (kind == 1) {
        load(to, run_time() % kRows);
      } else if (kind == 2 || (kind == 3 && (inner % 4 != 0 || run_time() % 2 == 0))) {
        lanes.add(registers[to], registers[to], registers[from]);
        values[to] += values[from];
      } else if (kind > 3) {
        const uint32_t trips = inner % 5 < 2 ? inner % 6 : run_time() % 6;
        uint32_t i = 0;
        for (const Loop loop(true, inner % 3); loop.trip(i < trips); ++i) run(inner, depth + 1, i);
      }
    }
  }

  void load(size_t to, uint32_t row) {
    Lanes::load(registers[to], in_ub(size_t{row} * kLanes));
    values[to] = row * kLanes;
  }

  std::array<Vector, kRegisters> registers{};
  const Lanes& lanes;
  std::mt19937& run_time;
  std::array<uint32_t, kRegisters> values{};
};

/// Works out from the stream alone, on the allocated registers, what lane 0 of each store has.
class StoredValues final : public Listener {
 public:
  void begin_launch(const RecordedLaunch& /*launch*/) override {}
  void end_launch() override {}
  std::string finish() override { return {}; }

  void piece(size_t /*core*/, const Piece& piece, std::span<const Times> /*times*/) override {
    piece.for_each([&](const Event& event, std::span<const Span> spans) {
      const Inst& inst = *event.inst;
      const std::string& name = inst.form.info->name;
      const auto in = [&](size_t i) { return registers_[inst.in[i].index]; };
      if (inst.from_allocator && !spans.empty() && spans[0].bytes != kVectorBytes) return;
      if (name == "pto.vlds") registers_[inst.out[0].index] = spans[0].address / 4;
      if (name == "pto.vadd") registers_[inst.out[0].index] = in(0) + in(1);
      if (name == "pto.vmov") registers_[inst.out[0].index] = in(0);
      if (name == "spill") stack_[spans[0].address] = in(0);
      if (name == "reload") registers_[inst.out[0].index] = stack_[spans[0].address];
      if (name == "pto.vsts") by_block[piece.block].push_back(in(0));
    });
  }

  std::map<uint64_t, std::vector<uint32_t>> by_block;

 private:
  std::map<uint32_t, uint32_t> registers_;
  std::map<uint64_t, uint32_t> stack_;
};

TEST(Functions, TheStreamComputesWhatTheKernelDid) {
  const Scratch scratch;
  for (uint32_t seed = 0; seed < 80; ++seed) {
    Ints x = counting(size_t{kRows} * kLanes);
    std::map<uint64_t, std::vector<uint32_t>> expected;
    const auto kernel = [&](int32_t* in) {
      std::mt19937 run_time(seed + block().index);
      copy_in(in_ub(0), in, int64_t{kRows} * kLanes);
      for (int call = 0; call < 3; ++call) {
        const Lanes lanes;
        RandomNest nest{.lanes = lanes, .run_time = run_time};
        for (size_t i = 0; i < kRegisters; ++i) nest.load(i, i);
        nest.run(seed, 0, 0);
        for (size_t i = 0; i < kRegisters; ++i) {
          lanes.store(in_ub((kRows + i) * kLanes), nest.registers[i]);
          expected[block().index].push_back(nest.values[i]);
        }
      }
    };
    const std::string chip =
        fmt::format("--set chip.cores=2 --set vector.registers={}", seed % 2 == 0 ? 32 : 5);
    const NativeOutcome outcome = run_kernel({3, chip + " --trace t"}, kernel, x);
    ASSERT_TRUE(outcome.is_clean()) << seed;
    StoredValues stored;
    replay_trace("t", parse_runtime_options(chip).config(), {.listeners = {&stored}},
                 [&](const LaunchLabel& /*label*/, const LaunchResult& result) {
                   EXPECT_EQ(result.cycles, outcome.cycles);
                 });
    ASSERT_EQ(stored.by_block, expected) << seed;
  }
}

NativeOutcome run_loop(bool counted, uint32_t unroll, int trips, int step = 0) {
  return run_kernel({}, [=] {
    const Lanes lanes;
    Vector value;
    int i = 0;
    for (const Loop loop(counted, unroll); loop.trip(i < trips); ++i) {
      Lanes::fill(value, 7 + i * step);
      lanes.store(in_ub(size_t{kLanes} * (i % 512)), value);
    }
  });
}

TEST(Functions, InvariantsAreHoistedAndOnlyCountedLoopsAreHardwareLoops) {
  const NativeOutcome hardware = run_loop(true, 1, 100);
  EXPECT_TRUE(hardware.is_clean());
  EXPECT_EQ(hardware.vector_instructions, 2U + 100);
  EXPECT_EQ(run_loop(true, 1, 100, 1).vector_instructions, 1U + 2 * 100);
  EXPECT_GT(run_loop(false, 1, 100).function_cycles, hardware.function_cycles + 100);
  EXPECT_EQ(run_loop(true, 4, 100).vector_instructions, 1U + 4 + 100);
  EXPECT_EQ(run_loop(true, 4, 103).vector_instructions, 1U + 4 + 3 + 103);
  EXPECT_EQ(run_loop(true, Loop::kWhole, 5).vector_instructions, 1U + 5 + 5);
}

TEST(Functions, ACallTooLongForOneTapeTakesTheSameTimeForEachTrip) {
  const auto cycles = [](int trips) {
    const NativeOutcome outcome = run_loop(true, 2, trips, 1);
    EXPECT_TRUE(outcome.is_clean());
    EXPECT_EQ(outcome.vector_instructions, 1U + 2 * trips);
    return static_cast<double>(outcome.function_cycles);
  };
  const double per_trip = (cycles(3000) - cycles(1000)) / 2000;
  EXPECT_NEAR(cycles(300'001), cycles(1000) + 299'001 * per_trip, 200);
}

TEST(Functions, BranchesRejoinSoTheCodeIsNoLargerThanItsSource) {
  constexpr uint32_t kBranches = 10;
  Ints out(kLanes);
  const auto kernel = [](int32_t* to) {
    {
      const Lanes lanes;
      Vector sum;
      std::array<Vector, kBranches> steps;
      for (uint32_t bit = 0; bit < kBranches; ++bit) Lanes::fill(steps[bit], 1 << bit);
      uint32_t trip = 0;
      for (const Loop loop; loop.trip(trip < 1U << kBranches); ++trip) {
        uint32_t bit = 0;
        for (const Loop bits(true, Loop::kWhole); bits.trip(bit < kBranches); ++bit) {
          if ((trip >> bit & 1U) != 0) lanes.add(sum, sum, steps[bit]);
        }
      }
      lanes.store(in_ub(0), sum);
    }
    copy_out(to, in_ub(0), kLanes);
  };
  const NativeOutcome outcome = run_kernel({}, kernel, out);
  EXPECT_TRUE(outcome.is_clean());
  EXPECT_EQ(out, Ints(kLanes, 1023 * 1024 / 2));
  EXPECT_EQ(outcome.vector_instructions, 2 + kBranches + kBranches * 512);
  EXPECT_LT(outcome.code_size, 20 + 6 * kBranches);
}

/// Loads `live` rows, and adds them up from the last. Without `unroll`, no loop is seen, as if it were
/// written out.
NativeOutcome sum_backwards(size_t live, std::optional<uint32_t> unroll) {
  Ints x = counting(live * kLanes);
  const auto for_each_row = [&](const auto& body) {
    std::optional<Loop> loop;
    if (unroll) loop.emplace(true, *unroll);
    for (size_t i = 0; i < live && (!loop || loop->trip(true)); ++i) body(i);
  };
  const auto kernel = [&](int32_t* in) {
    copy_in(in_ub(0), in, static_cast<int64_t>(live) * kLanes);
    const Lanes lanes;
    std::array<Vector, 40> rows;
    Vector sum;
    for_each_row([&](size_t i) { Lanes::load(rows[i], in_ub(i * kLanes)); });
    Lanes::fill(sum, 0);
    for_each_row([&](size_t i) { lanes.add(sum, sum, rows[live - 1 - i]); });
    lanes.store(in_ub(0), sum);
  };
  return run_kernel({}, kernel, x);
}

TEST(Functions, AnArrayOfRegistersInALoopIsAllocatedAsIfWrittenOut) {
  for (const size_t live : {30, 40}) {
    const NativeOutcome by_hand = sum_backwards(live, std::nullopt);
    EXPECT_TRUE(by_hand.is_clean());
    EXPECT_EQ(by_hand.spills, live + 1 - std::min<size_t>(live + 1, 32));
    for (const uint32_t unroll : {Loop::kWhole, 1U, 4U}) {
      const NativeOutcome looped = sum_backwards(live, unroll);
      EXPECT_EQ(looped.spills, by_hand.spills) << live << " " << unroll;
      EXPECT_EQ(looped.function_cycles, by_hand.function_cycles) << live << " " << unroll;
    }
  }
}

TEST(Functions, APostUpdateAdvancesAPointerUntilTheFunctionEnds) {
  ptrdiff_t advanced = 0;
  ptrdiff_t afterwards = -1;
  EXPECT_TRUE(run_kernel({}, [&] {
                int32_t* to = in_ub(0);
                {
                  const Lanes lanes;
                  const Vector zeros;
                  for (const Loop loop; loop.trip(to != in_ub(3 * kLanes));)
                    issue("pto.vsts", vec<int32_t>(zeros), ub(to), kLanes, mask<int32_t>(lanes.all),
                          ub_out<int32_t>(to));
                  advanced = to - in_ub(0);
                }
                afterwards = to - in_ub(0);
              }).is_clean());
  EXPECT_EQ(afterwards, 0);
  EXPECT_EQ(advanced, 3 * kLanes);
}

TEST(Functions, AMissingBarrierIsARaceUnlessOneVariableCarriesBothAccesses) {
  const int store_line = __LINE__ + 6;
  const auto run = [](bool same_variable) {
    return run_kernel({}, [=] {
      const Lanes lanes;
      Vector stored;
      Vector loaded;
      lanes.store(in_ub(0), stored);
      Lanes::load(same_variable ? stored : loaded, in_ub(0));
      lanes.store(in_ub(kLanes), same_variable ? stored : loaded);
    });
  };
  EXPECT_TRUE(run(true).is_clean());
  const NativeOutcome race = run(false);
  EXPECT_TRUE(race.says("[race]"));
  EXPECT_TRUE(race.says("LocalMemBar"));
  for (const int line : {store_line, store_line + 1}) EXPECT_TRUE(race.says(at_line(line)));
}

TEST(Functions, LanesThatAMaskDropsDoNotRace) {
  const auto run = [](uint32_t count) {
    Ints x(kLanes);
    const auto kernel = [=](int32_t* in) {
      copy_in(in_ub(0), in, kLanes / 2);
      issue("pto.mte_gm_ub", gm(in), ub(in_ub(kLanes / 2)), 0, 2 * kLanes, 1, 0, 0);
      Lanes lanes;
      Vector value;
      uint32_t left = count;
      Lanes::load(value, in_ub(0));
      issue("pto.plt_b32", left, mask_out<int32_t>(lanes.all), scalar_out(left));
      lanes.store(in_ub(kLanes), value);
    };
    return run_kernel({}, kernel, x);
  };
  EXPECT_TRUE(run(kLanes / 2).is_clean());
  EXPECT_TRUE(run(kLanes / 2 + 2).says("[race]"));
}

TEST(Functions, AFifthUnalignedLoadRegisterIsRefused) {
  const auto run = [](size_t count) {
    Ints x(2 * kLanes);
    const auto kernel = [=](int32_t* in) {
      copy_in(in_ub(0), in, 2 * kLanes);
      const Lanes lanes;
      std::array<native::Stream, 5> streams;
      Vector value;
      for (size_t i = 0; i < count; ++i) issue("pto.vldas", ub(in_ub(i)), stream_out(streams[i]));
      for (size_t i = 0; i < count; ++i)
        issue("pto.vldus", ub(in_ub(i)), stream(streams[i]), vec_out<int32_t>(value), stream_out(streams[i]));
    };
    return run_kernel({}, kernel, x);
  };
  EXPECT_TRUE(run(4).is_clean());
  EXPECT_TRUE(run(5).says("more than 4 unaligned load registers"));
}

}  // namespace
}  // namespace aivsim::testing::lanes
