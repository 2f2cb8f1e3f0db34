// The vector pipeline against formulas. Most tests take the cost of a trip from two runs of different length.
#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include "sim/timing/timing.h"
#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

using Settings = std::vector<std::string>;

const std::string kFloats = "!pto.vreg<64xf32>";

/// An f32 operation on one or two registers.
std::string compute(const std::string& result, const std::string& op, const std::string& a,
                    const std::string& b = {}) {
  return fmt::format("{} = pto.{} {}, {}%all : {}, {}!pto.mask<b32> -> {}", result, op, a,
                     b.empty() ? "" : b + ", ", kFloats, b.empty() ? "" : kFloats + ", ", kFloats);
}

std::string as_floats(const std::string& result, const std::string& integers) {
  return fmt::format("{} = pto.vbitcast {} : {} -> {}", result, integers, ops::kVector, kFloats);
}

LaunchResult timed(const Script& script, const Settings& settings = {}) {
  const Outcome outcome = run_script(script, {.settings = settings, .options = {.check = false}});
  EXPECT_FALSE(outcome.result.faulted()) << outcome.diagnostics();
  return outcome.result;
}

/// One function. `%f` is a register of floats, and `%here` a pointer that advances a register in each trip.
FunctionCost looped(const Script& body, int trips, const Settings& settings = {}) {
  Script script{ops::function(), as_floats("%f", "%ones"), ops::loop("%i", trips),
                ops::advance("%here", "%u0", "%i", 256)};
  script.insert(script.end(), body.begin(), body.end());
  script.insert(script.end(), {ops::kEnd, ops::kEnd});
  return timed(script, settings).functions.at(0);
}

double per_trip(const Script& body, const Settings& settings = {}) {
  return static_cast<double>(looped(body, 480, settings).cycles - looped(body, 240, settings).cycles) / 240;
}

Cause main_cause(const FunctionCost& cost) {
  return static_cast<Cause>(std::max_element(cost.causes.begin(), cost.causes.end()) - cost.causes.begin());
}

/// `count` independent operations on what a trip loads, so that none can be hoisted.
Script independent(const std::string& op, int count, bool binary = true) {
  Script body{ops::load("%in", "%here"), as_floats("%v", "%in")};
  for (int i = 0; i < count; ++i)
    body.push_back(compute(fmt::format("%r{}", i), op, "%v", binary ? "%f" : ""));
  return body;
}

FunctionCost chain(const std::string& op, bool binary, int length, const Settings& settings = {}) {
  Script script{ops::function(), as_floats("%r0", "%ones")};
  for (int i = 0; i < length; ++i)
    script.push_back(compute(fmt::format("%r{}", i + 1), op, fmt::format("%r{}", i), binary ? "%r0" : ""));
  script.emplace_back(ops::kEnd);
  return timed(script, settings).functions.at(0);
}

TEST(Pipeline, DependentChainCostsItsForwardingTimes) {
  const auto per_link = [](const std::string& op, bool binary, const Settings& settings = {}) {
    return static_cast<double>(chain(op, binary, 60, settings).cycles -
                               chain(op, binary, 20, settings).cycles) /
           40;
  };
  EXPECT_EQ(per_link("vadd", true), 7 - 4);
  EXPECT_EQ(per_link("vmul", true), 8 - 4);
  EXPECT_EQ(per_link("vexp", false), 16 - 3);
  EXPECT_EQ(per_link("vcadd", false), 22 - 3);
  EXPECT_EQ(per_link("vadd", true, {"timing.vadd.latency=20"}), 20 - 4);
  EXPECT_EQ(per_link("vadd", true, {"timing.vadd.latency=3"}), 2) << "the least forwarding time";
  EXPECT_EQ(main_cause(chain("vexp", false, 60)), Cause::kDependency);
}

TEST(Pipeline, OneLoadAddStoreIsTheSumOfItsStages) {
  const Script script{ops::function(), ops::load("%a", "%u0"), ops::add("%sum", "%a", "%a"),
                      ops::store("%sum", "%u4096"), ops::kEnd};
  // Start, dispatch, load to add, add to store, the store, drain. The load is no later than the masks.
  const Settings slow_loads{"timing.vlds.latency=30"};
  EXPECT_EQ(timed(script, slow_loads).functions.at(0).cycles, 19U + 2 + (30 - 3) + (7 - 2) + 9 + 12);
}

TEST(Pipeline, PortBoundLoopSharesItsWorkAmongThePorts) {
  EXPECT_NEAR(per_trip(independent("vadd", 12)), 12.0 / 2, 0.02);
  EXPECT_NEAR(per_trip(independent("vadd", 12), {"vector.ports=1"}), 12.0 / 1, 0.02);
  EXPECT_NEAR(per_trip(independent("vadd", 12), {"vector.ports=3"}), 12.0 / 3, 0.02);
  EXPECT_NEAR(per_trip(independent("vexp", 3, false)), 3.0 * 4 / 2, 0.02) << "an interval of 4";
  EXPECT_NEAR(per_trip(independent("vcmax", 4, false)), 4, 0.02) << "one port only";
  EXPECT_EQ(main_cause(looped(independent("vadd", 12), 100)), Cause::kPort);
}

TEST(Pipeline, AnIntervalBlocksOnlyItsOwnUnit) {
  Script body = independent("vexp", 2, false);
  for (int i = 0; i < 4; ++i) body.push_back(compute(fmt::format("%s{}", i), "vadd", "%v", "%f"));
  EXPECT_NEAR(per_trip(body, {"timing.vexp.interval=8"}), 2.0 * 8 / 2, 0.02);
}

TEST(Pipeline, DispatchWidthBoundsALoop) {
  EXPECT_NEAR(per_trip(independent("vadd", 7), {"vector.ports=8", "vector.dispatch_width=2"}), 8.0 / 2, 0.02);
  EXPECT_NEAR(per_trip({ops::load("%a", "%here")}), 1, 0.02) << "one trip begins in a cycle";
}

TEST(Pipeline, FewPhysicalRegistersBoundALoopByLittlesLaw) {
  // A register is held from dispatch until its load retires, and eight are shared by all trips.
  const Settings settings{"vector.registers=4", "vector.physical_registers=9", "timing.vlds.latency=78"};
  const Script body{ops::load("%a", "%here")};
  EXPECT_NEAR(per_trip(body, settings), (2.0 + 78) / 8, 1.2);
  EXPECT_EQ(main_cause(looped(body, 100, settings)), Cause::kRegisters);
}

/// Loads of `count` registers that lie `apart` bytes from each other.
Script loads(int count, int apart) {
  Script body;
  for (int i = 0; i < count; ++i) {
    body.push_back(ops::advance(fmt::format("%p{}", i), fmt::format("%u{}", i * apart), "%i", 256));
    body.push_back(ops::load(fmt::format("%v{}", i), fmt::format("%p{}", i)));
  }
  return body;
}

TEST(Pipeline, LoadBoundLoopRunsAtTheRateOfTheUbPorts) {
  EXPECT_NEAR(per_trip(loads(8, 256)), 8.0 / 2, 0.02);
  EXPECT_NEAR(per_trip(loads(8, 256), {"ub.ports=1"}), 8, 0.02);
  EXPECT_EQ(main_cause(looped(loads(8, 256), 100)), Cause::kUbPort);
}

/// The addition of the vendor's tile benchmark.
Script streaming_add(int trips) {
  return {fmt::format(R"(pto.vecscope {{
      %e0, %e1, %e2, %e3 = scf.for %i = %x0 to %x{0} step %x1
          iter_args(%pa = %u0, %pb = %u65536, %pc = %u131072, %left = %w99999) -> ({1}, {1}, {1}, i32) {{
        %a, %na = pto.vlds %pa[%x64] : {1} -> {2}, {1}
        %b, %nb = pto.vlds %pb[%x64] : {1} -> {2}, {1}
        %some, %rest = pto.plt_b32 %left : i32 -> {3}, i32
        %af = pto.vbitcast %a : {2} -> {4}
        %bf = pto.vbitcast %b : {2} -> {4}
        %cf = pto.vadd %af, %bf, %some : {4}, {4}, {3} -> {4}
        %c = pto.vbitcast %cf : {4} -> {2}
        %nc = pto.vsts %c, %pc[%x64], %some : {2}, {1}, {3} -> {1}
        scf.yield %na, %nb, %nc, %rest : {1}, {1}, {1}, i32
      }} }})",
                      trips, ops::kUb, ops::kVector, ops::kMask, kFloats)};
}

TEST(Pipeline, StoresWaitForTheCyclesThatLoadsLeave) {
  EXPECT_NEAR(per_trip(Script(3, ops::store("%ones", "%here"))), 3, 0.02) << "one store in a cycle";
  EXPECT_NEAR(per_trip({ops::store("%ones", "%here")}, {"ub.store_buffer=2", "ub.store_delay=9"}),
              (9.0 + 1) / 2, 0.02)
      << "each has its place in the buffer until it is written";
  for (const int trips : {32, 128, 256})
    EXPECT_NEAR(timed(streaming_add(trips)).functions.at(0).cycles, 40 + 2 * trips, 0.1 * trips)
        << "as on the vendor's simulator";
}

/// The times of a function's events, from its launch.
std::vector<Times> times_of(const Script& script) {
  struct Log final : TimesSink {
    void add(size_t track, const Times& times) override {
      if (track == kFunctionTrack) all.push_back(times);
    }
    std::vector<Times> all;
  } log;
  const auto timer = [&](TimedLaunch launch) {
    launch.sinks[0] = &log;
    time_launch(config_with(), launch);
  };
  run_script(script, {.options = {.check = false, .timer = timer}});
  return log.all;
}

TEST(Pipeline, LoadsRetireTwoInACycleWhileSixStoresWait) {
  // As in the vendor's log of an addition of 32 trips.
  const std::vector<Times> times = times_of(streaming_add(32));
  // From the end: the loop's edge, the store, the addition, the mask, and the two loads.
  const auto of = [&](size_t trip, size_t from_end) {
    return times.end()[-static_cast<ptrdiff_t>((31 - trip) * 6 + from_end)];
  };
  for (size_t trip = 2; trip < 16; ++trip) {
    EXPECT_EQ(of(trip, 6).retire, of(trip - 1, 5).retire);
    EXPECT_EQ(of(trip, 6).retire, of(trip - 1, 6).retire + 1);
  }
  EXPECT_EQ(of(5, 2).issue, of(0, 2).issue + 5);
  EXPECT_GT(of(6, 2).issue, of(20, 6).issue) << "the seventh store has no place until the loads pause";
  EXPECT_NEAR(of(0, 2).retire, 61, 1);
  EXPECT_NEAR(of(31, 5).retire, 66, 1);
}

TEST(Pipeline, EachUnitsInstructionsTakeThePortsInTurn) {
  // The two long ones of a trip never share a port, unless a third of their unit comes between them.
  const auto with = [](const Script& order) {
    Script body{ops::load("%in", "%here"), as_floats("%v", "%in")};
    for (const std::string& op : order)
      body.push_back(compute(fmt::format("%r{}", body.size()), op, "%v", "%f"));
    return per_trip(body, {"timing.vadd.interval=10"});
  };
  EXPECT_NEAR(with({"vadd", "vadd", "vsub", "vsub"}), 10 + 1, 0.05);
  EXPECT_NEAR(with({"vadd", "vsub", "vadd", "vsub"}), 2 * 10, 0.05);
  EXPECT_NEAR(with({"vadd", "vmul", "vadd", "vmul"}), 10, 0.05);
}

TEST(Pipeline, AReductionHoldsTheAdderOfItsPort) {
  Script body = independent("vcmax", 1, false);
  body.push_back(compute("%sum", "vadd", "%v", "%f"));
  EXPECT_NEAR(per_trip(body, {"vector.ports=1", "timing.vcmax.adder_cycles=1"}), 2, 0.05);
  // Reductions follow one another, so it is the additions that wait, and then catch up together.
  const auto first_sum = [](const std::string& setting) {
    return timed({ops::function(), as_floats("%f", "%ones"), compute("%most", "vcmax", "%f"),
                  compute("%a", "vabs", "%f"), compute("%b", "vexp", "%a"), ops::kEnd},
                 {"vector.ports=1", setting})
        .functions.at(0)
        .cycles;
  };
  EXPECT_EQ(first_sum("timing.vcmax.adder_cycles=40"), first_sum("timing.vcmax.adder_cycles=10") + 30);
}

TEST(Pipeline, AnEmulatedOperationIsItsSteps) {
  const auto divide = [](const std::string& result, const std::string& operand) {
    return fmt::format("{0} = pto.vdiv {1}, %ones, %all : {2}, {2}, {3} -> {2}", result, operand,
                       ops::kVector, ops::kMask);
  };
  const auto once = [&](int steps, int chains) {
    return timed({ops::function(), divide("%q", "%ones"), ops::kEnd},
                 {"timing.vdiv_int.latency=14", fmt::format("timing.vdiv_int.steps={}", steps),
                  fmt::format("timing.vdiv_int.chains={}", chains)})
        .functions.at(0)
        .cycles;
  };
  EXPECT_EQ(once(41, 1) - once(21, 1), 20 * (14 - 4U));
  EXPECT_EQ(once(41, 2) - once(21, 2), 10 * (14 - 4U));
  EXPECT_NEAR(per_trip({ops::load("%in", "%here"), divide("%q", "%in")},
                       {"timing.vdiv_int.steps=6", "timing.vdiv_int.interval=4"}),
              6 * 4.0 / 2, 0.1);
}

TEST(Pipeline, LoadsFromOneBankTakeTurns) {
  // Only the last load of a trip and the first of the next are in different banks.
  EXPECT_NEAR(per_trip(loads(8, 512)), 8 - 1, 0.02);
  EXPECT_NEAR(per_trip(loads(8, 0)), 8.0 / 2, 0.02) << "identical reads merge";
  EXPECT_EQ(main_cause(looped(loads(8, 512), 100)), Cause::kBankConflict);
}

Script gather_with_step(int step) {
  return {ops::count_from("%lanes", 0),
          fmt::format("%at = pto.vmuls %lanes, %w{0}, %all : {1}, i32, {2} -> {1}", step, ops::kVector,
                      ops::kMask),
          ops::gather("%v", "%here", "%at")};
}

TEST(Pipeline, GatherTakesATurnForEachRowOfASubBank) {
  EXPECT_NEAR(per_trip(gather_with_step(1)), 2, 0.02);
  EXPECT_NEAR(per_trip(gather_with_step(4)), 2 * 4, 0.02) << "64 lanes on 16 sub-banks";
  EXPECT_NEAR(per_trip(gather_with_step(64)), 2 * 64, 0.02) << "all on one";
}

TEST(Pipeline, BarriersFollowOneAnotherAtTheirOwnPace) {
  EXPECT_EQ(per_trip({ops::mem_bar("VLD_VST")}), 18 + 2 + 1);
  EXPECT_EQ(per_trip({ops::mem_bar("VST_VLD")}), 7 + 2 + 2);
  EXPECT_EQ(per_trip({ops::mem_bar("VV_ALL")}, {"vector.full_barrier.release=30"}), 30 + 2 + 2);
  const Script spill{ops::mem_bar("VLD_VST"), ops::store("%ones", "%here")};
  EXPECT_EQ(per_trip(spill), 18 + 4 + 3) << "the next barrier queues behind the store";
  EXPECT_EQ(main_cause(looped(spill, 100)), Cause::kBarrier);
}

TEST(Pipeline, AnOuterTripPaysForItsScalarInstructions) {
  const auto outer_cost = [](const std::string& base, const Settings& settings = {}) {
    return per_trip(
               {ops::loop("%j", 20), ops::advance("%p", base, "%j", 256), ops::load("%v", "%p"), ops::kEnd},
               settings) -
           20;
  };
  EXPECT_EQ(outer_cost("%here"), 5) << "as published for indexed accesses";
  EXPECT_EQ(outer_cost("%here", {"vector.address_cycles=12"}), 5 + 10);
  EXPECT_EQ(outer_cost("%here", {"vector.outer_loop_cycles=4", "vector.loop_setup_cycles=7"}), 5 + 3 + 5);
  EXPECT_EQ(main_cause(looped({ops::loop("%j", 2), ops::load("%v", "%here"), ops::kEnd}, 100)), Cause::kLoop);
}

TEST(Pipeline, AnUnalignedStreamIsAChainThatAFlushInterrupts) {
  const auto with = [](const Settings& settings) {
    return per_trip(
        {"%start = pto.init_align : !pto.align",
         fmt::format("%held = pto.vstus %start, %w3, %ones, %here : !pto.align, i32, {}, {} -> !pto.align",
                     ops::kVector, ops::kUb),
         fmt::format("pto.vstas %held, %here, %w3 : !pto.align, {}, i32", ops::kUb)},
        settings);
  };
  EXPECT_EQ(with({"vector.stream_restart_cycles=30"}), 30 + 1);
}

TEST(Pipeline, SoftwareLoopsPayForEachTrip) {
  EXPECT_EQ(per_trip({ops::load("%v", "%here")},
                     {"vector.loop_depth=0", "vector.software_loop_cycles=9", "vector.scalar_cycles=0"}),
            9);
}

TEST(Pipeline, QueuedLaunchesOverlap) {
  const auto launches = [](int count) {
    return timed({ops::loop("%n", count), ops::vector_write("%u0"), ops::kEnd}).functions.at(0).cycles;
  };
  EXPECT_EQ(launches(5), launches(1) + 4 * (launches(1) - 20));
}

Script random_body(std::mt19937& random) {
  Script body{ops::load("%v0", "%here")};
  for (int values = 1; values < 12;) {
    const auto any = [&] { return fmt::format("%v{}", random() % values); };
    const std::string next = fmt::format("%v{}", values);
    const unsigned kind = random() % 8;
    if (kind == 0) body.push_back(ops::mem_bar(std::array{"VST_VLD", "VLD_VST", "VV_ALL"}[random() % 3]));
    if (kind == 1) body.push_back(ops::store(any(), "%here"));
    if (kind == 2) body.push_back(ops::scatter(any(), "%here", "%ones"));
    if (kind == 3) body.push_back(ops::gather(next, "%here", "%ones"));
    if (kind == 4) body.push_back(ops::load(next, fmt::format("%u{}", random() % 64 * 32)));
    if (kind >= 5) body.push_back(ops::add(next, any(), any()));
    values += kind >= 3 ? 1 : 0;
  }
  return body;
}

TEST(Pipeline, EveryCycleHasOneCauseOnAnyChip) {
  const std::vector<Settings> chips{
      {},
      {"vector.registers=4", "vector.physical_registers=6", "vector.mask_registers=4",
       "vector.physical_masks=6"},
      {"vector.shared_queue=1", "vector.port_queue=1", "vector.load_queue=1", "ub.store_buffer=1"},
      {"vector.ports=1", "ub.ports=1", "vector.dispatch_width=1", "ub.store_delay=0"},
      {"vector.ports=16", "ub.ports=16", "ub.write_ports=16", "vector.wakeup_cycles=100",
       "ub.bank_groups=1"}};
  std::mt19937 random(4);
  for (int round = 0; round < 20; ++round) {
    const Script body = random_body(random);
    for (const Settings& chip : chips) {
      const FunctionCost cost = looped(body, 6, chip);
      EXPECT_EQ(std::accumulate(cost.causes.begin(), cost.causes.end(), uint64_t{0}), cost.cycles);
      EXPECT_GE(cost.cycles, cost.instructions / config_with(chip).vector.dispatch_width);
    }
  }
}

}  // namespace
}  // namespace aivsim::testing
