// The simulator as a compiler calls it.
#include "aivsim/simulator.h"

#include <gmock/gmock.h>

#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;
using Status = Simulator::Status;

TEST(Simulator, GivesWhatALaunchGives) {
  const std::string text = source_file("kernels/add.pto");
  const Simulator simulator("ascend950-64core", {"chip.clock_mhz=1000"});
  const Simulator::Result result = simulator.run(
      text, {.args = {"rand:f32[640]", "rand:f32[640]", "zero:f32[640]", "640"}, .report = true});
  const LaunchResult expected =
      run_text(text, {{Bytes(2560), Bytes(2560), Bytes(2560)}, {640}, {"chip.clock_mhz=1000"}}).result;
  ASSERT_EQ(result.status, Status::kRan) << result.messages;
  EXPECT_EQ(result.cycles, expected.cycles);
  EXPECT_DOUBLE_EQ(result.time_us, static_cast<double>(expected.cycles) / 1000);
  ASSERT_EQ(result.vector_functions.size(), 1);
  EXPECT_EQ(result.vector_functions[0].cycles, expected.functions[0].cycles);
  EXPECT_THAT(result.report, HasSubstr("\"vector_functions\""));
}

TEST(Simulator, SaysWhatIsWrongAndWhere) {
  const auto expect = [](const Simulator::Result& result, Status status, const std::string& start) {
    EXPECT_EQ(result.status, status);
    EXPECT_THAT(result.messages, StartsWith(start));
  };
  const Simulator simulator;
  expect(simulator.run("\nfunc.func @k() { pto.nothing }", {.file = "k.pto"}), Status::kRefused, "k.pto:2:");
  expect(simulator.run("func.func @k() {\npto.trap\nreturn }"), Status::kFaulted, "kernel.pto:2:");
  expect(simulator.run("", {.blocks = 0}), Status::kRefused, "aivsim: error: the number of blocks must be");
  expect(Simulator("no-such-chip").run(""), Status::kRefused, "aivsim: error: 'no-such-chip'");
}

}  // namespace
}  // namespace aivsim::testing
