// Waveforms, as GTKWave's own converters read them back.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/tools/command_line.h"

namespace aivsim::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Waveforms : public CommandLine {
 protected:
  /// By picosecond.
  using Changes = std::map<int64_t, std::string>;

  void read_back(const std::string& path) {
    ASSERT_EQ(execute("vcd2fst " + path + " w.fst"), 0) << out;
    ASSERT_EQ(execute("fst2vcd w.fst"), 0);
    ASSERT_THAT(out, ::testing::ContainsRegex("timescale\\s+1ps"));
    std::map<std::string, std::string> names;
    Words scopes;
    signals.clear();
    for (const std::string& line : split(out, "\n")) {
      const Words words = split(line);
      if (words[0] == "$scope") scopes.push_back(words[2]);
      if (words[0] == "$upscope") scopes.pop_back();
      if (words[0] == "$var") names[words[3]] = join(scopes, ".") + "." + words[4];
      if (line[0] == '#') end = std::stoll(line.substr(1));
      if (line[0] == 'b' || line[0] == 's') signals[names.at(words[1])][end] = words[0].substr(1);
      if (line[0] == '0' || line[0] == '1') signals[names.at(line.substr(1))][end] = line.substr(0, 1);
    }
  }

  /// Without those at rest.
  Words values_of(const std::string& name) {
    Words values;
    for (const auto& [time, value] : signals.at("chip." + name)) {
      if (value.find_first_not_of("-0") != std::string::npos) values.push_back(value);
    }
    return values;
  }

  std::map<std::string, Changes> signals;
  int64_t end = 0;
};

TEST_F(Waveforms, ShowWhatIssuesUnderWhichMaskInRealTime) {
  std::vector<float> x(64, -1);
  x[0] = x[63] = 1;
  replace_file("x.bin", raw(x));
  const std::string command = "run " AIVSIM_SOURCE_DIR
                              "/kernels/compare_unsqueeze.pto --arg in:x.bin --arg 0.0 --arg zero:i32[64] "
                              "--arg zero:i32[64] --set chip.clock_mhz=500 --report r.json --vcd w.vcd";
  ASSERT_EQ(run(command), 0) << err;
  read_back("w.vcd");
  EXPECT_EQ(end, 2000 * nlohmann::json::parse(contents("r.json"))["cycles"].get<int64_t>());
  EXPECT_THAT(values_of("core0.pipeline.load0"), ElementsAre(HasSubstr("vlds")));
  EXPECT_THAT(values_of("core0.pipeline.port0"), Contains(HasSubstr("vusqz")));
  EXPECT_THAT(values_of("core0.masks.in_use"), Contains("0001" + std::string(248, '0') + "0001"));
  EXPECT_THAT(values_of("core0.masks.spr"), ElementsAre(std::string(128, '1')));
  EXPECT_THAT(values_of("core0.ub.read0_banks"), ElementsAre("0000000011111111"));
  EXPECT_THAT(values_of("core0.flags.MTE2_to_V_0"), ::testing::SizeIs(1));
  EXPECT_EQ(std::stoi(values_of("core0.mte2.request_bytes").at(0), nullptr, 2), 256);

  const Changes whole = signals.at("chip.core0.pipeline.store0");
  const int64_t first_store = std::next(whole.begin())->first / 2000;
  ASSERT_EQ(run(command + fmt::format(" --trace-cycles {0}:{0}", first_store)), 0) << err;
  read_back("w.vcd");
  EXPECT_EQ(signals.at("chip.core0.pipeline.store0"),
            Changes(std::next(whole.begin()), std::next(whole.begin(), 2)));
  EXPECT_THAT(values_of("core0.vector.instruction"), ElementsAre("function"));
}

TEST_F(Waveforms, OfACompiledProgramHaveTheChosenCores) {
  ASSERT_EQ(
      execute({"env", "AIVSIM_OPTIONS=--vcd w.vcd --trace-cores 1", build / "softmax", "40", "2001", "3"}), 0)
      << out;
  read_back("w.vcd");
  for (const auto& signal : signals) EXPECT_TRUE(signal.first.starts_with("chip.core1.")) << signal.first;
  // The last vector of a row has 2001 % 64 lanes.
  std::string tail(256 - 4 * 17, '0');
  while (tail.size() < 256) tail += "0001";
  EXPECT_THAT(values_of("core1.masks.in_use"), Contains(tail));
}

}  // namespace
}  // namespace aivsim::testing
