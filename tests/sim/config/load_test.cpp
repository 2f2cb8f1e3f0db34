#include "sim/config/load.h"

#include <gmock/gmock.h>

#include "sim/config/keys.h"
#include "tests/support/kernel.h"
#include "tests/support/scratch.h"

namespace aivsim::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class ConfigFiles : public ::testing::Test {
 protected:
  static Config load_yaml(const std::string& yaml, const std::vector<std::string>& settings = {}) {
    replace_file("chip.yaml", yaml);
    return load_config("chip.yaml", settings);
  }
  static std::map<std::string, std::string> values_of(Config config) {
    std::map<std::string, std::string> values;
    for (const Key& key : all_keys(config)) values[key.name] = value_text(key);
    return values;
  }

 private:
  Scratch scratch_;
};

TEST_F(ConfigFiles, PresetsHaveTheCoresOfTheirNames) {
  EXPECT_EQ(load_config().chip.cores, 64U);
  for (const uint32_t cores : {56, 64, 72})
    EXPECT_EQ(load_config(fmt::format("ascend950-{}core", cores)).chip.cores, cores);
}

TEST_F(ConfigFiles, PresetsGiveEveryNumberAndItsBasis) {
  for (const Preset& preset : presets()) {
    Config config = load_config(preset.name);
    for (const Key& key : all_keys(config)) {
      const bool is_optional = std::holds_alternative<bool*>(key.field) || key.name.ends_with(".steps") ||
                               key.name.ends_with(".chains") || key.name.ends_with(".adder_cycles");
      if (key.name.starts_with("timing.") && is_optional) continue;
      ASSERT_TRUE(config.basis.contains(key.name)) << preset.name << " lacks " << key.name;
      EXPECT_NE(config.basis.at(key.name), Basis::kUser) << preset.name << " has no tag on " << key.name;
    }
  }
}

TEST_F(ConfigFiles, ARetiredKeyLoadsWithANote) {
  replace_file("old.yaml", "extends: ascend950-64core\nvector: {in_flight: 4}\ndma.in.first_use_cycles: 9\n");
  const std::vector<Diagnostic> notes = load_config("old.yaml").notes();
  ASSERT_EQ(notes.size(), 2U);
  EXPECT_EQ(notes[0].severity, Severity::kNote);
  EXPECT_THAT(notes[0].message, ::testing::HasSubstr("sets vector.in_flight, which has no effect"));
  EXPECT_THAT(notes[1].message, ::testing::HasSubstr("see memory.latency"));
  EXPECT_TRUE(load_config().notes().empty());
}

TEST_F(ConfigFiles, LaterLayersWinAndPathsAreRelativeToTheFileThatNamesThem) {
  std::filesystem::create_directory("more");
  replace_file("more/base.yaml",
               "extends: ascend950-72core\nvector: {ports: 3, port_queue: 5, load_queue: 6}\n");
  replace_file("more/middle.yaml", "extends: base.yaml\nvector.port_queue: !fitted 7\n");
  const Config config = load_yaml("vector: {load_queue: 8}\nextends: more/middle.yaml\n", {"vector.ports=4"});
  EXPECT_EQ(config.name, "chip");
  EXPECT_EQ(config.chip.cores, 72U);
  EXPECT_EQ(config.vector.ports, 4U);
  EXPECT_EQ(config.vector.port_queue, 7U);
  EXPECT_EQ(config.vector.load_queue, 8U);
  EXPECT_EQ(config.basis.at("vector.port_queue"), Basis::kFitted);
  EXPECT_EQ(config.basis.at("vector.ports"), Basis::kUser);
}

TEST_F(ConfigFiles, EverySpellingOfOneChangeGivesTheDefaultWithThatChange) {
  auto expected = values_of(load_config());
  expected["chip.cores"] = "16";
  const std::vector<std::string> spellings{
      "chip:\n  cores: 16\n",
      "chip.cores: 0x10",
      "# old Mac\rchip:\r  cores: 16\r",
      "chip: {cores: 16.0}\nvector:\n  # ports: 3\nub: {}\n",
      "\xef\xbb\xbf# \xe6\xa0\xb8\r\nchip:\r\n  cores: '+16'\r\n",
      "---\nversion: 1\nchip: {cores: 16}\n---\n",
      R"({"chip": {"cores": 16}})",
  };
  for (const std::string& yaml : spellings) EXPECT_EQ(values_of(load_yaml(yaml)), expected) << yaml;
}

TEST_F(ConfigFiles, ARowForOneTypeStartsAsTheGeneralRow) {
  const Config config =
      load_yaml("timing: {vmul: {interval: !assumed 3}, vmul_bf16: {latency: 77, single_issue: True}}");
  EXPECT_EQ(config.timing.at("vmul_bf16").latency, 77U);
  EXPECT_EQ(config.timing.at("vmul_bf16").interval, 3U);
  EXPECT_TRUE(config.is_assumed("timing.vmul_bf16.interval"));
  EXPECT_TRUE(config.timing.at("vmul_bf16").single_issue);
  EXPECT_FALSE(config.timing.at("vmul").single_issue);
}

TEST_F(ConfigFiles, TheDescriptionLoadsAsTheSameValues) {
  const Config config =
      load_config("ascend950-72core", {"chip.missing_types=[bf16, i64]", "chip.clock_mhz=1234.5",
                                       "timing.vexp.slow_result=false", "timing.vadd_f16.latency=9"});
  EXPECT_EQ(values_of(load_yaml(describe(config))), values_of(config));
}

TEST_F(ConfigFiles, MistakesAreRefusedWithTheirPlace) {
  struct Case {
    std::string yaml;
    std::string place;
    std::string cause;
  };
  const std::vector<Case> cases{
      {"vector:\n  prots: 3", ":2:3", "unknown config key 'vector.prots'; the nearest is 'vector.ports'"},
      {"\ncores: 3", ":2:1", "the nearest is 'chip.cores'"},
      {"vector: {clock_mhz: 3}", ":1:10", "the nearest is 'chip.clock_mhz'"},
      {"extend: ascend950-72core", ":1:1", "the nearest is 'extends'"},
      {"timing:\n  vad:\n    latency: 3", ":3:5", "the nearest is 'timing.vadd.latency'"},
      {"chip: 64", ":1:1", "'chip' is a section"},
      {"chip:\n  cores: 0", ":2:3", "chip.cores must be a whole number from 1 to 1024, not '0'"},
      {"chip.cores: -4", ":1:1", "not '-4'"},
      {"chip.cores: 2.5", ":1:1", "not '2.5'"},
      {"chip.cores: 4294967360", ":1:1", "not '4294967360'"},
      {"chip.cores:", ":1:1", "chip.cores must be a whole number"},
      {"chip.cores: {a: 1}", ":1:1", "chip.cores must be a whole number"},
      {"chip.clock_mhz: nan", ":1:1", "chip.clock_mhz must be a number"},
      {"chip.clock_mhz: 1,650", ":1:1", "not '1,650'"},
      {"timing.vadd.unit: adder", ":1:1", "must be one of add,"},
      {"timing.vadd.single_issue: 2", ":1:1", "must be true or false"},
      {"chip.missing_types: bf16", ":1:1", "must be a list"},
      {"chip.missing_types: [bf17]", ":1:1", "bf17"},
      {"chip.missing_instructions: [vusq]", ":1:1", "vusq"},
      {"\nub.bank_groups: 3", ":2:1", "ub.bank_groups must be a power of two"},
      {"\nvector.registers: 256", ":2:1", "vector.physical_registers must be at least"},
      {"chip: {cores: 4}\nchip.cores: 5", ":2:1", "'chip.cores' is given twice"},
      {"chip.cores: !guessed 4", ":1:1", "unknown tag"},
      {"version: 2", ":1:10", "format version '2'"},
      {"extends: ascend950", ":1:10", "neither a file nor a preset"},
      {"extends: [a, b]", ":1:10", "one preset or file name"},
      {"extends: chip.yaml", ":1:10", "circle"},
      {"- 1", ":1:1", "must be a map"},
      {"chip: {cores: 4\nub: 3", ":2:", "not valid YAML"},
      {"chip.cores: 4\n---\nvector.ports: 3", ":3:1", "not part of the YAML document"},
      {"  chip.cores: 4\nvector.ports: 3", ":2:1", "uneven indentation"},
      {"ub: {}\nchip:\n\tcores: 4", ":3:", "not tabs"},
      {"version:\u00a0 1\nchip:\n  cores: 4", ":2:", "line 1 has a no-break space"},
      {",", ":1:1", "stray comma"},
  };
  for (const Case& c : cases) {
    const std::string error = input_error_of([&] { load_yaml(c.yaml); });
    EXPECT_THAT(error, StartsWith("chip.yaml" + c.place)) << c.yaml;
    EXPECT_THAT(error, HasSubstr(c.cause)) << c.yaml;
  }
}

TEST_F(ConfigFiles, ABadSettingIsNamed) {
  const auto error_of = [](const std::string& setting) {
    return input_error_of([&] { load_config(kDefaultConfig, {setting}); });
  };
  EXPECT_EQ(error_of("vector.port=3"),
            "--set vector.port=3: unknown config key 'vector.port'; the nearest is 'vector.ports'");
  EXPECT_EQ(error_of("vector.ports"), "--set vector.ports: expected KEY=VALUE");
  EXPECT_THAT(error_of("vector.ports=[3"),
              StartsWith("--set vector.ports=[3: vector.ports must be a whole number"));
}

}  // namespace
}  // namespace aivsim::testing
