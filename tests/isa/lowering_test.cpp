// What lowering does to a kernel, as `aivsim disasm` shows it.
#include <gmock/gmock.h>

#include "isa/base/strings.h"
#include "tests/isa/snippet.h"
#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Lines = std::vector<std::string>;

/// Each line of the listing as its mnemonic and remark, from the first vector function on.
Lines outline(const std::string& body, const std::vector<std::string>& settings = {}) {
  Lines lines;
  Target as_written;
  as_written.schedules = as_written.fuses = false;
  for (const std::string& line : split(disassemble(lower_text(snippet(body), settings), as_written), "\n")) {
    if (lines.empty() && line.find("vector function") == std::string::npos) continue;
    if (line.starts_with("      ")) continue;  // A loop's scalar instructions have no index.
    const size_t remark = line.find(" ; ");
    const Lines words = split(line.substr(0, remark));
    const auto equals = std::find(words.begin(), words.end(), "=");
    std::string word = equals == words.end() || words[2] == "loop" ? words[2] : *(equals + 1);
    word = word.substr(0, word.find_first_of(".["));
    lines.push_back(remark == std::string::npos || word == "vector" ? word : word + line.substr(remark + 1));
  }
  return lines;
}

std::string loop(const std::string& body, const std::string& bounds = "%c0 to %c4 step %c1",
                 char counter = 'i') {
  return fmt::format("scf.for %{} = {} {{\n{}\n}}\n", counter, bounds, body);
}

TEST(Lowering, FoldsAddressesThatAreLinearInTheLoopCounter) {
  EXPECT_THAT(outline(scoped(
                  loop("%at = arith.muli %i, %c64\n %p = pto.addptr %ub, %at\n pto.vsts %x, %p[%c0], %all"))),
              ElementsAre("vector", "pset_b32", "vbr", "loop; hardware loop", "muli; folded",
                          "addptr; folded", "vsts", "next", "end"));
  EXPECT_THAT(
      outline(scoped(loop(
          "%square = arith.muli %i, %i\n %at = arith.muli %square, %c64\n pto.vsts %x, %ub[%at], %all"))),
      ElementsAre("vector", "pset_b32", "vbr", "loop; hardware loop", "muli", "muli", "vsts", "next", "end"));
}

TEST(Lowering, MakesOnePostUpdateOfAnAccessAndTheAddptrAfterIt) {
  const auto advancing = [](const std::string& body) {
    return outline(scoped("%end = scf.for %i = %c0 to %c4 step %c1 iter_args(%p = %ub) -> (!p) {\n" + body +
                          "\n scf.yield %next : !p\n}"));
  };
  const std::string advance = "%next = pto.addptr %p, %c64\n";
  const std::string store = "pto.vsts %x, %p[%c0], %all\n";
  EXPECT_THAT(advancing(store + advance), ::testing::IsSupersetOf({"vsts; post-update", "addptr; folded"}));
  EXPECT_THAT(advancing("%next = pto.vsts %x, %p[%c64], %all -> !p"),
              ::testing::Contains("vsts; post-update"));
  EXPECT_THAT(advancing(advance + store), ::testing::Contains("vsts"));
}

TEST(Lowering, HoistsInvariantComputationButNoAccess) {
  EXPECT_THAT(outline(scoped(loop(R"(%half = pto.pset_b32 "PAT_H" : !m
                                     %same = pto.vexp %x, %half
                                     %loaded = pto.vlds %far[%c0] -> !v
                                     %sum = pto.vadd %same, %loaded, %all
                                     pto.vsts %sum, %ub[%c0], %all)"))),
              ElementsAre("vector", "pset_b32", "vbr", "pset_b32", "vexp", "loop; hardware loop", "vlds",
                          "vadd", "vsts", "next", "end"));
}

TEST(Lowering, HoistsLessWhereThatSavesSpills) {
  std::string body = "%s0 = pto.vlds %far[%c0] -> !v\n";
  for (int i = 0; i < 40; ++i)
    body += fmt::format("%k{0} = pto.vbr %one -> !v\n%s{1} = pto.vadd %s{0}, %k{0}, %all\n", i, i + 1);
  const Lines lines = outline(scoped(loop(body + "pto.vsts %s40, %ub[%c0], %all")));
  EXPECT_THAT(Lines(lines.begin(), lines.begin() + 6),
              ElementsAre("vector", "pset_b32", "vbr", "loop; hardware loop", "vlds", "vbr"));
  EXPECT_THAT(lines, ::testing::Not(::testing::Contains(HasSubstr("spill"))));
}

TEST(Lowering, BitcastsAreFreeAndMergingIsASelect) {
  const std::string body = scoped(R"(%int = pto.vbitcast %x -> !pto.vreg<64xi32>
                                     %wide = pto.pbitcast %all -> !m
                                     %merged = aiv.vmov_merge %int, %int, %wide)");
  EXPECT_THAT(outline(body), ElementsAre("vector", "pset_b32", "vbr", "vmov_merge", "end"));
  const Code code = lower_text(snippet(body));
  EXPECT_EQ(timing_row(code.insts[code.insts.size() - 2].form), "vsel");
}

TEST(Lowering, NeitherMergesNorRemovesVectorInstructions) {
  EXPECT_THAT(
      outline(scoped(
          "%a = pto.vadd %x, %x, %all\n %b = pto.vadd %x, %x, %all\n %c = pto.vmov %a\n %d = pto.vmov %a")),
      ElementsAre("vector", "pset_b32", "vbr", "vadd", "vadd", "vmov", "vmov", "end"));
}

TEST(Lowering, CarriesAValueRoundALoopWithoutCopies) {
  EXPECT_THAT(outline(scoped(R"(%sum = scf.for %i = %c0 to %c4 step %c1 iter_args(%s = %x) -> (!v) {
                                  %next = pto.vadd %s, %s, %all
                                  scf.yield %next : !v
                                }
                                pto.vsts %sum, %ub[%c0], %all)")),
              ElementsAre("vector", "pset_b32", "vbr", "loop; hardware loop", "vadd", "next", "vsts", "end"));
}

TEST(Lowering, TellsHardwareLoopsFromSoftwareLoops) {
  const std::string store = "pto.vsts %x, %ub[%c0], %all";
  const auto kinds = [](const std::string& loops) {
    std::string letters;
    for (const std::string& line :
         outline("%most = arith.constant 65535 : index\n%more = arith.constant 65536 : index\n" +
                 scoped(loops))) {
      if (line.starts_with("loop; ")) letters += line[6];
    }
    return letters;
  };
  EXPECT_EQ(kinds(loop(store, "%c0 to %most step %c1")), "h");
  EXPECT_EQ(kinds(loop(store, "%c0 to %more step %c1")), "s");
  EXPECT_EQ(kinds(loop(store, "%c1 to %c4 step %c1")), "s");
  EXPECT_EQ(kinds(loop(store, "%c0 to %c64 step %c4")), "s");
  EXPECT_EQ(kinds(loop("scf.if %yes {" + store + "}")), "s");
  std::string nest = store;
  for (const char counter : {'a', 'b', 'c', 'd', 'e'}) nest = loop(nest, "%c0 to %c4 step %c1", counter);
  EXPECT_EQ(kinds(nest), "shhhh");
}

TEST(Lowering, ShowsSpillsAndCountsThem) {
  std::string body;
  for (int i = 0; i < 33; ++i) body += fmt::format("%v{} = pto.vlds %ub[{}] -> !v\n", i, 64 * i);
  const auto listing = [&](int alive) {
    std::string stores;
    for (int i = 0; i < alive; ++i) stores += fmt::format("pto.vsts %v{}, %ub[{}], %all\n", 32 - i, 64 * i);
    return disassemble(lower_text(snippet(scoped(body + stores))));
  };
  EXPECT_THAT(listing(32), HasSubstr("32 vector and 1 mask registers, 0 spills, 0 reloads, 0 stack bytes"));
  EXPECT_THAT(listing(33), HasSubstr("32 vector and 1 mask registers, 1 spills, 1 reloads, 256 stack bytes"));
  EXPECT_THAT(listing(33), ::testing::ContainsRegex("spill v[0-9]+ +; stack 0x3e000"));
}

TEST(Lowering, InfersScopesAndRecomputesWhatCrossesThem) {
  const std::string first = R"(%all = pto.pset_b32 "PAT_ALL" : !m
                               %x = pto.vlds %far[%c0] -> !v
                               pto.vsts %x, %ub[%c0], %all
                               pto.barrier "PIPE_V"
                               )";
  EXPECT_THAT(outline(first + loop("%y = pto.vlds %far[%c0] -> !v\n pto.vsts %y, %ub[%c0], %all")),
              ElementsAre("vector", "pset_b32", "vlds", "vsts", "end", "barrier", "vector", "pset_b32",
                          "loop; hardware loop", "vlds", "vsts", "next", "end"));
  EXPECT_THAT(input_error_of([&] { outline(first + "pto.vsts %x, %ub[%c64], %all"); }),
              HasSubstr("%x is made in the vector function on line 15 and does not outlive it"));
}

TEST(Lowering, DoesNotRecomputeAValueUnderAnotherSpecialRegister) {
  for (const char* body :
       {"%m = aiv.get_mask_spr : !m\n aiv.set_mask_count %n\n pto.psts %m, %ub[%c0], \"NORM\"",
        R"(%all = pto.pset_b32 "PAT_ALL" : !m
                              %x = pto.vbr %one -> !v
                              %y = pto.vcvt %x, %all -> !pto.vreg<64xi32>
                              pto.set_ctrl %n
                              pto.vsts %y, %ub[%c0], %all)"}) {
    EXPECT_THAT(input_error_of([&] { outline(body); }), HasSubstr("does not outlive it"));
  }
}

}  // namespace
}  // namespace aivsim::testing
