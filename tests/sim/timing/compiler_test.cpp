// The passes that change only time: scheduling within a function, and fusion of neighbouring ones.
#include <gmock/gmock.h>

#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Settings = std::vector<std::string>;

constexpr int kTrips = 64;
const Settings kUnfused{"compiler.fuse_functions=false"};

/// `to` = `from` + `from`, a register in each trip.
Script doubling(const std::string& from, const std::string& to, int trips = kTrips) {
  return {ops::function(),
          ops::loop("%i", trips),
          ops::advance("%from", from, "%i", 256),
          ops::advance("%to", to, "%i", 256),
          ops::load("%v", "%from"),
          ops::add("%sum", "%v", "%v"),
          ops::store("%sum", "%to"),
          ops::kEnd,
          ops::kEnd};
}

Script in_order(const std::vector<Script>& parts) {
  Script script;
  for (const Script& part : parts) script.insert(script.end(), part.begin(), part.end());
  return script;
}

LaunchResult result_of(const Script& script, Settings settings = {}, bool shortcuts = true) {
  settings.insert(settings.end(), {"vector.fetch_cycles=0", "scalar.fetch_cycles=0"});
  return run_script(script, {.settings = settings, .options = {.check = false, .shortcuts = shortcuts}})
      .result;
}

bool is_fused(const Script& script) { return result_of(script).cycles < result_of(script, kUnfused).cycles; }

TEST(Fusion, WhatOneFunctionStoresTheNextHasInARegister) {
  const Script script =
      in_order({doubling("%u0", "%u32768"), {ops::barrier("V")}, doubling("%u32768", "%u32768")});
  const LaunchResult fused = result_of(script);
  EXPECT_EQ(fused.counters.at("ub.vector_reads"), kTrips);
  EXPECT_EQ(fused.counters.at("ub.vector_writes"), kTrips) << "the first store is dead";
  EXPECT_NEAR(fused.functions.at(1).cycles, kTrips * 2.0 / 2, 8) << "only its additions are left";
  EXPECT_GT(fused.assumed.at("compiler.fuse_functions"), 0);
  EXPECT_EQ(result_of(script, {}, false).cycles, fused.cycles);
  const LaunchResult apart = result_of(script, kUnfused);
  EXPECT_EQ(apart.counters.at("ub.vector_reads"), 2 * kTrips);
  EXPECT_EQ(apart.vector_instructions, fused.vector_instructions);
}

TEST(Fusion, NeedsEqualTripsAddressesInStepAndNothingBetween) {
  const Script first = doubling("%u0", "%u32768");
  const Script second = doubling("%u32768", "%u65536");
  EXPECT_TRUE(is_fused(in_order({first, second})));
  EXPECT_FALSE(is_fused(in_order({first, doubling("%u32768", "%u65536", kTrips - 1)})));
  EXPECT_FALSE(is_fused(in_order({first, doubling("%u33024", "%u65536")})));
  EXPECT_FALSE(
      is_fused(in_order({first, {ops::set_flag("V", "MTE3")}, second, {ops::wait_flag("V", "MTE3")}})));
  EXPECT_FALSE(is_fused(in_order({first, {ops::load_scalar("%a", "%u131072")}, second})));
  EXPECT_FALSE(is_fused(in_order({first, {"pto.fence.barrier_all #pto.fence_scope<all>"}, second})));
  EXPECT_FALSE(is_fused(in_order({{ops::loop("%n", 3)}, first, {ops::kEnd}})));
}

TEST(Fusion, TheListingShowsItAndTheCheckerJudgesTheSource) {
  const Script script = in_order({doubling("%u0", "%u32768"), doubling("%u32768", "%u65536")});
  const auto listing = [&](const Settings& settings) {
    return disassemble(lower_text(kernel_of(script), settings), config_with(settings).target());
  };
  EXPECT_THAT(listing({}), HasSubstr("fused with the one above"));
  EXPECT_THAT(listing(kUnfused), Not(HasSubstr("fused")));
  const Script racing = in_order({{ops::copy_in("%g0", "%u65536")}, script});
  const std::string findings = summary_of(run_script(racing).result);
  EXPECT_THAT(findings, HasSubstr("race"));
  EXPECT_EQ(summary_of(run_script(racing, {.settings = kUnfused}).result), findings);
}

TEST(Schedule, ALoadGoesAheadOfTheMasksBeforeIt) {
  const Script script{ops::function(),
                      ops::loop("%i", 4),
                      "%n = arith.index_cast %i : index to i32",
                      fmt::format("%some, %left = pto.plt_b32 %n : i32 -> {}, i32", ops::kMask),
                      ops::load("%v", "%u0"),
                      ops::store("%v", "%u256", "%some"),
                      ops::kEnd,
                      ops::kEnd};
  const auto load_is_first = [&](const Settings& settings) {
    const std::string listing =
        disassemble(lower_text(kernel_of(script), settings), config_with(settings).target());
    return listing.find("vlds") < listing.find("plt_b32");
  };
  EXPECT_TRUE(load_is_first({}));
  EXPECT_FALSE(load_is_first({"compiler.schedule=false"}));
}

}  // namespace
}  // namespace aivsim::testing
