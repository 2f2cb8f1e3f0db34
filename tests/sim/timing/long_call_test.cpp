#include "sim/timing/core/long_call.h"

#include <random>

#include <gtest/gtest.h>

#include "isa/base/strings.h"
#include "sim/output/report/writers.h"
#include "sim/stream/calls.h"
#include "sim/timing/simulation.h"
#include "sim/timing/units/register_file.h"
#include "sim/timing/units/unified_buffer.h"
#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

/// A pipeline with few states. Each event takes a cycle more than the state's number, and changes it by its
/// id.
class Counter final : public SegmentRunner {
 public:
  void take(const Event& event) {
    cycles += 1 + state;
    state = (state + event.on.id) % 7;
    ++events;
  }
  void run_segment(const Segment& segment) override {
    for (const Event& event : segment.events) take(event);
  }
  TimedCall measure_segment(const Segment& segment) override {
    const Cycle before = cycles;
    run_segment(segment);
    return {{.cycles = cycles - before}, {{0, segment.events.size()}}};
  }
  void count_segment(const TimedCall& cost) override { skipped_events += cost.tallies.at(0).second; }
  StateWords pipeline_state() const override {
    StateWords words(cycles);
    words.add(state);
    return words;
  }

  Cycle cycles = 0;
  Cycle state = 0;
  uint64_t events = 0;
  uint64_t skipped_events = 0;
};

TEST(LongCall, RoundsOfKnownSegmentsAreCountedAndNotRun) {
  for (const uint32_t kinds : {1, 3}) {
    std::mt19937 random(1);
    Counter plain;
    Counter quick;
    SegmentMemo memo;
    LongCall call(quick, memo, 10);
    for (int sweep = 0; sweep < 400; ++sweep) {
      const auto change = static_cast<uint8_t>(1 + random() % kinds);
      for (int trip = 1; trip <= 1500; ++trip) {
        const Event event{
            nullptr, 0, trip == 1500 ? EventKind::kLoopExit : EventKind::kLoopRepeat, {.id = change}};
        plain.take(event);
        const Event* next = &event;
        const Span* spans = nullptr;
        call.add(next, next + 1, spans);
      }
    }
    const FunctionRun skipped = call.finish();
    EXPECT_EQ(quick.cycles + skipped.cycles, plain.cycles);
    EXPECT_EQ(quick.state, plain.state);
    EXPECT_EQ(quick.events + quick.skipped_events, plain.events);
    // Each of the 7 states meets each kind anew once, and a path with at most 6 steps comes before that or
    // the end.
    EXPECT_LE(quick.events, 1500U * 7 * (7 * kinds + 1));
  }
}

/// One function that sweeps the same bytes again and again, on a chip with some parameters of its own.
class RandomSweeps {
 public:
  explicit RandomSweeps(uint32_t seed) : random_(seed) {}

  Script script() {
    const int trips = 3 + pick(40);
    const int loops = 1 + pick(2);
    const int steps = 2 + pick(12);
    Script all{ops::function(), ops::count_from("%lanes", 0),
               ops::loop("%sweep", 60'000 / (trips * loops * (steps + 1))),
               fmt::format("%turn = arith.remui %sweep, %x{} : index", 1 + pick(3)),
               ops::advance("%base", "%u0", "%turn", 32 * pick(12))};
    for (int loop = 0; loop < loops; ++loop) {
      all.insert(
          all.end(),
          {fmt::format(
               "%sum{0} = scf.for %i = %x{1} to %x{2} step %x1 iter_args(%carried = %ones) -> ({3}) {{", loop,
               pick(8) == 0 ? 1 : 0, trips, ops::kVector),
           ops::advance("%here", "%base", "%i", pick(4) == 0 ? 32 : 256),
           ops::advance("%there", "%u32768", "%i", 256)});
      std::vector<std::string> values{"%ones", "%carried"};
      for (int step = 0; step < steps; ++step) all.push_back(operation(values));
      all.insert(all.end(),
                 {fmt::format("scf.yield {} : {}", any(values), ops::kVector), ops::kEnd,
                  ops::store(fmt::format("%sum{}", loop), "%u65536"), pick(2) == 0 ? barrier() : ""});
    }
    all.insert(all.end(), {ops::kEnd, ops::kEnd});
    return all;
  }

  std::vector<std::string> settings() {
    static const std::vector<std::string> keys = split(
        "vector.release_cycles vector.dispatch_width vector.fetch_ahead vector.compute_delay "
        "vector.access_delay vector.post_update_cycles vector.loop_setup_cycles vector.loop_fill_cycles "
        "vector.outer_loop_cycles vector.shared_queue vector.shared_queue_cycles vector.load_queue "
        "vector.load_queue_cycles vector.ports vector.port_queue vector.early_wakeup_cycles "
        "vector.switch_cycles vector.barrier_queue_cycles vector.barrier_retire_cycles ub.store_delay "
        "ub.store_buffer ub.ports timing.vadd.interval timing.vlds.latency");
    std::vector<std::string> chosen;
    for (int count = pick(5); count > 0; --count)
      chosen.push_back(fmt::format("{}={}", any(keys), 2 + pick(14)));
    if (pick(4) == 0) chosen.push_back(fmt::format("vector.physical_registers={}", 35 + pick(10)));
    return chosen;
  }

 private:
  int pick(int count) { return static_cast<int>(random_() % count); }
  std::string any(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }
  std::string barrier() { return ops::mem_bar(any({"VST_VLD", "VLD_VST", "VST_VST", "VV_ALL"})); }

  std::string operation(std::vector<std::string>& values) {
    const std::string name = fmt::format("%v{}", values.size());
    const std::string place = any({"%here", "%here", "%there", "%base"});
    const std::string a = values.back();
    const std::string b = any(values);
    const int kind = pick(24);
    if (kind == 0) return barrier();
    if (kind == 1) return ops::scatter(b, place, "%lanes");
    if (kind < 6) return ops::store(a, place);
    values.push_back(name);
    if (kind == 6) return ops::gather(name, place, "%lanes");
    if (kind < 12) return ops::load(name, place);
    if (kind < 14)
      return fmt::format("{0} = pto.vcadd {1}, %all : {2}, !pto.mask<b32> -> {2}", name, a, ops::kVector);
    if (kind < 17)
      return fmt::format("{0} = pto.vmula {1}, {2}, {2}, %all : {3}, {3}, {3}, !pto.mask<b32> -> {3}", name,
                         a, b, ops::kVector);
    return fmt::format("{0} = pto.{1} {2}, {3}, %all : {4}, {4}, !pto.mask<b32> -> {4}", name,
                       any({"vadd", "vadd", "vmul", "vmax", "vdiv"}), a, b, ops::kVector);
  }

  std::mt19937 random_;
};

uint32_t seed_count(uint32_t usual) {
  const char* const wanted = std::getenv("AIVSIM_SEEDS");
  return parse_number<uint32_t>(wanted == nullptr ? "" : wanted).value_or(usual);
}

TEST(LongCall, ChangesNoCycleOfRandomSweeps) {
  for (uint32_t seed = 0; seed < seed_count(24); ++seed) {
    RandomSweeps random(seed);
    const Script script = random.script();
    testing::Setup setup{.settings = random.settings(), .options = {.blocks = 1 + seed % 2, .check = false}};
    const bool is_cut_short = seed % 6 == 5;
    if (is_cut_short) setup.options.max_instructions = 50'000;
    const LaunchResult quick = run_script(script, setup).result;
    setup.options.shortcuts = false;
    const LaunchResult plain = run_script(script, setup).result;
    ASSERT_EQ(plain.is_partial, is_cut_short) << summary_of(plain);
    const Config& config = config_with(setup.settings);
    ASSERT_EQ(json_report(quick, config), json_report(plain, config)) << "seed " << seed;
  }
}

/// The pipeline with its UB and registers, which takes the events of one function in any order.
class PipelineBench {
 public:
  using Digest = FunctionCall::Digest;

  struct Input {
    Event event;
    std::vector<Span> spans{};
  };

  PipelineBench(const Code& code, const Config& config)
      : core_{config}, decoded_(code, config), costs_(code.insts.size()) {
    const auto is_begin = [](const Inst& inst) { return inst.step == Step::kBeginFunction; };
    function_ = code.function_at(std::find_if(code.insts.begin(), code.insts.end(), is_begin)->id);
    pipeline_.ub.bind(ub_);
    pipeline_.registers.bind(registers_);
    pipeline_.masks.bind(masks_);
    sc_core::sc_start(1, sc_core::SC_NS);
    pipeline_.begin_launch({decoded_, costs_});
  }

  /// So few that different sequences of them often lead to states that differ in one part only. The
  /// first stands for a scalar instruction, which lets time pass.
  std::vector<Input> few_inputs(std::mt19937& random) const {
    std::vector<Input> inputs{{{&function_.front()}}};
    for (const size_t count = 2 + random() % 3; inputs.size() < count;) {
      const Inst& inst = function_[1 + random() % (function_.size() - 2)];
      if (inst.folded) continue;
      Event event{&inst};
      if (inst.step == Step::kLoopEnter) event.kind = EventKind::kLoopEnter;
      if (inst.step == Step::kLoopNext)
        event.kind = random() % 2 == 0 ? EventKind::kLoopRepeat : EventKind::kLoopExit;
      if (const UopKind kind = decoded_[inst].kind; kind == UopKind::kLoad || kind == UopKind::kStore) {
        inputs.insert(inputs.end(), {{event, any_spans(random)}, {event, any_spans(random)}});
      } else {
        inputs.push_back({event});
      }
    }
    return inputs;
  }

  void begin() {
    pipeline_.begin_function(function_.front());
    cost_up_to(pipeline_.run_so_far());
  }
  Digest state() const {
    const StateWords state = pipeline_.state();
    return digest_of(std::as_bytes(std::span(state.words)));
  }
  // Each gives all that it cost.
  Digest feed(const Input& input) {
    pipeline_.feed(input.event, input.spans, nullptr);
    return cost_up_to(pipeline_.run_so_far());
  }
  Digest end() { return cost_up_to(pipeline_.end_function()); }

 private:
  /// Some collide with themselves.
  static std::vector<Span> any_spans(std::mt19937& random) {
    std::vector<Span> spans{{.address = 128 * (random() % 8), .bytes = kVectorBytes}};
    if (random() % 3 == 0) spans.push_back({.address = spans[0].address + 1024, .bytes = kVectorBytes});
    return spans;
  }

  Digest cost_up_to(const FunctionRun& run) {
    std::vector<CauseCycles> costs{{static_cast<uint64_t>(run.cycles - std::exchange(now_, run.cycles))}};
    for (const Inst& inst : function_) costs.push_back(std::exchange(costs_[inst.id].causes, {}));
    return digest_of(std::as_bytes(std::span(costs)));
  }

  Simulation simulation_;
  CoreContext core_;
  UnifiedBuffer ub_{"ub", core_};
  RegisterFile registers_{"registers", core_};
  MaskUnit masks_{"masks", core_};
  VectorPipeline pipeline_{"pipeline", core_};
  DecodedCode decoded_;
  std::vector<InstCost> costs_;
  std::span<const Inst> function_;
  Cycle now_ = 0;
};

TEST(LongCall, AStateAndAnEventDecideTheCostAndTheNextState) {
  using Digest = PipelineBench::Digest;
  size_t comparisons = 0;
  for (uint32_t seed = 0; seed < seed_count(24); ++seed) {
    RandomSweeps sweeps(seed);
    const std::string text = kernel_of(sweeps.script());
    std::vector<std::string> settings = sweeps.settings();
    // With these, the units, UB and the free registers remember what the values no longer show.
    if (seed % 2 != 0) {
      settings.insert(settings.end(),
                      {"timing.vadd_int.interval=12", "timing.vsts.interval=16", "vector.release_cycles=16",
                       "vector.registers=8", "vector.physical_registers=10"});
    }
    const Code code = lower_text(text, settings);
    PipelineBench bench(code, config_with(settings));
    std::mt19937 random(seed);
    for (int choice = 0; choice < 8; ++choice) {
      const std::vector<PipelineBench::Input> inputs = bench.few_inputs(random);
      std::map<std::pair<Digest, size_t>, std::pair<Digest, Digest>> outcomes;
      const size_t idle_of_8 = random() % 7;
      for (int call = 0; call < 60; ++call) {
        bench.begin();
        Digest state = bench.state();
        for (size_t left = 1 + random() % 32; left-- > 0;) {
          const size_t next = left == 0                  ? inputs.size()
                              : random() % 8 < idle_of_8 ? 0
                                                         : random() % inputs.size();
          const Digest cost = left == 0 ? bench.end() : bench.feed(inputs[next]);
          const std::pair outcome{cost, left == 0 ? Digest{} : bench.state()};
          const auto [known, is_new] = outcomes.try_emplace({state, next}, outcome);
          ASSERT_TRUE(known->second == outcome) << "seed " << seed << ": a describe() leaves something out";
          comparisons += is_new ? 0 : 1;
          state = outcome.second;
        }
      }
    }
  }
  EXPECT_GT(comparisons, 500U * seed_count(24));
}

}  // namespace
}  // namespace aivsim::testing
