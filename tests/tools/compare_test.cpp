#include <random>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/tools/command_line.h"
#include "tools/compare/comparison.h"

namespace aivsim::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

using Files = std::map<std::string, Words>;

compare::Report report_of(const Files& files) {
  compare::Report report;
  for (const auto& [name, lines] : files) {
    report.texts[name] = join(lines, "\n");
    report.lines[{name, 1}] = {};
  }
  return report;
}

/// For each line of `before`, such as `a.h:1`, where it is afterwards.
std::map<std::string, std::string> twins_of(const Files& before, const Files& after) {
  std::map<std::string, std::string> twins;
  const auto name = [](const compare::Place& place) { return fmt::format("{}:{}", place.file, place.line); };
  for (const compare::FilePair& file : compare::match_lines(report_of(before), report_of(after))) {
    for (const compare::ListedLine& line : file.before)
      twins[name(line.place)] = line.twin == nullptr ? "gone" : name(line.twin->place);
  }
  return twins;
}

TEST(LineMatches, FollowShiftsMovesEditsAndRenamedFiles) {
  const auto twins = twins_of({{"old/k.asc",
                                {"Load(a);", "Sync();", "Load(b);", "Sync();", "Add(c, a, b, 64);",
                                 "Print(x);", "Store(c);", "Sync();", "Done();"}}},
                              {{"new.asc",
                                {"// New.", "Load(a);", "  Sync();  // Why.", "Load(b);", "Sync();",
                                 "Other();", "Add(c, a, b, 128);", "Done();"}},
                               {"store.h", {"Store(c);", "Sync();"}}});
  const Words expected{"new.asc:2", "new.asc:3", "new.asc:4", "new.asc:5", "new.asc:7",
                       "gone",      "store.h:1", "store.h:2", "new.asc:8"};
  for (size_t line = 0; line < expected.size(); ++line)
    EXPECT_EQ(twins.at(fmt::format("old/k.asc:{}", line + 1)), expected[line]) << line + 1;
}

TEST(LineMatches, FindEveryDistinctLineAfterRandomEdits) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    Words before;
    for (int line = 0; line < 60; ++line)
      before.push_back(random() % 3 == 0 ? "}" : fmt::format("step{}();", line));
    Words after = before;
    for (int edit = 0; edit < 4; ++edit) {
      const auto first = after.begin() + random() % (after.size() - 20);
      std::rotate(first, first + random() % 10, first + 10 + random() % 10);
      after.erase(after.begin() + random() % after.size());
      after.insert(after.begin() + random() % after.size(), fmt::format("added{}();", edit));
    }
    const auto twins = twins_of({{"k", before}}, {{"k", after}});
    for (size_t line = 0; line < before.size(); ++line) {
      const size_t now = std::find(after.begin(), after.end(), before[line]) - after.begin();
      if (before[line] == "}") continue;
      ASSERT_EQ(twins.at(fmt::format("k:{}", line + 1)),
                now == after.size() ? "gone" : fmt::format("k:{}", now + 1));
    }
  }
}

class Compare : public CommandLine {
 protected:
  nlohmann::json report(const std::string& name, const std::string& text, const std::string& flags = "",
                        int status = 0) {
    replace_file("k.pto", text);
    EXPECT_EQ(run(fmt::format("run k.pto --arg rand:f32[8192] --arg rand:f32[8192] --arg zero:f32[8192] "
                              "--arg 8192 --report {} {}",
                              name, flags)),
              status)
        << err;
    return nlohmann::json::parse(contents(name));
  }

  const std::string add = contents(AIVSIM_SOURCE_DIR "/kernels/add.pto");
  const std::string divide = "\n\n" + replaced(add, "pto.vadd", "pto.vdiv");
  const int line = line_with(AIVSIM_SOURCE_DIR "/kernels/add.pto", "pto.vadd");
};

TEST_F(Compare, LinesThatOnlyMovedHaveNotChanged) {
  report("a.json", add);
  report("b.json", "// A remark.\n\n" + add);
  EXPECT_EQ(run("compare a.json b.json --threshold 0"), 0) << err;
  EXPECT_THAT(split(out, "\n"), ::testing::ElementsAre(StartsWith("No change")));
}

TEST_F(Compare, TheEditedLineComesFirstAndTheThresholdDecides) {
  const double before = report("a.json", add)["cycles"];
  const double after = report("b.json", divide)["cycles"];
  EXPECT_EQ(run("compare a.json b.json"), 0) << err;
  EXPECT_THAT(
      out,
      AllOf(StartsWith("Slower"),
            ContainsRegex(fmt::format("line\n +[+][0-9, ]+ k.pto:{} .was {}.: port [+]", line + 2, line)),
            ContainsRegex("cause\n +[+][0-9, ]+ port\n"), ContainsRegex("function\n +[+]"),
            HasSubstr("PIPE_V busy")));
  const double percent = 100 * (after / before - 1);
  EXPECT_EQ(run(fmt::format("compare a.json b.json --threshold {}%", percent * 1.01)), 0) << err;
  EXPECT_EQ(run(fmt::format("compare a.json b.json --threshold {}%", percent * 0.99)), 1);
  EXPECT_THAT(err, HasSubstr(fmt::format("the run is slower (+{:.2f}%)", percent)));
  EXPECT_EQ(run("compare b.json a.json --threshold 0"), 0) << err;
  EXPECT_THAT(out, StartsWith("Faster"));
}

TEST_F(Compare, WithoutSourcesInstructionsMatchTheLines) {
  nlohmann::json old = report("a.json", add);
  old.erase("sources");
  replace_file("a.json", old.dump());
  report("b.json", "\n\n" + add, "--set timing.vadd.interval=8");
  EXPECT_EQ(run("compare a.json b.json"), 0) << err;
  EXPECT_THAT(out,
              AllOf(HasSubstr("matched by their instructions"), HasSubstr("timing.vadd.interval from 1 to 8"),
                    HasSubstr(fmt::format("k.pto:{} (was {})", line + 2, line)), Not(HasSubstr("gone"))));
}

TEST_F(Compare, OneSlowerLaunchFailsThoughTheRunIsFaster) {
  nlohmann::json json = report("a.json", add);
  const auto write = [&](const char* name, const std::vector<std::pair<const char*, int>>& launches) {
    json["operators"] = nlohmann::json::array();
    int sum = 0;
    for (const auto& [launch, cycles] : launches) {
      json["operators"].push_back(
          {{"operator", launch}, {"operands", ""}, {"cycles", cycles}, {"time_us", cycles}});
      json["cycles"] = json["time_us"] = sum += cycles;
    }
    replace_file(name, json.dump());
  };
  write("a.json", {{"norm", 100}, {"gelu", 900}, {"cast", 50}});
  write("b.json", {{"gelu", 500}, {"norm", 120}, {"fill", 10}});
  EXPECT_EQ(run("compare a.json b.json --threshold 10%"), 1);
  EXPECT_THAT(out, ContainsRegex("launch\n +-400 +900 +500  gelu\n +-50 +50 +gone  cast\n +[+]20 +100 +120  "
                                 "norm\n +[+]10 +new +10  fill\n"));
  EXPECT_EQ(err, "aivsim: error: norm is slower (+20.00%)\n");
}

TEST_F(Compare, AFaultIsNoGain) {
  report("a.json", add);
  EXPECT_EQ(report("b.json", add, "--max-instructions 5", 1)["partial"], true);
  EXPECT_EQ(run("compare a.json b.json --threshold 5"), 1);
  EXPECT_THAT(out, AllOf(StartsWith("Not comparable"), HasSubstr("b.json is of a run that faulted")));
}

TEST_F(Compare, RefusesWhatIsNoTimedReport) {
  nlohmann::json json = report("a.json", add);
  report("untimed.json", add, "--no-timing");
  json["sources"][0]["text"] = std::string(2'000'001, '\n');
  replace_file("long.json", json.dump());
  replace_file("huge.json", "");
  std::filesystem::resize_file("huge.json", (1U << 30U) + 1);
  json["lines"][0]["line"] = 1e300;
  replace_file("line.json", json.dump());
  json["lines"][0]["cycles"] = -1;
  replace_file("negative.json", json.dump());
  json["schema"] = 2;
  replace_file("newer.json", json.dump());
  replace_file("cut.json", contents("a.json").substr(0, 500));
  replace_file("deep.json", std::string(100'000, '['));
  for (const auto& [words, message] : std::map<std::string, std::string>{
           {"untimed.json", "untimed.json: error: this report has no cycles"},
           {"negative.json", "-1 is no number of cycles"},
           {"newer.json", "format version 2"},
           {"cut.json", "cut.json: error: this is not a report"},
           {"deep.json", "nested more than 32 deep"},
           {"long.json", "more than 2000000 lines"},
           {"huge.json", "larger than the limit"},
           {"line.json", "1e+300 is no number of a line"},
           {"missing.json", "cannot read"},
           {AIVSIM_SOURCE_DIR "/tests/formats/1/results.json", "aivsim sweep compare"},
           {"a.json --html a.json", "would replace a report"},
           {"a.json --threshold much", "takes a percentage"}}) {
    EXPECT_EQ(run("compare a.json " + words), 2) << words;
    EXPECT_THAT(err, HasSubstr(message));
  }
}

TEST_F(Compare, OpensAReportOfTheFirstRelease) {
  report("b.json", add);
  EXPECT_EQ(run("compare " AIVSIM_SOURCE_DIR "/tests/formats/1/report.json b.json --html c.html"), 0) << err;
  EXPECT_THAT(out, HasSubstr("from 2,723 to"));
}

}  // namespace
}  // namespace aivsim::testing
