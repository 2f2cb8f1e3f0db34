// Every config key moves the model, and the model runs at both ends of the key's range.
#include "sim/config/keys.h"

#include <algorithm>
#include <array>
#include <map>

#include <gtest/gtest.h>

#include "isa/base/strings.h"
#include "isa/text/reader.h"
#include "sim/run.h"
#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

using namespace ops;

Script in_function(const Script& body, int trips = 40) {
  Script script{function(), count_from("%lanes", 0), loop("%i", trips), advance("%here", "%u0", "%i", 32)};
  script.insert(script.end(), body.begin(), body.end());
  script.insert(script.end(), {kEnd, kEnd});
  return script;
}

std::string on_floats(const std::string& result, const char* op, const std::string& operand) {
  return fmt::format("{0} = pto.{1} {2}, %all : {3}, {4} -> {3}", result, op, operand, "!pto.vreg<64xf32>",
                     kMask);
}

/// Between them they use every mechanism.
std::vector<Script> probes() {
  const std::string loaded = load("%in", "%here");
  const std::string floats =
      loaded + fmt::format(" %f = pto.vbitcast %in : {} -> !pto.vreg<64xf32>", kVector);
  Script many{loaded, add("%s0", "%in", "%in")};
  for (int i = 0; i < 12; ++i) many.insert(many.begin(), load(fmt::format("%v{}", i), "%here"));
  for (int i = 0; i < 12; ++i)
    many.push_back(add(fmt::format("%s{}", i + 1), fmt::format("%s{}", i), fmt::format("%v{}", i)));
  Script masks{loaded};
  for (int i = 0; i < 5; ++i) {
    masks.insert(
        masks.begin() + 1,
        fmt::format(R"(%m{0} = pto.vcmps %in, %w{0}, %all, "gt" : {1}, i32, {2} -> {2})", i, kVector, kMask));
    masks.push_back(store("%in", "%u4096", fmt::format("%m{}", i)));
  }
  Script masks_then_load{"%n0 = arith.index_cast %i : index to i32"};
  for (int i = 0; i < 5; ++i)
    masks_then_load.push_back(
        fmt::format("%m{0}, %n{1} = pto.plt_b32 %n{0} : i32 -> {2}, i32", i, i + 1, kMask));
  masks_then_load.insert(masks_then_load.end(), {floats, on_floats("%e", "vexp", "%f")});
  return {
      in_function(many, 8),
      in_function(masks, 16),
      in_function({loaded, masks[1], masks.back()}),
      in_function({store("%ones", "%u0"), store("%ones", "%u256")}),
      in_function({advance("%beside", "%u256", "%i", 32), loaded, load("%second", "%beside")}),
      in_function({loop("%j", 2), loaded, kEnd}, 8),
      in_function({loaded, store("%in", "%u4096")}),
      in_function({floats, on_floats("%a", "vexp", "%f"), on_floats("%b", "vln", "%a"),
                   on_floats("%c", "vabs", "%b")}),
      in_function(
          {loaded, mem_bar("VLD_VST"), add("%sum", "%in", "%in"), store("%sum", "%u0"), mem_bar("VST_VLD")},
          8),
      in_function({loaded, mem_bar("VLD_VST"), mem_bar("VLD_VST"), store("%ones", "%u0"), mem_bar("VST_VLD"),
                   mem_bar("VST_VLD")},
                  8),
      in_function({fmt::format("%far = pto.vmuls %lanes, %w34, %all : {0}, i32, {1} -> {0}", kVector, kMask),
                   gather("%got", "%here", "%far")},
                  8),
      in_function({loop("%j", 1), loaded, kEnd, only_block(0), load("%other", "%here"), kEnd}, 8),
      in_function({load_scalar("%index", "%here"), fmt::format("%v = pto.vbr %index : i32 -> {}", kVector)},
                  8),
      {function(),
       fmt::format("%a, %next = pto.vlds %u0[%x64] : {0} -> {1}, {0} %b, %last = pto.vlds %next[%x64] : {0} "
                   "-> {1}, {0}",
                   kUb, kVector),
       kEnd},
      in_function({mem_bar("VV_ALL"), mem_bar("VV_ALL"), loaded}, 8),
      in_function(
          {"%start = pto.init_align : !pto.align",
           fmt::format("%held = pto.vstus %start, %w3, %ones, %here : !pto.align, i32, {}, {} -> !pto.align",
                       kVector, kUb),
           fmt::format("pto.vstas %held, %here, %w3 : !pto.align, {}, i32", kUb)},
          4),
      in_function({fmt::format("%end = scf.for %j = %x0 to %x2 step %x1 iter_args(%p = %here) -> ({0}) {{ "
                               "%v, %next = pto.vlds %p[%x64] : {0} -> {1}, {0} scf.yield %next : {0} }}",
                               kUb, kVector)},
                  8),
      in_function(masks_then_load, 1),
      in_function({floats, on_floats("%a", "vexp", "%f"), on_floats("%b", "vexp", "%f"),
                   on_floats("%c", "vln", "%f"), on_floats("%d", "vln", "%f")}),
      {function(), add("%a", "%ones", "%ones"), add("%b", "%a", "%a"), add("%c", "%a", "%a"),
       add("%d", "%b", "%b"), kEnd},
      {vector_write("%u0"), vector_read("%u0")},
      {"%n = arith.index_cast %block : index to i32", "%f = arith.sitofp %n : i32 to f32",
       "%q = arith.divf %f, %f : f32", store_scalar("%n", "%g0"), store_scalar("%n", "%g256")},
      {vector_read("%u0"), loop("%i", 4), vector_write("%u256"), kEnd},
      {loop("%i", 3), load_scalar("%a", "%g0"), load_scalar("%b", "%g128"), load_scalar("%c", "%u0"), kEnd,
       kSyncAll},
      {loop("%i", 40), copy_in("%g0", "%u0", {.bytes = 32}), kEnd, load_scalar("%late", "%g0"),
       load_scalar("%later", "%g4096")},
      {loop("%i", 3), copy_in("%g0", "%u0", {.bytes = 1 << 17}), flag("MTE2", "MTE3"),
       copy_out("%u0", "%g0", {.bytes = 32, .rows = 64, .ub_stride = 64, .gm_stride = 512}),
       copy_out("%u0", "%g0", {.bytes = 65536}), flag("MTE3", "MTE2"), kEnd},
      {copy_out("%u0", "%g0", {.bytes = 65536})},
  };
}

using Settings = std::vector<std::string>;

/// Of two blocks, unless they must meet and there is one core. A refusal or a fault fails the test.
Cycle cycles_of(const Program& program, const Config& config, bool blocks_meet = false) {
  static Bytes data(1 << 17);
  const uint64_t blocks = blocks_meet ? std::min(config.chip.cores, 2U) : 2;
  const LaunchResult result = run_kernel(lower(program, program.entry(), config.target()), config,
                                         {HostBuffer{data}}, {.blocks = blocks, .check = false});
  EXPECT_FALSE(result.faulted()) << summary_of(result);
  return result.cycles;
}

std::vector<Cycle> cycles_of_probes(const Settings& settings) {
  static const auto programs = [] {
    std::vector<std::pair<Program, bool>> read;
    for (const Script& script : probes())
      read.emplace_back(read_program(kernel_of(script), kTestFile), script.back() == kSyncAll);
    return read;
  }();
  SCOPED_TRACE(join(settings));
  const Config config = config_with(settings);
  std::vector<Cycle> all;
  all.reserve(programs.size());
  for (const auto& [program, blocks_meet] : programs) all.push_back(cycles_of(program, config, blocks_meet));
  return all;
}

/// These say what fits, not how long it takes.
bool is_capacity(const Key& key) {
  return key.name == "ub.bytes" || key.name == "ub.reserved_bytes" || key.name == "ub.stack_bytes";
}

/// `settings`, and what the rules between keys need for `key` to reach both ends of its range.
Settings with_room_for(const Key& key, Settings settings) {
  static const std::map<std::string, std::string> room{
      {"vector.registers", "vector.physical_registers=258"},
      {"vector.physical_registers", "vector.registers=4"},
      {"vector.mask_registers", "vector.physical_masks=66"},
      {"vector.physical_masks", "vector.mask_registers=4"},
      {"ub.bytes", "ub.reserved_bytes=0"},
      {"ub.reserved_bytes", "ub.bytes=67108864"},
      {"ub.bank_groups", "ub.banks_per_group=1"},
      {"ub.banks_per_group", "ub.bank_groups=1"},
  };
  if (room.contains(key.name)) settings.push_back(room.at(key.name));
  return settings;
}

std::array<Settings, 2> ends_of(const Key& key, const Settings& base = {}) {
  const bool is_switch = std::holds_alternative<bool*>(key.field);
  std::array ends{with_room_for(key, base), with_room_for(key, base)};
  ends[0].push_back(key.name + "=" + (is_switch ? "false" : fmt::format("{}", key.least)));
  ends[1].push_back(key.name + "=" + (is_switch ? "true" : fmt::format("{}", key.most)));
  return ends;
}

TEST(ConfigKeys, BothEndsOfEachRangeRunAndSomeKernelTellsThemApart) {
  // Some keys matter only on a chip that is short of something else.
  const std::vector<Settings> bases{
      {},
      {"ub.bank_groups=16"},
      {"chip.first_launch=true", "memory.read_gbps=20", "vector.ports=1", "vector.fetch_cycles=0"},
      {"chip.cores=1", "vector.registers=4", "vector.physical_registers=6", "memory.l2_mib=0",
       "memory.read_gbps=20"}};
  Config usual = config_with();
  for (const Key& key : fixed_keys(usual)) {
    // Threads need a compiled kernel, so tests/tools/simt_test.cpp has their keys.
    if (key.name.starts_with("chip.missing") || key.name.starts_with("simt.") || is_capacity(key)) continue;
    EXPECT_TRUE(std::any_of(bases.begin(), bases.end(),
                            [&](const Settings& base) {
                              const auto [least, most] = ends_of(key, base);
                              return cycles_of_probes(least) != cycles_of_probes(most);
                            }))
        << key.name << " moves nothing";
  }
}

TEST(ConfigKeys, AKernelThatFitsTakesAsLongAtBothEndsOfACapacity) {
  const Program program = read_program(kernel_of(in_function({store("%ones", "%u0")}, 1)), kTestFile);
  Config usual = config_with();
  for (const Key& key : fixed_keys(usual)) {
    if (!is_capacity(key)) continue;
    for (const Settings& end : ends_of(key))
      EXPECT_EQ(cycles_of(program, config_with(end)), cycles_of(program, usual)) << end.back();
  }
}

TEST(ConfigKeys, CapacitiesDecideWhatFits) {
  const auto fits = [](const Script& script, const Settings& settings) {
    bool ran = false;
    input_error_of([&] { ran = !run_script(script, {.settings = settings}).result.faulted(); });
    return ran;
  };
  const Script past_4096{vector_write("%u4096")};
  EXPECT_TRUE(fits(past_4096, {"ub.bytes=4352", "ub.reserved_bytes=0"}));
  EXPECT_FALSE(fits(past_4096, {"ub.bytes=4096", "ub.reserved_bytes=0"}));
  EXPECT_FALSE(fits(past_4096, {"ub.bytes=4352", "ub.reserved_bytes=256"}));
  const Script twelve_live_registers = probes().front();
  EXPECT_TRUE(fits(twelve_live_registers, {"vector.registers=4"}));
  EXPECT_FALSE(fits(twelve_live_registers, {"vector.registers=4", "ub.stack_bytes=0"}));
}

}  // namespace
}  // namespace aivsim::testing
