// Takes each flag pair and barrier out of the example kernels in turn.
#include <bit>
#include <map>
#include <sstream>

#include <gtest/gtest.h>

#include "isa/base/strings.h"
#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

struct Example {
  std::string path;
  size_t synchronizations;
  Setup setup;
};

Bytes floats(size_t count) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<float>(i % 37) / 8 - 2;
  return bytes_from(values);
}

/// Each block gets at least three tiles, so that it uses a slot twice.
std::vector<Example> examples() {
  constexpr size_t kSum = 7 * 4096 + 100;
  constexpr size_t kRows = 60;
  constexpr size_t kColumns = 1000;
  return {{"kernels/unsqueeze.pto", 1, {{Bytes(256)}}},
          {"kernels/compare_unsqueeze.pto",
           2,
           {{floats(64), Bytes(256), Bytes(256)}, {std::bit_cast<uint32_t>(0.5F)}}},
          {"kernels/add.pto", 4, {{floats(kSum), floats(kSum), Bytes(4 * kSum)}, {kSum}, {}, {.blocks = 2}}},
          {"kernels/softmax.pto",
           5,
           {{floats(kRows * kColumns), Bytes(4 * kRows * kColumns)}, {kRows, kColumns}, {}, {.blocks = 2}}}};
}

/// The kernel without each barrier, and without the sets and waits between each two pipes. Lines keep their
/// numbers.
std::map<std::string, std::string> mutants_of(const std::string& text) {
  std::vector<std::string> lines;
  std::map<std::string, std::vector<size_t>> groups;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line); lines.push_back(line)) {
    const std::vector<std::string> words = split(line, " [],\"");
    if (words.empty()) continue;
    if (words[0].starts_with("pto.set_flag") || words[0].starts_with("pto.wait_flag"))
      groups[words.at(1) + " to " + words.at(2)].push_back(lines.size());
    if (words[0] == "pto.mem_bar" || words[0].ends_with("barrier") || words[0] == "aiv.sync_all")
      groups[fmt::format("line {}", lines.size() + 1)].push_back(lines.size());
  }
  std::map<std::string, std::string> mutants;
  for (const auto& [name, members] : groups) {
    std::vector<std::string> kept = lines;
    for (const size_t member : members) kept[member].clear();
    mutants[name] = join(kept, "\n");
  }
  return mutants;
}

TEST(Mutation, TheExamplesAreSilentAndNeedAllTheirSynchronization) {
  for (Example& example : examples()) {
    example.setup.options.report_needless_sync = true;
    EXPECT_EQ(run_text(source_file(example.path), example.setup).diagnostics(), "") << example.path;
  }
}

TEST(Mutation, EachDeletionIsReportedWithACureThatWorks) {
  for (const Example& example : examples()) {
    const std::string text = source_file(example.path);
    const Outcome intact = run_text(text, example.setup);
    const std::map<std::string, std::string> mutants = mutants_of(text);
    EXPECT_EQ(mutants.size(), example.synchronizations) << example.path;
    for (const auto& [name, mutant] : mutants) {
      SCOPED_TRACE(example.path + " without " + name);
      const Outcome broken = run_text(mutant, example.setup);
      ASSERT_TRUE(summary_of(broken.result).starts_with("error race")) << broken.diagnostics();
      const Outcome cured = run_text(with_cures(mutant, broken.result), example.setup);
      EXPECT_EQ(cured.diagnostics(), "") << broken.diagnostics();
      EXPECT_EQ(cured.buffers, intact.buffers);
    }
  }
}

}  // namespace
}  // namespace aivsim::testing
