// What becomes of lanes that were loaded from UB that nothing wrote.
#include <gmock/gmock.h>

#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

using namespace ops;
using ::testing::HasSubstr;

struct Case {
  const char* name;
  /// Runs from line 4, with `%x` a vector whose lower half is defined. UB from byte 1024 then goes to GM.
  Script body;
  /// With `out` for the line of that copy.
  std::string summary;
  const char* words = "";
  /// The line that the undefined lanes come from, which is usually the load of `%x`.
  int origin = 3;
};

void expect_cases(const std::vector<Case>& cases, const std::vector<std::string>& settings = {}) {
  for (const Case& test : cases) {
    SCOPED_TRACE(test.name);
    Script script{copy_in("%g0", "%u0", {128}) + " " + vector_write("%u1024") + " " + flag("MTE2", "V"),
                  function() + " " + load("%x", "%u0")};
    script.insert(script.end(), test.body.begin(), test.body.end());
    script.push_back(kEnd + flag("V", "MTE3") + " " + copy_out("%u1024", "%g1024"));
    std::string summary = test.summary;
    if (summary.ends_with("out")) summary.replace(summary.size() - 3, 3, std::to_string(script.size() + 1));
    if (!summary.empty()) summary += fmt::format(" {}", test.origin);
    const Outcome outcome = run_script(script, {.settings = settings});
    EXPECT_EQ(summary_of(outcome.result), summary);
    EXPECT_THAT(outcome.diagnostics(), HasSubstr(test.words));
    EXPECT_EQ(run_script(script, {.settings = settings, .options = {.check = false}}).diagnostics(), "");
  }
}

constexpr const char* kNote = "note uninitialized out";
constexpr const char* kWarning = "warning uninitialized out";

std::string keep(const std::string& value, const std::string& mask = "%all") {
  return store(value, "%u1024", mask);
}
/// `text` with $V for the vector type and $M for the mask type.
std::string typed(std::string text) {
  for (size_t at = text.find('$'); at != std::string::npos; at = text.find('$'))
    text.replace(at, 2, text[at + 1] == 'V' ? kVector : kMask);
  return text;
}
std::string sum(const std::string& value, const std::string& mask) {
  return typed(fmt::format("%r = pto.vcadd {}, {} : $V, $M -> $V", value, mask));
}
std::string compare() { return typed(R"(%p = pto.vcmp %x, %ones, %all, "lt" : $V, $V, $M -> $M)"); }

TEST(Definedness, UbStartsAsPoison) {
  const Outcome outcome = run_script({copy_out("%u512", "%g0", {64})});
  EXPECT_EQ(Bytes(outcome.buffers[0].begin(), outcome.buffers[0].begin() + 64), Bytes(64, 0xff));
  EXPECT_EQ(summary_of(outcome.result), "note uninitialized 2");
  EXPECT_FALSE(outcome.result.faulted());
}

TEST(Definedness, WhatReachesGm) {
  expect_cases({
      {"loaded and dropped", {add("%y", "%x", "%x")}, ""},
      {"only moved",
       {keep("%x")},
       kNote,
       "UB bytes [0x480, 0x500) were never written and reach bytes [1152, 1280) of %gm"},
      {"computed", {add("%y", "%x", "%ones"), keep("%y")}, kWarning, "[0x480, 0x500) were computed from"},
      {"masked off in the arithmetic", {add("%y", "%x", "%ones", "%half"), keep("%y")}, ""},
      {"masked off in the store", {add("%y", "%x", "%ones"), keep("%y", "%half")}, ""},
      {"selected away", {typed("%y = pto.vsel %x, %ones, %half : $V, $V, $M -> $V"), keep("%y")}, ""},
      {"overwritten", {add("%y", "%x", "%x"), keep("%y"), mem_bar("VST_VST"), keep("%ones")}, ""},
      {"through UB",
       {add("%y", "%x", "%x"), store("%y", "%u2048"), mem_bar("VST_VLD"), load("%z", "%u2048"), keep("%z")},
       kWarning},
      {"interleaved, the defined half",
       {typed("%low, %high = pto.vintlv %x, %x : $V, $V -> $V, $V"), add("%y", "%low", "%low"), keep("%y")},
       ""},
      {"interleaved, the other half",
       {typed("%low, %high = pto.vintlv %x, %x : $V, $V -> $V, $V"), add("%y", "%high", "%high"), keep("%y")},
       kWarning,
       "[0x400, 0x500)"},
      {"converted and back",
       {typed(R"(%f = pto.vcvt %x, %all {rnd = "R"} : $V, $M -> !pto.vreg<64xf32>)"),
        typed("%y = pto.vbitcast %f : !pto.vreg<64xf32> -> $V"), keep("%y")},
       kWarning,
       "[0x480, 0x500)"},
  });
}

TEST(Definedness, Reductions) {
  expect_cases({
      {"of undefined lanes", {sum("%x", "%all"), keep("%r")}, "warning uninitialized 4", "lane 32"},
      {"with those masked off", {sum("%x", "%half"), keep("%r")}, ""},
      {"under an undefined mask", {compare(), sum("%ones", "%p")}, "warning uninitialized 5"},
  });
}

TEST(Definedness, Addresses) {
  // The offsets are kept small, so that poison does not fault first.
  const std::string small = typed("%at = pto.vand %x, %ones, %all : $V, $V, $M -> $V");
  const std::string pick = typed("%y = pto.vselr %ones, %x : $V, $V -> $V");
  expect_cases({
      {"of a gather",
       {small, gather("%y", "%u0", "%at")},
       "warning uninitialized 5",
       "lane 32 of the offsets"},
      {"of a scatter", {small, scatter("%ones", "%u2048", "%at")}, "warning uninitialized 5"},
      {"masked off", {small, gather("%y", "%u0", "%at", "%half"), keep("%y")}, ""},
      {"a gather of unwritten bytes",
       {count_from("%at", 0), gather("%y", "%u0", "%at"), keep("%y")},
       kNote,
       "",
       5},
      {"the mask of a store",
       {compare(), keep("%ones", "%p")},
       "warning uninitialized 5",
       "lane 32 of the mask"},
      {"an index of vselr", {pick, keep("%y")}, kWarning, "[0x480, 0x500)"},
      {"an index of vselr, masked off later", {pick, keep("%y", "%half")}, ""},
      {"vselr of the defined lanes", {typed("%y = pto.vselr %x, %ones : $V, $V -> $V"), keep("%y")}, ""},
  });
}

TEST(Definedness, Masks) {
  expect_cases({
      {"a select by an undefined mask",
       {compare(), count_from("%c", 0), typed("%y = pto.vsel %c, %ones, %p : $V, $V, $M -> $V"), keep("%y")},
       kWarning,
       "[0x480, 0x500)"},
      {"undefined bits that are cleared",
       {compare(), typed("%q = pto.pand %p, %half, %all : $M, $M, $M -> $M"), keep("%ones", "%q")},
       ""},
      {"undefined bits that are kept",
       {compare(), typed("%q = pto.por %p, %half, %all : $M, $M, $M -> $M"), keep("%ones", "%q")},
       "warning uninitialized 6"},
  });
}

TEST(Definedness, FollowsAValueThroughItsSpill) {
  Script body;
  for (int i = 0; i < 8; ++i)
    body.push_back(add(fmt::format("%v{}", i), "%x", "%ones", i == 0 ? "%all" : "%half"));
  for (int i = 7; i > 0; --i)
    body.push_back(store(fmt::format("%v{}", i), fmt::format("%u{}", 2048 + 256 * i)));
  Script clean = body;
  clean.insert(clean.end(), {keep("%v1"), store("%v0", "%u2048")});
  body.push_back(keep("%v0"));
  expect_cases({{"undefined", body, kWarning}, {"defined", clean, ""}}, {"vector.registers=4"});
}

TEST(Definedness, LogicAndShiftsKeepTheBitsApart) {
  // In %y, the low two bytes of each lane are defined, and the others are not.
  const std::string low_bytes = typed(
      "%c = arith.constant 16 : i16 %high = pto.vshls %x, %c, %all : $V, i16, $M -> $V "
      "%y = pto.vor %high, %ones, %all : $V, $V, $M -> $V");
  expect_cases({
      {"kept", {low_bytes, keep("%y")}, kWarning, "[0x482, 0x484)"},
      {"shifted out", {low_bytes, typed("%z = pto.vshls %y, %c, %all : $V, i16, $M -> $V"), keep("%z")}, ""},
      {"cleared", {low_bytes, typed("%z = pto.vand %y, %ones, %all : $V, $V, $M -> $V"), keep("%z")}, ""},
      {"carried", {low_bytes, add("%z", "%y", "%y"), keep("%z")}, kWarning, "[0x480, 0x500)"},
  });
}

TEST(Definedness, OtherReadersOfUb) {
  EXPECT_EQ(summary_of(run_script({load_scalar("%s", "%u0")}).result), "warning uninitialized 2");
  EXPECT_EQ(summary_of(run_script({store_scalar("%w1", "%u0"), load_scalar("%s", "%u0")}).result), "");
  EXPECT_EQ(summary_of(run_script({atomic(copy_out("%u0", "%g0"))}).result), "warning uninitialized 2");
  EXPECT_EQ(summary_of(run_script({vector_write("%u0"), copy_within("%u256", "%u0"), flag("V", "MTE3"),
                                   copy_out("%u0", "%g0")})
                           .result),
            "note uninitialized 5 3");
}

}  // namespace
}  // namespace aivsim::testing
