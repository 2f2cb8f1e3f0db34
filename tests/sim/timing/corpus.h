// Seeded random programs on random chips, and the exact timing that each is known to have.
#pragma once

#include "tests/support/script.h"

namespace aivsim::testing {

inline constexpr uint32_t kCorpusSize = 300;

struct CorpusEntry {
  std::string text;
  Setup setup;
};

CorpusEntry corpus_entry(uint32_t seed);
/// The cycles, and a hash of the causes, the pipes' times and the counters of the cores.
std::string timing_of(const LaunchResult& result);
/// Its line of corpus.txt. That only detects change; `AIVSIM_UPDATE_CORPUS=1` makes its test rewrite it.
const std::string& known_timing(uint32_t seed);

}  // namespace aivsim::testing
