// The example that puts the chip into a SystemC platform of its own.
#include <cstdlib>

#include <gmock/gmock.h>

#include "tests/tools/command_line.h"

namespace aivsim::testing {
namespace {

using ::testing::HasSubstr;
using PlatformExample = CommandLine;

TEST_F(PlatformExample, PaysItsLatencyOnceInAndOnceOut) {
  const auto cycles = [&](const char* nanoseconds) {
    EXPECT_EQ(
        execute({"env", "SYSTEMC_DISABLE_COPYRIGHT_MESSAGE=1", build / "examples/platform", nanoseconds}), 0);
    EXPECT_THAT(out, HasSubstr("the values are right"));
    return std::atof(out.c_str());
  };
  EXPECT_NEAR(cycles("1100") - cycles("100"), 2 * 1650, 40);
  EXPECT_EQ(execute({build / "examples/platform", "1,5"}), 2);
}

}  // namespace
}  // namespace aivsim::testing
