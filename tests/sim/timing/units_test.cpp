// Each module of a core by itself, and a user's own in its place.
#include <gtest/gtest.h>

#include "sim/timing/memory/global_memory.h"
#include "sim/timing/units/register_file.h"
#include "sim/timing/units/unified_buffer.h"
#include "tests/sim/timing/platform.h"
#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

uint64_t count_of(const CoreContext& core, const std::string& name) {
  std::map<std::string, uint64_t> counts;
  core.counters.add_to(counts);
  return counts.at(name);
}

TEST(Units, UbRefusesWhatItsPortsAndBanksCannotTake) {
  using Refusal = UbInterface::Refusal;
  const Simulation simulation;
  CoreContext core{config_with({"ub.ports=2", "ub.bank_groups=8", "ub.banks_per_group=2"})};
  UnifiedBuffer ub("ub", core);
  const auto read = [&](Cycle now, uint64_t address) {
    const Span span{.address = address, .bytes = kVectorBytes};
    return ub.read(now, ub.footprint({&span, 1}, 0), 1, false).refusal;
  };
  ub.begin_function();
  EXPECT_EQ(read(10, 0), Refusal::kNone);
  EXPECT_EQ(read(10, 512), Refusal::kBank);
  EXPECT_EQ(read(10, 256), Refusal::kNone);
  EXPECT_EQ(read(10, 256), Refusal::kPort);
  EXPECT_EQ(read(11, 512), Refusal::kNone);
  EXPECT_EQ(count_of(core, "ub.vector_reads"), 3U);

  // An engine that moves 64 bytes in each cycle has a quarter of the banks.
  EXPECT_EQ(ub.dma_access(Pipe::kMte2, 100, 6400, 100), 100);
  EXPECT_EQ(ub.dma_contention(150, 80), 20);
  EXPECT_EQ(ub.dma_contention(200, 80), 0);
}

TEST(Units, ARegisterIsFreeWhenItsNameAndItsReadersAreDone) {
  const Simulation simulation;
  CoreContext core{config_with({"vector.registers=4", "vector.physical_registers=8"})};
  RegisterFile file("file", core);
  const auto names = file.begin_function(0);
  PhysicalRegister& first = file.rename(0, 3);
  EXPECT_EQ(names[3], &first);
  for (int i = 0; i < 7; ++i) file.rename(1, 3);
  EXPECT_EQ(file.available(2, 1), 0U);
  ASSERT_TRUE(first.drop(100));
  file.release(3, first);
  EXPECT_EQ(file.available(99, 1), 0U);
  EXPECT_EQ(file.available(100, 1), 1U);
  EXPECT_EQ(file.in_use(100), 7U);
  EXPECT_EQ(count_of(core, "vector_registers.stall_cycles"), 2U);
}

/// It takes any number of accesses at once, and each is late by the same cycles.
class FlatUb final : public sc_core::sc_module, public UbInterface {
 public:
  FlatUb(const sc_core::sc_module_name& name, int32_t late) : sc_module(name), late_(late) {}

  void begin_launch() override {}
  void begin_function() override {}
  Footprint footprint(std::span<const Span> /*spans*/, int32_t /*passes*/) const override { return {}; }
  Grant read(Cycle /*now*/, const Footprint& /*access*/, int32_t /*interval*/, bool /*exclusive*/) override {
    return {.late = late_};
  }
  Grant write(Cycle /*now*/, Footprint& /*access*/, int32_t /*interval*/) override { return {.late = late_}; }
  Cycle scalar_access(Cycle /*now*/, const Span& /*span*/) override { return 1; }
  Cycle dma_access(Pipe /*engine*/, Cycle /*now*/, uint32_t /*bytes*/, Cycle cycles) override {
    return cycles;
  }
  Cycle dma_contention(Cycle /*now*/, Cycle /*indexed_cycles*/) override { return 0; }

 private:
  int32_t late_;
};

struct TimesLog final : TimesSink {
  void add(size_t /*track*/, const Times& times) override { all.push_back(times); }
  std::vector<Times> all;
};

const Script kLoadAndStore{ops::function() + ops::load("%x", "%u0") + " " + ops::store("%x", "%u256") +
                           ops::kEnd};

TEST(Units, ThePipelineRunsBetweenASourceAndASink) {
  const Code code = lower_text(kernel_of(kLoadAndStore));
  const auto run_with = [&](int32_t late) {
    const Simulation simulation;
    CoreContext core{config_with()};
    FlatUb ub("ub", late);
    RegisterFile registers("registers", core);
    MaskUnit masks("masks", core);
    VectorPipeline pipeline("pipeline", core);
    pipeline.ub.bind(ub);
    pipeline.registers.bind(registers);
    pipeline.masks.bind(masks);
    sc_core::sc_start(1, sc_core::SC_NS);

    const DecodedCode decoded(code, core.config);
    std::vector<InstCost> costs(code.insts.size());
    TimesLog log;
    pipeline.begin_launch({decoded, costs, &log});
    for (const Inst& inst : code.insts) {
      if (inst.step == Step::kBeginFunction) pipeline.begin_function(inst);
      if (decoded[inst].kind != UopKind::kScalar) pipeline.feed({&inst}, {}, nullptr);
    }
    const FunctionRun run = pipeline.end_function();
    EXPECT_EQ(log.all.size(), run.instructions);
    EXPECT_EQ(log.all.back().retire + core.config.vector.drain_cycles, run.cycles);
    return run.cycles;
  };
  EXPECT_EQ(run_with(150) - run_with(50), 2 * 100);
}

/// One instruction in each cycle.
class SerialPipeline final : public PipelineModule {
 public:
  SerialPipeline(const sc_core::sc_module_name& name, CoreContext& /*core*/) : PipelineModule(name) {}

  void begin_launch(const PipelineLaunch& /*launch*/) override {}
  void begin_function(const Inst& /*function*/) override { run_ = {}; }
  void feed(const Event& /*event*/, std::span<const Span> /*spans*/, const Mask* /*mask*/) override {
    run_.cycles = static_cast<Cycle>(++run_.instructions);
  }
  FunctionRun end_function() override { return run_; }

 private:
  FunctionRun run_;
};

LaunchResult run_with_parts(const Script& script, const CoreParts& parts) {
  const Setup setup{.buffers = {Bytes(kScriptGmBytes)}, .settings = {"chip.cores=1"}};
  return Platform<GlobalMemory>(kernel_of(script), setup, {.parts = parts}, config_with()).run().result;
}

TEST(Units, AUsersOwnTakeTheirPlaces) {
  const LaunchResult serial = run_with_parts(kLoadAndStore, {.pipeline = make_part<SerialPipeline>});
  EXPECT_EQ(serial.functions[0].cycles, serial.vector_instructions);

  struct SlowFile final : RegisterFile {
    SlowFile(const sc_core::sc_module_name& name, CoreContext& core) : RegisterFile(name, core) {}
    uint32_t available(Cycle now, uint32_t wanted) override {
      return now < 1000 ? 0 : RegisterFile::available(now, wanted);
    }
  };
  EXPECT_GT(run_with_parts(kLoadAndStore, {.registers = make_part<SlowFile>}).functions[0].cycles, 1000U);

  static std::vector<uint64_t> heard;
  struct LoggingMasks final : MaskUnit {
    using MaskUnit::MaskUnit;
    void use(Cycle /*now*/, const Mask& mask) override { heard.push_back(mask.words[0]); }
    void write_spr(Cycle now, const std::optional<MaskSpr::Bits>& bits) override {
      MaskUnit::write_spr(now, bits);
      heard.push_back(spr().value_or(MaskSpr::Bits{})[1]);
    }
  };
  run_with_parts({"aiv.set_mask_bits %l5, %l7 : i64, i64", kLoadAndStore[0]},
                 {.masks = make_part<LoggingMasks>});
  std::sort(heard.begin(), heard.end());
  EXPECT_EQ(heard, (std::vector<uint64_t>{5, 0x1111'1111'1111'1111}));
}

}  // namespace
}  // namespace aivsim::testing
