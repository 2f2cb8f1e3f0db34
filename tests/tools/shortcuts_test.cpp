// No shortcut changes a cycle, a value or a diagnostic.
#include <random>
#include <set>

#include <gtest/gtest.h>

#include "sim/output/report/writers.h"
#include "sim/stream/calls.h"
#include "tests/support/script.h"
#include "tests/tools/command_line.h"

namespace aivsim::testing {
namespace {

using namespace ops;

/// Loops that call functions on a few buffers in turn. Many race, or use what was never written.
class RandomKernel {
 public:
  explicit RandomKernel(uint32_t seed) : random_(seed) {}

  Script script() {
    Script all{advance("%gmine", "%g0", "%block", pick(4) == 0 ? 0 : 2048), loop("%tile", 2 + pick(6)),
               fmt::format("%turn = arith.remui %tile, %x{} : index", 1 + pick(3)),
               advance("%base", "%u0", "%turn", pick(2) == 0 ? 2048 : 32),
               copy_in("%gmine", "%base", {.bytes = 256 << pick(4)})};
    if (pick(6) != 0) all.push_back(flag("MTE2", "V"));
    for (int functions = 1 + pick(2); functions > 0; --functions) add_function(all);
    all.insert(all.end(), {flag("V", "MTE3"), copy_out("%base", "%gmine", {.bytes = 1024}),
                           pick(4) == 0 ? "" : barrier("ALL"), kEnd});
    return all;
  }

  std::vector<std::string> settings() {
    const std::vector<std::vector<std::string>> choices{
        {}, {"chip.cores=2"}, {"vector.registers=4"}, {"vector.ports=3", "vector.physical_registers=36"}};
    return choices[pick(4)];
  }

 private:
  int pick(int count) { return static_cast<int>(random_() % count); }

  void add_function(Script& all) {
    // Only the mask tells one call from the next, or only its number of trips.
    all.insert(all.end(), {function(), count_from("%lanes", 0), "%n = arith.muli %tile, %x20 : index",
                           "%count = arith.index_cast %n : index to i32",
                           fmt::format("%some, %left = pto.plt_b32 %count : i32 -> {}, i32", kMask),
                           fmt::format("scf.for %i = %x0 to {} step %x1 {{", pick(3) == 0 ? "%tile" : "%x3"),
                           advance("%here", "%base", "%i", 256), advance("%there", "%u1024", "%i", 256)});
    std::vector<std::string> values{"%ones"};
    const auto any = [&](const std::vector<std::string>& choices) {
      return choices[random_() % choices.size()];
    };
    for (int steps = 2 + pick(10); steps > 0; --steps) {
      const std::string name = fmt::format("%v{}", steps);
      const std::string mask = any({"%all", "%all", "%half", "%some"});
      const std::string place = any({"%here", "%here", "%there", "%base"});
      const std::string a = any(values);
      const std::string b = any(values);
      const int kind = pick(10);
      const std::vector<std::string> lines{load(name, place),
                                           load(name, place),
                                           add(name, a, b, mask),
                                           add(name, b, a, mask),
                                           gather(name, place, "%lanes", mask),
                                           store(a, place, mask),
                                           store(b, "%here", mask),
                                           scatter(a, place, "%lanes", mask),
                                           mem_bar("VST_VLD"),
                                           mem_bar("VV_ALL")};
      all.push_back(lines[kind]);
      if (kind < 5) values.push_back(name);
    }
    all.insert(all.end(), {kEnd, kEnd});
  }

  std::mt19937 random_;
};

TEST(Shortcuts, ChangeNothingInRandomKernels) {
  std::map<std::string, int> kinds;
  for (uint32_t seed = 0; seed < 300; ++seed) {
    RandomKernel random(seed);
    const Script script = random.script();
    testing::Setup setup{
        .buffers = {Bytes(kScriptGmBytes)},
        .settings = random.settings(),
        .options = {.blocks = 1 + seed % 4, .timing = seed % 7 != 0, .report_needless_sync = seed % 5 == 0}};
    std::generate(setup.buffers[0].begin(), setup.buffers[0].end(), std::mt19937(seed));
    const Outcome quick = run_script(script, setup);
    setup.options.shortcuts = false;
    const Outcome plain = run_script(script, setup);
    const Config& config = config_with(setup.settings);
    ASSERT_EQ(json_report(quick.result, config), json_report(plain.result, config)) << "seed " << seed;
    ASSERT_TRUE(quick.buffers == plain.buffers) << "seed " << seed;
    std::set<std::string> found{plain.result.faulted() ? "faulted" : "ran"};
    for (const Diagnostic& diagnostic : plain.result.diagnostics) found.insert(diagnostic.kind);
    for (const std::string& kind : found) ++kinds[kind];
  }
  for (const char* kind : {"ran", "race", "uninitialized", "needless-sync"})
    EXPECT_GE(kinds[kind], 10) << kind;
}

using ShortcutsInOperators = CommandLine;

TEST_F(ShortcutsInOperators, ChangeNothing) {
  for (const std::string call :
       {"silu --input rand:f16[70001]", "add --input rand:f32[99,333] --input rand:f32[333]",
        "softmax --input rand:bf16[40,900]", "rms_norm --input rand:f16[50,700] --input rand:f16[700]",
        "cumsum --input rand:f32[30,999] --attr dim=1 --attr dtype=f32", "nonzero --input rand:i8[30000]"}) {
    const std::string command = "op " + call + " --set chip.cores=3 --set ub.bytes=32768 ";
    ASSERT_EQ(run(command + "--output quick.bin --report quick.json"), 0) << err;
    ASSERT_EQ(run(command + "--output plain.bin --report plain.json --no-shortcuts"), 0) << err;
    EXPECT_EQ(contents("quick.json"), contents("plain.json")) << call;
    EXPECT_TRUE(contents("quick.bin") == contents("plain.bin")) << call;
  }
}

TEST(Shortcuts, CallsAreAlikeOnlyIfTheirEventsSpansAndTailsAre) {
  const std::array<Inst, 2> insts{};
  Piece piece;
  const auto add_call = [&](size_t inst, uint64_t address, uint32_t used) {
    if (used != 0) piece.tails.push_back({piece.spans.size(), used});
    piece.events.insert(piece.events.end(), {{insts.data(), 0, EventKind::kBeginFunction},
                                             {&insts[inst], 1},
                                             {insts.data(), 0, EventKind::kEndFunction},
                                             {insts.data(), 1}});
    piece.spans.insert(piece.spans.end(),
                       {{.address = address, .bytes = 256}, {.address = piece.spans.size(), .bytes = 4}});
  };
  for (int twice = 0; twice < 2; ++twice) {
    add_call(0, 0, 0);
    add_call(1, 0, 0);
    add_call(0, 32, 0);
    add_call(0, 0, 8);
  }
  piece.events.push_back({insts.data(), 0, EventKind::kBeginFunction});
  find_calls(piece);
  ASSERT_EQ(piece.calls.size(), 8U);
  for (size_t a = 0; a < 8; ++a) {
    for (size_t b = 0; b < 8; ++b)
      EXPECT_EQ(piece.calls[a].digest == piece.calls[b].digest, a % 4 == b % 4) << a << b;
  }
}

}  // namespace
}  // namespace aivsim::testing
