// Each ordering rule of docs/checking.md, where it fires and where it must not. Scripts start on line 2.
#include <gmock/gmock.h>

#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

using namespace ops;
using ::testing::HasSubstr;

struct Rule {
  const char* name;
  /// The lines of each race, the later access first; empty if there is none.
  const char* races;
  Script script;
  uint64_t blocks = 1;
  /// The same for flags and buffer ids that are misused.
  const char* misuse = "";
};

/// Also shows that time plays no part, and that the cures work.
void expect_rules(const std::vector<Rule>& rules) {
  for (const Rule& rule : rules) {
    SCOPED_TRACE(rule.name);
    Setup setup{.buffers = {Bytes(kScriptGmBytes)}, .options = {.blocks = rule.blocks}};
    const Outcome timed = run_script(rule.script, setup);
    EXPECT_EQ(summary_of(timed.result, kinds::kRace), rule.races) << timed.diagnostics();
    EXPECT_EQ(summary_of(timed.result, kinds::kDeadlock), rule.misuse);
    setup.options.timing = false;
    EXPECT_EQ(run_script(rule.script, setup).diagnostics(), timed.diagnostics());
    if (rule.blocks != 1 || *rule.misuse != 0) continue;
    const Outcome cured = run_text(with_cures(kernel_of(rule.script), timed.result), setup);
    EXPECT_EQ(summary_of(cured.result, kinds::kRace) + summary_of(cured.result, kinds::kDeadlock), "");
  }
}

std::string in() { return copy_in("%g0", "%u0"); }
std::string out() { return copy_out("%u0", "%g1024"); }
std::string read() { return vector_read("%u0"); }
std::string write() { return vector_write("%u0"); }

TEST(RaceRules, EveryPairOfPipesNeedsItsOwnFlag) {
  struct Access {
    std::string pipe;
    std::string text;
    bool writes;
  };
  const std::vector<Access> accesses{{"S", load_scalar("%s", "%u0"), false},
                                     {"S", store_scalar("%w1", "%u0"), true},
                                     {"V", read(), false},
                                     {"V", write(), true},
                                     {"V", copy_within("%u512", "%u0"), true},
                                     {"MTE2", in(), true},
                                     {"MTE3", out(), false}};
  for (const Access& a : accesses) {
    for (const Access& b : accesses) {
      if (a.pipe == b.pipe) continue;
      SCOPED_TRACE(a.text + "\n" + b.text);
      const char* race = a.writes || b.writes ? "error race 4 2" : "";
      expect_rules({{"no flag", race, {a.text, "", b.text}},
                    {"the wrong way", race, {a.text, flag(b.pipe, a.pipe), b.text}},
                    {"a flag", "", {a.text, flag(a.pipe, b.pipe), b.text}},
                    {"PIPE_ALL", "", {a.text, barrier("ALL"), b.text}}});
    }
  }
}

TEST(RaceRules, Flags) {
  expect_rules({
      {"other bytes", "", {in(), vector_read("%u256")}},
      {"one byte in common", "error race 3 2", {copy_out("%u0", "%g0", {257}), vector_write("%u256")}},
      {"the rest of a copy's last block",
       "error race 3 2",
       {copy_in("%g0", "%u0", {4}), store_scalar("%w1", "%u28")}},
      {"between the rows of a copy", "", {copy_in("%g0", "%u0", {32, 2, 512, 32}), vector_read("%u32")}},
      {"masked-off lanes", "", {copy_in("%g0", "%u128"), function(), store("%ones", "%u0", "%half"), kEnd}},
      {"set too early", "error race 5 3", {set_flag("MTE2", "V"), in(), wait_flag("MTE2", "V"), read()}},
      {"waited too late", "error race 4 2", {in(), set_flag("MTE2", "V"), read(), wait_flag("MTE2", "V")}},
      {"a wait takes the oldest set",
       "error race 6 3",
       {set_flag("MTE2", "V"), in(), set_flag("MTE2", "V"), wait_flag("MTE2", "V"), read(),
        wait_flag("MTE2", "V")},
       1,
       "warning deadlock 4"},
      {"through a third pipe", "", {in(), flag("MTE2", "V"), flag("V", "MTE3"), out()}},
      {"the links in the wrong order", "error race 5 2", {in(), flag("V", "MTE3"), flag("MTE2", "V"), out()}},
      {"what the scalar unit waited for", "", {in(), flag("MTE2", "S"), read()}},
      {"a wait before its set", "", {wait_flag("MTE2", "V"), read(), in(), set_flag("MTE2", "V")}},
      {"what it waited for only after handing over",
       "error race 3 4",
       {wait_flag("MTE3", "V"), read(), in(), set_flag("MTE3", "V"), flag("MTE2", "S")}},
      {"a waiting pipe and a later copy",
       "error race 3 4",
       {wait_flag("MTE3", "V"), read(), in(), set_flag("MTE3", "V")}},
      {"the next trip",
       "error race 3 5",
       {loop("%i", 2), in(), flag("MTE2", "V"), read(), barrier("MTE2"), kEnd}},
      {"the next trip, ordered",
       "",
       {loop("%i", 3), in(), flag("MTE2", "V"), read(), flag("V", "MTE2"), kEnd}},
      {"both ways round a loop",
       "error race 4 3",
       {loop("%i", 2), write(), copy_out("%u0", "%g0"), barrier("MTE3"), kEnd}},
      {"GM written, then read", "error race 3 2", {out(), copy_in("%g1024", "%u512")}},
      {"GM read, then written", "error race 3 2", {load_scalar("%s", "%g1024"), out()}},
      {"GM, ordered", "", {out(), flag("MTE3", "MTE2"), copy_in("%g1024", "%u512")}},
  });
}

TEST(RaceRules, Buffers) {
  const std::string filled = get_buf("MTE2") + " " + in() + " " + rls_buf("MTE2");
  expect_rules({
      {"one id", "", {loop("%i", 3), filled, get_buf("V"), read(), rls_buf("V"), kEnd}},
      {"another id", "error race 4 2", {filled, get_buf("V", 1), read(), rls_buf("V", 1)}},
      {"mode 1 does not wait", "error race 4 2", {filled, get_buf("V", 0, 1), read(), rls_buf("V")}},
      {"used after the release",
       "error race 5 3",
       {get_buf("MTE2") + " " + rls_buf("MTE2"), in(), get_buf("V"), read(), rls_buf("V")}},
      {"a pipe does not wait for itself", "error race 3 2", {filled, filled}},
  });
}

TEST(RaceRules, WithinOnePipe) {
  expect_rules({
      {"copies into UB", "error race 3 2", {in(), in()}},
      {"copies into UB, with a barrier", "", {in(), barrier("MTE2"), in()}},
      {"another pipe's barrier", "error race 4 2", {in(), barrier("MTE3"), in()}},
      {"a set does not hold its pipe", "error race 4 2", {in(), flag("MTE2", "V"), in()}},
      {"there and back", "", {in(), flag("MTE2", "V"), flag("V", "MTE2"), in()}},
      {"a copy that runs into the next buffer",
       "warning race 3 2",
       {copy_in("%g0", "%u0", {512}), copy_in("%g0", "%u256")}},
      {"a copy that runs over the one before",
       "error race 3 2",
       {copy_in("%g0", "%u256"), copy_in("%g0", "%u0", {512})}},
      {"copies to GM", "error race 3 3", {loop("%i", 2), out(), kEnd}},
      {"copies to GM, with a barrier", "", {loop("%i", 2), out(), barrier("MTE3"), kEnd}},
      {"copies from the same bytes", "", {in(), copy_in("%g0", "%u256")}},
      {"atomic copies", "", {atomic(out()), atomic(out())}},
      {"a plain copy and an atomic one", "error race 3 2", {out(), atomic(out())}},
      {"vector functions", "", {write(), read(), write()}},
      {"copies within UB", "", {write(), copy_within("%u0", "%u256"), copy_within("%u256", "%u0"), read()}},
      {"scalar accesses",
       "",
       {store_scalar("%w1", "%u0"), load_scalar("%s", "%u0"), store_scalar("%w2", "%u0")}},
  });
}

/// The script's first line is line 3.
Script in_function(Script script) {
  script.insert(script.begin(), function());
  script.emplace_back(kEnd);
  return script;
}

TEST(RaceRules, EachMemBarOrdersOnlyItsKinds) {
  const std::vector<std::pair<std::string, std::string>> first{{"VLD", load("%a", "%u0")},
                                                               {"VST", store("%ones", "%u0")},
                                                               {"LD", load_scalar("%s", "%u0")},
                                                               {"ST", store_scalar("%w1", "%u0")}};
  const std::vector<std::pair<std::string, std::string>> second{
      {"VLD", load("%b", "%u0")},
      {"VST", count_from("%c", 0) + " " + store("%c", "%u0")},
      {"LD", load_scalar("%t", "%u0")},
      {"ST", store_scalar("%w2", "%u0")}};
  for (const auto& [a, earlier] : first) {
    for (const auto& [b, later] : second) {
      const bool needs_barrier = (a + b).find("ST") != std::string::npos && (a[0] == 'V' || b[0] == 'V');
      const std::string family = std::string(a[0] == 'V' ? "V" : "S") + (b[0] == 'V' ? "V" : "S") + "_ALL";
      for (const char* kind : {"VV_ALL", "VST_VLD", "VLD_VST", "VST_VST", "VS_ALL", "VST_LD", "VLD_ST",
                               "VST_ST", "SV_ALL", "ST_VLD", "LD_VST", "ST_VST"}) {
        SCOPED_TRACE(a + " then " + b);
        const bool races = needs_barrier && kind != family && kind != a + "_" + b;
        expect_rules({{kind, races ? "error race 5 3" : "", in_function({earlier, mem_bar(kind), later})}});
      }
    }
  }
}

TEST(RaceRules, WithinOneFunction) {
  const std::string next = advance("%p", "%u0", "%i", 256);
  const std::string bump = load("%a", "%u0") + " " + add("%b", "%a", "%ones");
  expect_rules({
      {"the stored data comes from the load", "", in_function({bump, store("%b", "%u0")})},
      {"it comes from another load", "error race 5 3",
       in_function({bump, load("%c", "%u256"), store("%c", "%u0")})},
      {"it comes from a scalar load", "",
       in_function({load_scalar("%s", "%u0"), "%t = arith.addi %s, %w1 : i32",
                    std::string("%v = pto.vbr %t : i32 -> ") + kVector, store("%v", "%u0")})},
      {"in place, a vector at a time", "",
       in_function({loop("%i", 40), next, load("%a", "%p"), add("%b", "%a", "%a"), store("%b", "%p"), kEnd})},
      {"the next trip reloads", "error race 4 5",
       in_function({loop("%i", 2), bump, store("%b", "%u0"), kEnd})},
      {"a barrier, a load and its data order two stores", "",
       in_function({store("%ones", "%u0"), mem_bar("VST_VLD"), bump, store("%b", "%u0")})},
      {"one value stored twice", "", in_function({store("%ones", "%u0"), store("%ones", "%u128")})},
      {"one register loaded and stored in turn", "",
       in_function({loop("%i", 3), load("%a", "%u0"), store("%a", "%u0"), kEnd})},
      // %b gets the register of %a, which is dead by then.
      {"values that share only our register", "error race 6 4",
       in_function({count_from("%a", 0), store("%a", "%u0"), count_from("%b", 1), store("%b", "%u0")})},
      {"the lanes of a scatter", "error race 5 4",
       in_function({count_from("%c", 0), scatter("%ones", "%u0", "%c"), load("%a", "%u224")})},
      {"its masked-off lanes", "",
       in_function({count_from("%c", 0), scatter("%ones", "%u0", "%c", "%half"), load("%a", "%u128")})},
      {"a scalar access runs on PIPE_V",
       "",
       {in(), flag("MTE2", "V"), function(), load_scalar("%s", "%u0"), kEnd}},
      {"and not on the scalar unit",
       "error race 4 2",
       {store_scalar("%w1", "%u0"), function(), load_scalar("%s", "%u0"), kEnd}},
  });
}

TEST(RaceRules, TheSearchEndsAtAThousandRaces) {
  // Any two of these stores race, which makes 1,770 pairs.
  Script body;
  for (int i = 0; i < 60; ++i) {
    const std::string value = fmt::format("%v{}", i);
    body.insert(body.end(), {count_from(value, i), store(value, "%u0")});
  }
  const Outcome outcome = run_script(in_function(body), {.buffers = {Bytes(kScriptGmBytes)}});
  EXPECT_EQ(outcome.result.count(Severity::kError), 1000);
  EXPECT_THAT(outcome.diagnostics(), HasSubstr("the search ended at 1000 races"));
}

TEST(RaceRules, LanesThatAreLoadedAndThenMaskedOff) {
  // A copy is still filling the upper half of what `%a` is loaded from.
  const auto uses = [](Script body, const std::string& dist = "NORM") {
    body.insert(body.begin(),
                fmt::format(R"(%a = pto.vlds %u0[%x0] {{dist = "{}"}} : {} -> {})", dist, kUb, kVector));
    Script script = in_function(body);
    script.insert(script.begin(), copy_in("%g0", dist == "NORM" ? "%u128" : "%u64"));
    return script;
  };
  const auto select = [](const std::string& on, const std::string& off) {
    return fmt::format("%b = pto.vsel {0}, {1}, %half : {2}, {2}, {3} -> {2}", on, off, kVector, kMask);
  };
  const std::string whole = store("%b", "%u1024");
  const std::string half = store("%b", "%u1024", "%half");
  const std::string spread = fmt::format("%b, %c = pto.vdintlv %a, %a : {0}, {0} -> {0}, {0}", kVector);
  const std::string zip = fmt::format("%b, %c = pto.vintlv %a, %a : {0}, {0} -> {0}, {0}", kVector);
  const auto widen = [](int part) {
    return fmt::format("%n = pto.vbitcast %a : {0} -> {1} %b = pto.vsunpack %n, %x{2} : {1} -> {0}", kVector,
                       "!pto.vreg<128xi16>", part);
  };
  const std::string one_more = fmt::format("%m, %left = pto.plt_b32 %w33 : i32 -> {}, i32", kMask);
  const auto slice = [&](int index) {
    return uses({fmt::format("%m = aiv.movvp %a, {} : {}, i64 -> {}", index, kVector, kMask),
                 store("%ones", "%u1024", "%m")});
  };
  constexpr const char* kRace = "error race 4 2";
  expect_rules({
      {"by a slice of 8 bytes for a mask", "", slice(15)},
      {"the next slice", kRace, slice(16)},
      {"by the arithmetic", "", uses({add("%b", "%a", "%ones", "%half"), whole})},
      {"by the store", "", uses({add("%b", "%a", "%ones"), half})},
      {"by a reduction", "",
       uses({fmt::format("%b = pto.vcadd %a, %half : {0}, {1} -> {0}", kVector, kMask), whole})},
      {"by a select", "", uses({select("%a", "%ones"), whole})},
      {"a select that keeps them", kRace, uses({select("%ones", "%a"), whole})},
      {"one lane too many", kRace, uses({one_more, add("%b", "%a", "%ones", "%m"), whole})},
      {"a second use", kRace, uses({add("%b", "%a", "%ones", "%half"), whole, store("%a", "%u2048")})},
      {"a use after a loop", kRace,
       uses({add("%b", "%a", "%ones", "%half"), loop("%i", 2), whole, kEnd, store("%a", "%u2048")})},
      {"by a loop's arithmetic", "",
       uses({loop("%i", 2), load("%c", "%u2048"), add("%b", "%a", "%c", "%half"), whole, kEnd})},
      {"by a mask that the loop changes", kRace,
       uses({"%end = scf.for %i = %x0 to %x2 step %x1 iter_args(%n = %w32) -> (i32) {",
             fmt::format("%m, %left = pto.plt_b32 %n : i32 -> {}, i32", kMask),
             add("%b", "%a", "%ones", "%m"), whole, "scf.yield %w64 : i32 }"})},
      {"moved down first", kRace, uses({spread, half})},
      {"moved up", "", uses({zip, one_more, store("%b", "%u1024", "%m")})},
      {"moved up, with the second result", kRace, uses({zip, store("%c", "%u1024", "%half")})},
      {"widened from the lower half", "", uses({widen(0), whole})},
      {"widened from the upper half", kRace, uses({widen(1), half})},
      {"unpacked", "", uses({add("%b", "%a", "%ones"), half}, "UNPK_B16")},
      {"unpacked, and kept", kRace, uses({add("%b", "%a", "%ones"), whole}, "UNPK_B16")},
  });
}

/// Each trip loads the vector at `%p` + `ahead`, and stores at `%p` the one that the trip before loaded.
Script pipelined(const std::string& ahead) {
  return in_function(
      {load("%first", "%u0"),
       fmt::format("%last = scf.for %i = %x0 to %x4 step %x1 iter_args(%held = %first) -> ({}) {{", kVector),
       advance("%p", "%u256", "%i", 256) + " " + advance("%q", ahead, "%i", 256), load("%next", "%q"),
       add("%sum", "%held", "%ones"), store("%sum", "%p"), fmt::format("scf.yield %next : {} }}", kVector)});
}

TEST(RaceRules, StoresOfOneMaskStayInOrder) {
  const auto stores = [](const std::string& second) {
    const auto psts = [](const std::string& mask) { return "pto.psts " + mask + R"(, %u0[%x0], "NORM")"; };
    return summary_of(run_script({function(), psts("%all"), psts(second), kEnd}).result);
  };
  EXPECT_EQ(stores("%all"), "");
  EXPECT_EQ(stores("%half"), "error race 4 3");
}

TEST(RaceRules, AStoreFollowsTheLoadOfItsOwnTrip) {
  expect_rules({{"it overwrites what it was given", "", pipelined("%u512")},
                {"it overwrites what was just loaded", "error race 8 6", pipelined("%u256")}});
}

TEST(RaceRules, SpillsNeitherRaceNorOrder) {
  const auto spilling = [](const std::string& last) {
    Script script{store("%ones", "%u4096")};
    for (int i = 0; i < 12; ++i) script.push_back(load(fmt::format("%v{}", i), fmt::format("%u{}", i * 256)));
    for (int i = 0; i < 12; ++i)
      script.push_back(store(fmt::format("%v{}", i), fmt::format("%u{}", i * 256)));
    script.push_back(last);
    const Outcome run = run_script(in_function(script), {.settings = {"vector.registers=8"}});
    EXPECT_GT(run.result.functions.at(0).spills, 0U);
    return summary_of(run.result);
  };
  EXPECT_EQ(spilling(""), "");
  EXPECT_EQ(spilling(load("%again", "%u4096")), "error race 28 3");
}

TEST(RaceRules, BetweenBlocks) {
  const std::string own = advance("%gmine", "%g0", "%block", 256);
  const std::string put = copy_out("%u0", "%gmine");
  const std::string get_all = copy_in("%g0", "%u1024", {1024});
  expect_rules({
      {"the same bytes", "error race 2 2", {out()}, 2},
      {"their own bytes", "", {own, put}, 4},
      {"interleaved rows",
       "",
       {advance("%gcol", "%g0", "%block", 32), copy_out("%u0", "%gcol", {32, 8, 32, 128})},
       4},
      {"one column too many",
       "error race 3 3",
       {advance("%gcol", "%g0", "%block", 32), copy_out("%u0", "%gcol", {32, 8, 32, 128})},
       5},
      {"only reading", "", {in()}, 4},
      {"atomically", "", {atomic(out())}, 4},
      {"atomic and plain",
       "error race 6 3",
       {only_block(0), out(), kEnd, only_block(1), atomic(out()), kEnd},
       2},
      {"scalar stores", "error race 2 2", {store_scalar("%w1", "%g0")}, 2},
      {"PIPE_ALL is for one core", "error race 5 3", {own, put, barrier("ALL"), get_all}, 4},
      {"a barrier across cores", "", {own, put, kSyncAll, get_all}, 4},
      {"after that barrier", "error race 6 4", {own, kSyncAll, put, barrier("ALL"), get_all}, 4},
  });
}

TEST(RaceRules, ARaceIsFoundBehindManyIrregularAccesses) {
  // Block 0 writes word k * k mod 65521 for each k, and block 1 reads one word: a square, or 17, which is
  // none.
  const auto races_on = [](int word) {
    const Script script{only_block(0),
                        loop("%i", 120'000),
                        "%square = arith.muli %i, %i : index %k = arith.remui %square, %x65521 : index",
                        advance("%gto", "%g0", "%k", 4) + " " + store_scalar("%w1", "%gto"),
                        "} }",
                        only_block(1) + load_scalar("%s", fmt::format("%g{}", 4 * word)) + kEnd};
    return summary_of(
        run_script(script, {{Bytes(4 * 65521)}, {}, {}, {.blocks = 2, .timing = false}}).result);
  };
  EXPECT_EQ(races_on(49), "error race 7 5");
  EXPECT_EQ(races_on(17), "");
}

TEST(RaceRules, BlocksThatShareACoreStillRace) {
  const Outcome run = run_script({out()}, {.settings = {"chip.cores=1"}, .options = {.blocks = 2}});
  EXPECT_EQ(summary_of(run.result, kinds::kRace), "error race 2 2");
}

TEST(RaceMessages, NameBothAccessorsTheBytesTheCureAndTheCount) {
  const Outcome run = run_script({loop("%i", 5), copy_in("%g0", "%u64"), function(), load("%a", "%u0"), kEnd,
                                  flag("MTE2", "V") + flag("V", "MTE2"), kEnd});
  ASSERT_EQ(run.result.diagnostics.size(), 1U);
  EXPECT_EQ(
      run.result.diagnostics[0].message,
      "pto.vlds (PIPE_V) reads UB bytes [0x40, 0x100), which pto.mte_gm_ub (PIPE_MTE2) writes on line 3, "
      R"(and nothing orders the two; put `pto.set_flag["PIPE_MTE2", "PIPE_V", "EVENT_ID1"]` and )"
      R"(`pto.wait_flag["PIPE_MTE2", "PIPE_V", "EVENT_ID1"]` before line 4)");
  EXPECT_EQ(run.result.diagnostics[0].count, 5U);
}

TEST(RaceMessages, NameTheBufferAndTheBlocks) {
  const Script script{advance("%gmine", "%g0", "%block", 256), copy_out("%u0", "%gmine"),
                      only_block(2) + copy_in("%g320", "%u512", {32}) + kEnd};
  const testing::Setup setup{.buffers = {Bytes(kScriptGmBytes)}, .options = {.blocks = 3}};
  const Outcome run = run_script(script, setup);
  EXPECT_THAT(run.diagnostics(), HasSubstr("pto.mte_gm_ub (block 2) reads bytes [320, 352) of %gm, which "
                                           "pto.mte_ub_gm (block 1) writes on line 3"));
  EXPECT_FALSE(run_text(with_cures(kernel_of(script), run.result), setup).result.faulted());
}

TEST(RaceMessages, FallBackOnABarrierWhenEveryFlagIsTaken) {
  Script script;
  for (int id = 0; id < 8; ++id) script.push_back(flag("MTE2", "V", id));
  script.insert(script.end(), {in(), read()});
  EXPECT_THAT(run_script(script).diagnostics(),
              HasSubstr("put `pto.barrier #pto.pipe<PIPE_ALL>` before line 11"));
}

TEST(RaceMessages, SurviveAFaultAndGoWithTheChecks) {
  const Script script{in(), function(), load("%a", "%u0"), load("%b", "%u4"), kEnd};
  EXPECT_EQ(summary_of(run_script(script).result), "error race 4 2; error misaligned 5");
  EXPECT_EQ(run_script({in(), read()}, {.options = {.check = false}}).diagnostics(), "");
}

}  // namespace
}  // namespace aivsim::testing
