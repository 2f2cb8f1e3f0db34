// Every config key moves the model, and the model runs at both ends of the key's range.
#include "sim/config/keys.h"

#include <bit>
#include <cmath>
#include <set>

#include <gtest/gtest.h>

#include "isa/text/reader.h"
#include "sim/config/load.h"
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
  return {
      in_function(many, 8),
      in_function(masks, 16),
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

class Probes {
 public:
  Probes() {
    for (const Script& script : probes()) programs_.push_back(read_program(kernel_of(script), kTestFile));
  }

  /// Each probe's cycles, with -1 where it is refused or faults.
  std::vector<int64_t> cycles(const Config& config, uint64_t blocks) {
    std::vector<int64_t> all;
    for (const Program& program : programs_) {
      Buffers memory;
      const uint64_t address = memory.add("%gm", data_);
      all.push_back(-1);
      input_error_of([&] {
        const LaunchResult result = launch(lower(program, program.entry(), config.target()), config, memory,
                                           {address}, {.blocks = blocks, .check = false});
        if (!result.faulted()) all.back() = static_cast<int64_t>(result.cycles);
      });
    }
    return all;
  }

 private:
  std::vector<Program> programs_;
  Bytes data_ = Bytes(1 << 17);
};

/// The value nearest to `end` that the other keys allow.
std::optional<Config> furthest(const Config& base, const Key& key, double end) {
  const double usual = std::stod(value_text(key));
  for (double value = end; value != usual && (value < usual) == (end < usual);
       value = end < usual ? std::floor(value) + 1
                           : static_cast<double>(std::bit_floor(static_cast<uint64_t>(value - 1)))) {
    std::optional<Config> config;
    input_error_of([&] { config = with_settings(base, {{key.name, fmt::format("{}", value), {}}}); });
    if (config) return config;
  }
  return std::nullopt;
}

TEST(ConfigKeys, EachMovesSomeKernelAndBothEndsOfItsRangeRun) {
  Probes kernels;
  std::set<std::string> idle;
  Config usual = config_with();
  for (const Key& key : fixed_keys(usual)) {
    if (!key.name.starts_with("chip.missing")) idle.insert(key.name);
  }
  for (const int64_t cycles : kernels.cycles(usual, 2)) EXPECT_GT(cycles, 0);
  // Some keys matter only on a chip that is short of something else.
  for (Config base : {usual, config_with({"ub.bank_groups=16"}),
                      config_with({"chip.cores=1", "vector.registers=4", "vector.physical_registers=6",
                                   "memory.l2_mib=0", "memory.read_gbps=20"})}) {
    const std::vector<int64_t> before = kernels.cycles(base, 2);
    for (const Key& key : fixed_keys(base)) {
      if (!idle.contains(key.name)) continue;
      SCOPED_TRACE(key.name);
      const bool is_switch = std::holds_alternative<bool*>(key.field);
      for (const double end : {key.least, key.most}) {
        const std::optional<Config> changed =
            is_switch ? with_settings(base, {{key.name, "true", {}}}) : furthest(base, key, end);
        if (changed && kernels.cycles(*changed, 2) != before) idle.erase(key.name);
      }
    }
  }
  EXPECT_EQ(idle, std::set<std::string>());
}

}  // namespace
}  // namespace aivsim::testing
