#include "tests/sim/timing/corpus.h"

#include <gtest/gtest.h>

#include "sim/io/files.h"
#include "sim/output/record/outputs.h"
#include "sim/timing/memory/global_memory.h"
#include "tests/sim/timing/platform.h"
#include "tests/support/scratch.h"

namespace aivsim::testing {
namespace {

TEST(Corpus, KeepsItsCycles) {
  const bool updates = std::getenv("AIVSIM_UPDATE_CORPUS") != nullptr;
  std::string all;
  for (uint32_t seed = 0; seed < kCorpusSize; ++seed) {
    const CorpusEntry entry = corpus_entry(seed);
    const Outcome outcome = run_text(entry.text, entry.setup);
    ASSERT_EQ(outcome.diagnostics(), "") << "seed " << seed;
    all += timing_of(outcome.result) + "\n";
    if (!updates) {
      EXPECT_EQ(timing_of(outcome.result), known_timing(seed)) << "seed " << seed;
    }
  }
  if (updates) replace_file(AIVSIM_SOURCE_DIR "/tests/sim/timing/corpus.txt", all);
}

TEST(Corpus, KeepsThemUnderAWaveform) {
  const Scratch scratch;
  for (uint32_t seed = 0; seed < kCorpusSize; ++seed) {
    CorpusEntry entry = corpus_entry(seed);
    OutputOptions options;
    options.vcd = "w.vcd";
    // The other cores go on reusing calls.
    options.excerpt.cores = {0, 3};
    const Outputs outputs(options);
    entry.setup.options.listeners = outputs.listeners();
    EXPECT_EQ(timing_of(run_text(entry.text, entry.setup).result), known_timing(seed)) << "seed " << seed;
  }
}

TEST(Corpus, KeepsThemEmbeddedWithOurMemory) {
  for (uint32_t seed = 0; seed < kCorpusSize; ++seed) {
    const CorpusEntry entry = corpus_entry(seed);
    Platform<GlobalMemory> platform(entry.text, entry.setup, {}, config_with(entry.setup.settings));
    EXPECT_EQ(timing_of(platform.run().result), known_timing(seed)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace aivsim::testing
