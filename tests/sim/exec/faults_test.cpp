// Accesses that are out of bounds or misaligned. Scripts start on line 2.
#include <gmock/gmock.h>

#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

using namespace ops;
using ::testing::HasSubstr;

// Usable UB ends at 253952 (0x3e000), and all of it at 262144 (0x40000).
struct Fault {
  Script script;
  const char* summary;
  const char* words = "";
  bool needs_checks = false;
};

void expect_faults(const std::vector<Fault>& faults) {
  for (const Fault& fault : faults) {
    for (const bool check : {true, false}) {
      SCOPED_TRACE(kernel_of(fault.script));
      const Outcome outcome = run_script(fault.script, {.options = {.check = check, .timing = check}});
      const bool excused = !check && fault.needs_checks;
      EXPECT_EQ(summary_of(outcome.result), excused ? "" : fault.summary);
      EXPECT_THAT(outcome.diagnostics(), HasSubstr(excused ? "" : fault.words));
    }
  }
}

TEST(Faults, OutsideUb) {
  constexpr const char* kFault = "error out-of-bounds 2";
  expect_faults({
      {{vector_read("%u261920")}, kFault, "reads UB bytes [0x3ff20, 0x40020), but UB has 0x40000 bytes"},
      {{vector_write("%u-256")}, kFault, "writes UB bytes [-0x100, 0x0)"},
      {{copy_in("%g0", "%u0", {32, 3, 131072, 0})}, kFault, "[0x0, 0x40020)"},
      {{copy_within("%u0", "%u262144")}, kFault},
      {{load_scalar("%s", "%u262144")}, kFault},
  });
}

TEST(Faults, InTheReservedTopOfUb) {
  constexpr const char* kFault = "error out-of-bounds 2";
  expect_faults({
      {{vector_write("%u253696")}, ""},
      {{vector_write("%u253728")}, kFault, "those from 0x3e000 up are reserved", true},
      {{function(), store("%ones", "%u253824", "%half"), kEnd}, ""},
      {{vector_read("%u253920")}, ""},
      {{vector_read("%u253952")}, kFault, "", true},
      {{copy_in("%g0", "%u253728")}, kFault, "", true},
      {{store_scalar("%w1", "%u262140")}, kFault, "", true},
  });
  EXPECT_EQ(run_script({vector_write("%u261888")}, {.settings = {"ub.reserved_bytes=0"}}).diagnostics(), "");
}

TEST(Faults, OutsideABufferOfGm) {
  constexpr const char* kFault = "error out-of-bounds 2";
  expect_faults({
      {{copy_in("%g7936", "%u0")}, ""},
      {{copy_in("%g7940", "%u0")}, kFault, "reads bytes [7940, 8196) of %gm, which has 8192 bytes"},
      {{copy_out("%u0", "%g0", {32, 2, 32, 8192})}, kFault, "writes bytes [0, 8224) of %gm"},
      {{store_scalar("%w1", "%g-4")}, kFault, "writes bytes [-4, 0) of %gm"},
      {{std::string("%gwild = pto.castptr %l4096 : i64 -> ") + kGm + " " + load_scalar("%s", "%gwild")},
       kFault,
       "in no buffer"},
  });
}

TEST(Faults, ARefusedCopyWritesNothing) {
  const Outcome outcome =
      run_script({copy_out("%u0", "%g0", {32, 2, 32, 8192})}, {.options = {.check = false}});
  EXPECT_TRUE(outcome.result.faulted());
  EXPECT_EQ(outcome.buffers[0], Bytes(kScriptGmBytes));
}

TEST(Faults, Misaligned) {
  constexpr const char* kFault = "error misaligned 2";
  expect_faults({
      {{vector_read("%u16")}, kFault, "0x10 is not a multiple of 32 bytes"},
      {{vector_write("%u4")}, kFault},
      {{copy_in("%g0", "%u8")}, kFault},
      {{copy_in("%g0", "%u0", {32, 2, 48, 32})}, kFault, "the UB row stride"},
      {{copy_in("%g4", "%u0", {12, 2, 32, 12})}, ""},
      {{load_scalar("%s", "%u2")}, kFault},
  });
}

TEST(Faults, NameTheLaneOfAGatherOrScatter) {
  // Lane 40 has element 63488, the first that is reserved.
  const std::string top = count_from("%at", 63448);
  const std::string beyond = count_from("%at", 65600);
  const auto with = [](const std::string& offsets, const std::string& access) {
    return Script{function(), offsets, access, kEnd};
  };
  constexpr const char* kFault = "error out-of-bounds 4";
  expect_faults({
      {with(beyond, gather("%v", "%u0", "%at")), kFault,
       "lane 0 (offset 65600): reads UB bytes [0x40100, 0x40104)"},
      {with(beyond, scatter("%ones", "%u0", "%at")), kFault, "lane 0 (offset 65600): writes"},
      {with(top, gather("%v", "%u0", "%at")), kFault, "lane 40: reads", true},
      {with(top, scatter("%ones", "%u0", "%at")), kFault, "lane 40: writes", true},
      {with(top, gather("%v", "%u0", "%at", "%half")), ""},
      {with(top, scatter("%ones", "%u0", "%at", "%half")), ""},
      {with(top, gather("%v", "%u4", "%at", "%half")), ""},
  });
}

/// A function that loads so many vectors before it stores any.
Script holding(int vectors) {
  Script script{function()};
  for (int i = 0; i < vectors; ++i)
    script.push_back(load(fmt::format("%v{}", i), fmt::format("%u{}", 256 * i)));
  for (int i = 0; i < vectors; ++i)
    script.push_back(store(fmt::format("%v{}", i), fmt::format("%u{}", 256 * i)));
  script.emplace_back(kEnd);
  return script;
}

TEST(Faults, SpillsBeyondTheStack) {
  const Outcome fits = run_script(holding(45));
  EXPECT_GE(fits.result.functions.at(0).spills, 45U - 32);
  EXPECT_EQ(fits.diagnostics(), "");
  const Outcome overflows = run_script(holding(60));
  EXPECT_EQ(summary_of(overflows.result), "error out-of-bounds 2");
  EXPECT_THAT(overflows.diagnostics(), HasSubstr("bytes of registers, but its stack has 6144"));
}

TEST(Faults, InTheSpillArea) {
  Script script = holding(45);
  script.push_back(vector_write("%u253952"));
  EXPECT_THAT(run_script(script).diagnostics(), HasSubstr("this kernel's spilled registers are there"));
}

}  // namespace
}  // namespace aivsim::testing
