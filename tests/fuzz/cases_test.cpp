// Inputs that once caused a fault, and some that the fuzzer starts from. Each is in the folder of its target,
// and its name says what must become of it.
#include <gtest/gtest.h>

#include "tests/fuzz/targets.h"
#include "tests/support/scratch.h"

namespace aivsim::testing {
namespace {

TEST(Fuzzing, KeptCasesAreTakenOrRefused) {
  const Scratch scratch;
  size_t cases = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(AIVSIM_SOURCE_DIR "/tests/fuzz/cases")) {
    if (entry.is_directory()) continue;
    const std::filesystem::path& path = entry.path();
    SCOPED_TRACE(path);
    const std::string refusal = fuzz_targets().at(path.parent_path().filename())(contents(path));
    EXPECT_EQ(!refusal.empty(), path.extension() == ".refused") << refusal;
    ++cases;
  }
  EXPECT_GT(cases, 0);
}

}  // namespace
}  // namespace aivsim::testing
