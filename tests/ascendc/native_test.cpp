// The recording of native code, below the Ascend C API.
#include <numeric>
#include <random>

#include "aivsim/native/block.h"
#include "aivsim/native/structure.h"
#include "runtime/native/series.h"
#include "tests/ascendc/harness.h"

namespace aivsim::testing {
namespace {

using namespace native;
using Ints = std::vector<int32_t>;

constexpr int kLanes = 64;

int32_t* in_ub(size_t index) { return reinterpret_cast<int32_t*>(block().ub) + index; }

void order(const char* from, const char* to) {
  for (const char* name : {"pto.set_flag", "pto.wait_flag"})
    issue(name, attr("src_pipe", from), attr("dst_pipe", to), attr("event_id", "EVENT_ID0"));
}

void copy_in(int32_t* to, int32_t* from, int64_t count) {
  issue("pto.mte_gm_ub", gm(from), ub(to), 0, 4 * count, 1, 0, 0);
  order("PIPE_MTE2", "PIPE_V");
}

void copy_out(int32_t* to, int32_t* from, int64_t count) {
  order("PIPE_V", "PIPE_MTE3");
  issue("pto.mte_ub_gm", ub(from), gm(to), 4 * count, 1, 0, 0);
}

/// A vector function on 32-bit integers with all lanes on.
struct Lanes : VectorScope {
  explicit Lanes() : VectorScope() {
    issue("pto.pset_b32", attr("pattern", "PAT_ALL"), mask_out<int32_t>(all));
  }
  static void load(Vector& to, int32_t* from) { issue("pto.vlds", ub(from), 0, vec_out<int32_t>(to)); }
  void store(int32_t* to, const Vector& from) const {
    issue("pto.vsts", vec<int32_t>(from), ub(to), 0, mask<int32_t>(all));
  }
  void add(Vector& to, const Vector& a, const Vector& b) const {
    issue("pto.vadd", vec<int32_t>(a), vec<int32_t>(b), mask<int32_t>(all), vec_out<int32_t>(to));
  }
  static void fill(Vector& to, int32_t value) { issue("pto.vbr", value, vec_out<int32_t>(to)); }
  /// Faults in the second pass unless that has the value that the first had, which must be `expected`.
  void require(const Vector& value, int32_t expected) const {
    constexpr int32_t kFar = 1 << 20;
    Vector offsets;
    issue("pto.vadds", vec<int32_t>(value), -expected, mask<int32_t>(all), vec_out<int32_t>(offsets));
    issue("pto.vmuls", vec<int32_t>(offsets), kFar, mask<int32_t>(all), vec_out<int32_t>(offsets));
    issue("pto.vgather2", ub(in_ub(0)), vec<uint32_t>(offsets), mask<int32_t>(all),
          vec_out<int32_t>(offsets));
  }

  Predicate all;
};

Ints counting(size_t count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

std::string at_line(int line) { return "native_test.cpp:" + std::to_string(line) + ":"; }

TEST(Series, GivesBackWhatWasSetInAnyOrder) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<uint64_t> values{random()};
    while (values.size() < 300) {
      const uint64_t step = random() % 3;
      const uint64_t start = random() % 5;
      const uint64_t length = 1 + random() % 4;
      for (uint64_t i = 0, count = length * (1 + random() % 4); i < count; ++i)
        values.push_back(start + i / length * 7 - i % length * step);
    }
    Series series(values[0]);
    for (size_t i = 1; i < values.size(); ++i) {
      if (values[i] != values[i - 1]) series.set(i, values[i]);
    }
    series.close();
    Series::Cursor cursor(series);
    for (size_t i = 0; i < 2 * values.size(); ++i) {
      const size_t index = i < values.size() ? i : random() % values.size();
      ASSERT_EQ(cursor.at(index), values[index]) << round << " " << index;
    }
  }
}

TEST(Series, KeepsTheAddressesOfALoopNestInOnePatch) {
  Series series;
  for (uint64_t i = 0; i < 3000; ++i) series.set(i, i / 3 * 1000 + i % 3 * 256);
  series.close();
  EXPECT_EQ(series.patches(), 1U);
}

TEST(Native, BlocksRunLoopsWithTheirOwnTripsAndCarriedRegisters) {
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
      for (Loop loop; loop.trip(i < trips); ++i) {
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

/// Follows in scalars what a seeded nest of loops, branches and copies does to four registers.
void random_nest(const Lanes& lanes, std::array<Vector, 4>& registers, std::array<int32_t, 4>& values,
                 uint32_t shape, std::mt19937& run_time, int depth) {
  std::mt19937 source(shape);
  for (int statement = 0; statement < 4; ++statement) {
    const size_t to = source() % 4;
    const size_t from = source() % 4;
    const uint32_t inner = source();
    const uint32_t kind = source() % (depth < 2 ? 6 : 4);
    if (kind == 0) {
      registers[to] = registers[from];
      values[to] = values[from];
    } else if (kind == 1) {
      Lanes::fill(registers[to], values[to] = static_cast<int32_t>(inner % 2 == 0 ? 3 : run_time() % 3));
    } else if (kind == 2 || (kind == 3 && (inner % 4 != 0 || run_time() % 2 == 0))) {
      lanes.add(registers[to], registers[to], registers[from]);
      values[to] = static_cast<int32_t>(static_cast<uint32_t>(values[to]) + values[from]);
    } else if (kind > 3) {
      uint32_t trips = inner % 5 == 0 ? 3 : run_time() % 4;
      for (Loop loop(true, inner % 3 == 0 ? 2 : 1); loop.trip(trips != 0); --trips)
        random_nest(lanes, registers, values, inner, run_time, depth + 1);
    }
  }
}

TEST(Native, TheRecordingComputesWhatTheCodeDid) {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    Ints x(kLanes);
    const auto kernel = [&](int32_t* in) {
      std::mt19937 run_time(seed + block().index);
      copy_in(in_ub(0), in, kLanes);
      for (int call = 0; call < 3; ++call) {
        const Lanes lanes;
        std::array<Vector, 4> registers;
        std::array<int32_t, 4> values{};
        random_nest(lanes, registers, values, seed, run_time, 0);
        for (size_t i = 0; i < 4; ++i) lanes.require(registers[i], values[i]);
      }
    };
    ASSERT_TRUE(run_kernel({3, "--set chip.cores=2"}, kernel, x).is_clean()) << seed;
  }
}

NativeOutcome run_loop(bool counted, uint32_t unroll, int trips) {
  return run_kernel({}, [=] {
    const Lanes lanes;
    Vector value;
    int i = 0;
    for (Loop loop(counted, unroll); loop.trip(i < trips); ++i) {
      Lanes::fill(value, 7);
      lanes.store(in_ub(i * kLanes), value);
    }
  });
}

TEST(Native, InvariantsAreHoistedAndOnlyCountedLoopsAreHardwareLoops) {
  const NativeOutcome hardware = run_loop(true, 1, 100);
  EXPECT_TRUE(hardware.is_clean());
  EXPECT_EQ(hardware.vector_instructions, 2U + 100);
  EXPECT_GT(run_loop(false, 1, 100).function_cycles, hardware.function_cycles + 100);
  EXPECT_EQ(run_loop(true, 4, 100).vector_instructions, 1U + 4 + 100);
  EXPECT_EQ(run_loop(true, Loop::kWhole, 5).vector_instructions, 1U + 5 + 5);
}

TEST(Native, MoreLiveRegistersThanTheCoreHasSpill) {
  const auto spills_with = [](size_t live) {
    return run_kernel({},
                      [=] {
                        const Lanes lanes;
                        std::array<Vector, 40> registers;
                        for (size_t i = 0; i < live; ++i) Lanes::fill(registers[i], 1);
                        for (size_t i = 0; i < live; ++i) lanes.store(in_ub(i * kLanes), registers[i]);
                      })
        .spills;
  };
  EXPECT_EQ(spills_with(32), 0U);
  EXPECT_GE(spills_with(40), 8U);
}

TEST(Native, APostUpdateAdvancesTheKernelsOwnPointer) {
  ptrdiff_t advanced = 0;
  EXPECT_TRUE(run_kernel({}, [&] {
                const Lanes lanes;
                const Vector zeros;
                int32_t* to = in_ub(0);
                for (Loop loop; loop.trip(to != in_ub(3 * kLanes));)
                  issue("pto.vsts", vec<int32_t>(zeros), ub(to), kLanes, mask<int32_t>(lanes.all),
                        ub_out<int32_t>(to));
                advanced = to - in_ub(0);
              }).is_clean());
  EXPECT_EQ(advanced, 3 * kLanes);
}

TEST(Native, StoresThroughPointersReachBothPasses) {
  Ints out(kLanes);
  const auto kernel = [](int32_t* to) {
    for (int round = 5; round < 7; ++round) {
      std::fill_n(in_ub(0), kLanes, round);
      const Lanes lanes;
      Vector value;
      Lanes::load(value, in_ub(0));
      lanes.require(value, round);
      lanes.store(in_ub(kLanes), value);
    }
    copy_out(to, in_ub(kLanes), kLanes - 1);
    to[kLanes - 1] = 9;
  };
  EXPECT_TRUE(run_kernel({}, kernel, out).is_clean());
  Ints expected(kLanes, 6);
  expected.back() = 9;
  EXPECT_EQ(out, expected);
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
  const auto flag = [](const char* name) {
    issue(name, attr("src_pipe", "PIPE_V"), attr("dst_pipe", "PIPE_MTE2"), attr("event_id", "EVENT_ID1"));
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
  fails(__LINE__, "can never finish", [&](int32_t*) { flag("pto.wait_flag"); });
  fails(__LINE__, "comes later", [&](int32_t*) { flag("pto.wait_flag"), flag("pto.set_flag"); });
  fails(__LINE__ + 1, "more than 5000 instructions", [](int32_t*) {
    for (Loop loop; loop.trip(true);) continue;
  });
}

TEST(Native, AMissingBarrierIsARaceUnlessOneVariableCarriesBothAccesses) {
  const int store_line = __LINE__ + 6;
  const auto run = [](bool same_variable) {
    return run_kernel({}, [=] {
      const Lanes lanes;
      Vector stored;
      Vector loaded;
      lanes.store(in_ub(0), stored);
      Lanes::load(same_variable ? stored : loaded, in_ub(0));
    });
  };
  EXPECT_TRUE(run(true).is_clean());
  const NativeOutcome race = run(false);
  EXPECT_TRUE(race.says("[race]"));
  for (const int line : {store_line, store_line + 1})
    EXPECT_TRUE(race.says("native_test.cpp:" + std::to_string(line)));
}

TEST(Native, AFifthUnalignedLoadRegisterIsRefused) {
  const auto run = [](size_t count) {
    Ints x(2 * kLanes);
    const auto kernel = [=](int32_t* in) {
      copy_in(in_ub(0), in, 2 * kLanes);
      const Lanes lanes;
      std::array<Stream, 5> streams;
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
}  // namespace aivsim::testing
