// The writers, on results made by hand.
#include <algorithm>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "isa/base/strings.h"
#include "sim/io/tensor_text.h"
#include "sim/output/report/writers.h"
#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

using Json = nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

const Config& gigahertz_chip() { return config_with({"chip.clock_mhz=1000"}); }

LaunchResult sample_result() {
  LaunchResult result;
  result.kernel = "k";
  result.blocks = 3;
  result.cores = 2;
  result.timed = true;
  result.cycles = 2000;
  result.instructions = 1700;
  result.vector_instructions = 1500;
  result.bytes_in = 3072;
  result.bytes_out = 928;
  result.pipes = {
      {{400, 3600, {}}, {1000, 1000, {{"flag A", 1600}, {"flag B", 400}}}, {4000, 0, {}}, {0, 4000, {}}}};
  result.on_core = {1900, {200, 500, 2000, 0}};
  result.functions = {
      {.loc = {"k.pto", 7}},
      {.loc = {"k.pto", 12}, .launches = 4, .cycles = 1000, .instructions = 1500, .spills = 2}};
  CauseCycles& causes = result.functions[1].causes;
  causes[static_cast<size_t>(Cause::kIssuing)] = 298;
  causes[static_cast<size_t>(Cause::kDependency)] = 600;
  causes[static_cast<size_t>(Cause::kLoop)] = 2;
  causes[static_cast<size_t>(Cause::kLaunch)] = 100;
  result.counters["ub.vector_reads"] = 9;
  return result;
}

TEST(TerminalReport, ShowsTotalsPipesFunctionsAndCauses) {
  EXPECT_EQ(terminal_report(sample_result(), gigahertz_chip()), R"(@k on ascend950-64core: 3 blocks on 2 cores
cycles        2,000 (2.000 us at 1000 MHz; 1.900 us on a core)
instructions  1,700 (1,500 in vector functions)
bytes moved   3 KiB in, 928 B out (2.0 GB/s); at most 0 B of UB in use

pipe      busy  waiting    idle        us  waits most for
scalar   10.0%     0.0%   90.0%     0.200
vector   25.0%    50.0%   25.0%     0.500  flag A (40.0%)
MTE2    100.0%     0.0%    0.0%     2.000
MTE3      0.0%     0.0%  100.0%     0.000

function    launches      cycles    each   IPC  main causes
line 12            4       1,000     250  1.50  dependency 60%, issuing 30%, 2 spills
line 7             0           0       0  0.00  never ran
vector cycles by cause: dependency 60%, issuing 30%, launch 10%, loop <1%
)");
}

TEST(TerminalReport, RemarksOnAssumedTimingsOnlyFromATenthOfTheRun) {
  LaunchResult result = sample_result();
  result.assumed = {{"a.small", 0.02}, {"b.large", 0.07}};
  EXPECT_THAT(terminal_report(result, gigahertz_chip()), Not(HasSubstr("assumed")));
  result.assumed["b.large"] = 0.23;
  EXPECT_THAT(terminal_report(result, gigahertz_chip()),
              HasSubstr("About 25% of this run rests on assumed timings, chiefly b.large, a.small\n"));
}

TEST(TerminalReport, FitsOneScreenHoweverManyFunctionsThereAre) {
  LaunchResult result = sample_result();
  result.functions[1].causes.fill(100);
  result.functions.resize(40, result.functions[1]);
  for (int i = 0; i < 20; ++i) result.assumed[fmt::format("timing.instruction{}.latency", i)] = 0.01;
  const std::string text = terminal_report(result, gigahertz_chip());
  EXPECT_LE(std::count(text.begin(), text.end(), '\n'), 24);
  for (const std::string& line : split(text, "\n")) EXPECT_LE(line.size(), 100U) << line;
  EXPECT_THAT(text, HasSubstr("and 35 more"));
  for (const std::string_view cause : kCauseNames) EXPECT_THAT(text, HasSubstr(fmt::format(" {} 7%", cause)));
}

TEST(TerminalReport, GivesNoCyclesForAnUntimedRun) {
  LaunchResult result = sample_result();
  result.timed = false;
  EXPECT_THAT(terminal_report(result, gigahertz_chip()), Not(HasSubstr("cycles")));
}

TEST(JsonReport, CarriesTheResultAndTheConfig) {
  const Json flat = Json::parse(json_report(sample_result(), gigahertz_chip())).flatten();
  const Json expected = Json::parse(R"({
    "/schema": 1, "/kernel": "k", "/status": "ok", "/timed": true, "/blocks": 3, "/cores": 2,
    "/cycles": 2000, "/time_us": 2.0, "/instructions": 1700, "/vector_instructions": 1500,
    "/bytes_in": 3072, "/bytes_out": 928,
    "/launches/0/operator": "k", "/launches/0/cycles": 2000, "/launches/0/instructions": 1700,
    "/pipes/PIPE_V/busy": 1000, "/pipes/PIPE_V/waiting": 2000, "/pipes/PIPE_V/idle": 1000,
    "/pipes/PIPE_V/waiting_for/flag B": 400,
    "/vector_functions/1/line": 12, "/vector_functions/1/launches": 4, "/vector_functions/1/cycles": 1000,
    "/vector_functions/1/causes/dependency": 600, "/vector_functions/1/spills": 2,
    "/counters/ub.vector_reads": 9, "/assumed/share": 0,
    "/config/name": "ascend950-64core", "/config/chip/clock_mhz": 1000, "/config/chip/cores": 64})");
  for (const auto& entry : expected.items())
    EXPECT_EQ(flat.value(entry.key(), Json()), entry.value()) << entry.key();
}

TEST(JsonReport, IsValidWhateverTheTextOfADiagnostic) {
  const std::string awkward = "\"a\\\"\n\x01\xe6\xa0\xb8";
  LaunchResult result;
  result.diagnostics = {{Severity::kError, "race", awkward + "\xff", {{awkward, 3, 4}, {"b", 5, 6}}, 7}};
  const Json json = Json::parse(json_report(result, gigahertz_chip()));
  EXPECT_EQ(json.at("status"), "faulted");
  EXPECT_EQ(json.at("vector_functions"), Json::array());
  const Json expected{
      {"severity", "error"},
      {"kind", "race"},
      {"message", awkward + "\xef\xbf\xbd"},
      {"count", 7},
      {"locations",
       {{{"file", awkward}, {"line", 3}, {"column", 4}}, {{"file", "b"}, {"line", 5}, {"column", 6}}}}};
  EXPECT_EQ(json.at("diagnostics").at(0), expected);
}

TEST(DiagnosticText, HasALineForEachPlace) {
  EXPECT_EQ(format_diagnostic({Severity::kError, "race", "text", {{"a.pto", 3, 4}, {"a.pto", 5, 6}}, 1200}),
            "a.pto:3:4: error: text [race, 1,200 times]\na.pto:5:6: note: the other access");
  EXPECT_EQ(format_diagnostic({Severity::kWarning, "kind", "text", {}}), "aivsim: warning: text [kind]");
}

TEST(TensorText, APreviewShowsBothEnds) {
  EXPECT_EQ(preview({DType::kI8, {2, 5}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 0xff}}),
            "i8[2,5] = 0 1 2 3 4 ... 8 -1\n");
  EXPECT_EQ(preview({DType::kF16, {3}, {0x00, 0x3e, 0x55, 0x35, 0x00, 0xfc}}), "f16[3] = 1.5 0.3333 -inf\n");
  EXPECT_EQ(preview({DType::kI4, {3}, {0xf1, 0x07}}), "i4[3] = 1 -1 7\n");
}

TEST(TensorText, AListingNumbersItsRowsAndLosesNoDigits) {
  const Tensor tensor{DType::kF32, {6}, bytes_from<float>({1, -0.33333334F, 3, 4, 16777215, 6})};
  EXPECT_EQ(listing(tensor, 5), R"(f32[6]
  0:           1 -0.33333334           3           4
  4:    16777215 ...
)");
  EXPECT_EQ(listing({DType::kU8, {2}, {7, 200}}, 99), "ui8[2]\n  0:   7 200\n");
  EXPECT_EQ(listing({DType::kU8, {0}, {}}, 99), "ui8[0]\n");
}

}  // namespace
}  // namespace aivsim::testing
