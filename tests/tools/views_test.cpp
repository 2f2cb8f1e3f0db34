#include "sim/output/views/views.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "sim/config/load.h"
#include "tests/tools/command_line.h"

namespace aivsim::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

json data_of(const std::string& page) {
  const std::string opening = R"(type="application/json">)";
  const size_t start = page.find(opening) + opening.size();
  return json::parse(page.substr(start, page.find("</script>", start) - start));
}

class Views : public CommandLine {
 protected:
  /// Each of two blocks adds four tiles of 64 registers.
  int add(const std::string& flags, const std::string& name = "add.pto") {
    replace_file(name, contents(AIVSIM_SOURCE_DIR "/kernels/add.pto"));
    Words words{"run", name};
    for (const std::string& word : split("--blocks 2 --arg rand:f32[32768] --arg rand:f32[32768] "
                                         "--arg zero:f32[32768] --arg 32768 " +
                                         flags))
      words.push_back(word);
    return run_words(words);
  }

  static std::vector<json> events(const std::string& phase) {
    const json all = json::parse(contents("t.json"));
    std::vector<json> found;
    for (const json& event : all["traceEvents"]) {
      if (event["ph"] == phase) found.push_back(event);
    }
    return found;
  }

  /// The name of the first slice on the thread of an arrow's end that holds its time.
  static std::string slice_at(const std::vector<json>& slices, const json& end) {
    for (const json& slice : slices) {
      if (slice["tid"] == end["tid"] && slice["ts"] <= end["ts"] &&
          end["ts"] < slice["ts"].get<int>() + slice["dur"].get<int>())
        return slice["name"];
    }
    return {};
  }
};

TEST_F(Views, TheTimelineHasEveryInstructionOnItsLaneWithoutOverlap) {
  ASSERT_EQ(add("--timeline t.json"), 0) << err;
  std::map<int, std::string> lanes;
  for (const json& event : events("M")) {
    if (event["name"] == "thread_name") lanes[event["tid"]] = event["args"]["name"];
  }
  std::map<std::string, int> counts;
  std::map<int, int> ends;
  for (const json& slice : events("X")) {
    if (slice["name"] == "passes") continue;
    ++counts[lanes[slice["tid"]] + " " + slice["name"].get<std::string>()];
    ASSERT_GE(slice["ts"], ends[slice["tid"]]) << slice;
    ends[slice["tid"]] = slice["ts"].get<int>() + slice["dur"].get<int>();
  }
  EXPECT_EQ(counts["MTE2 mte_gm_ub"], 16);
  EXPECT_EQ(counts["MTE3 mte_ub_gm"], 8);
  EXPECT_EQ(counts["VECTOR vector function"], 8);
  EXPECT_EQ(counts["RVECLD vlds.f32"], 1024);
  EXPECT_EQ(counts["RVECEX vadd.f32"], 512);
  EXPECT_EQ(counts["RVECST vsts.f32"], 512);
  EXPECT_EQ(counts["SCALAR get_block_idx"], 2);
}

TEST_F(Views, ArrowsGoFromEachSetToItsWait) {
  ASSERT_EQ(add("--timeline t.json"), 0) << err;
  const std::vector<json> slices = events("X");
  const std::vector<json> starts = events("s");
  const std::vector<json> ends = events("f");
  // In each block, two flags for every tile and two more for each tile that reuses a slot.
  ASSERT_EQ(starts.size(), 2U * (2 * 4 + 2 * 2));
  ASSERT_EQ(ends.size(), starts.size());
  for (size_t i = 0; i < starts.size(); ++i) {
    EXPECT_EQ(starts[i]["id"], ends[i]["id"]);
    EXPECT_LE(starts[i]["ts"], ends[i]["ts"]);
    EXPECT_EQ(slice_at(slices, starts[i]), "set_flag_dyn");
    EXPECT_EQ(slice_at(slices, ends[i]), "wait_flag_dyn");
  }
}

TEST_F(Views, ArrowsGoFromAReleaseToTheNextAcquire) {
  replace_file("k.pto", R"(module { func.func @k() attributes {pto.aicore} {
    pto.get_buf "PIPE_MTE2", 3, 0
    pto.rls_buf "PIPE_MTE2", 3, 0
    pto.get_buf "PIPE_V", 3, 0
    pto.rls_buf "PIPE_V", 3, 0
    return
  } })");
  ASSERT_EQ(run("run k.pto --timeline t.json"), 0) << err;
  ASSERT_EQ(events("s").size(), 1U);
  EXPECT_EQ(slice_at(events("X"), events("s")[0]), "rls_buf");
  EXPECT_EQ(slice_at(events("X"), events("f")[0]), "get_buf");
}

TEST_F(Views, AnExcerptLimitsTheTimeline) {
  ASSERT_EQ(add("--timeline t.json --trace-cores 1 --trace-cycles 0:1500"), 0) << err;
  const std::vector<json> slices = events("X");
  EXPECT_GT(slices.size(), 10U);
  for (const json& slice : slices) {
    EXPECT_NE(slice["pid"], 1) << "core 0";
  }
  ASSERT_EQ(add("--timeline t.json --trace-cores 1"), 0) << err;
  EXPECT_GT(events("X").size(), slices.size());
}

TEST_F(Views, TheTableHasTheProfilersColumnsAndQuotesNames) {
  ASSERT_EQ(add("--instr-csv i.csv", "=a,\"b\".pto"), 0) << err;
  const std::vector<std::string> rows = split(contents("i.csv"), "\n");
  EXPECT_EQ(rows.at(0), "instr,addr,pipe,call_count,cycles,running_time(us),detail");
  EXPECT_THAT(rows, ::testing::Contains(::testing::MatchesRegex(
                        R"(pto.vadd,[0-9]+,RVECEX,512,[0-9]+,[0-9.]+,"in add at =a,""b"".pto:[^"]*")")));
}

TEST_F(Views, NamesThatAreMarkupOrNotUtf8StayText) {
  ASSERT_EQ(add("--timeline t.json --html r.html", "<b>\"\\\xff.pto"), 0) << err;
  EXPECT_THAT(events("X").at(0)["args"]["line"], HasSubstr("<b>\""));
  EXPECT_THAT(contents("r.html"), ::testing::Not(HasSubstr("<b>")));
  EXPECT_EQ(data_of(contents("r.html"))["kernels"][0]["shown"]["files"][0]["name"], "<b>\"\\\ufffd.pto");
}

TEST_F(Views, WithoutTimingTheFilesAreValidAndEmpty) {
  ASSERT_EQ(add("--no-timing --timeline t.json --instr-csv i.csv --html r.html"), 0) << err;
  EXPECT_TRUE(events("X").empty());
  EXPECT_EQ(split(contents("i.csv"), "\n").size(), 1U);
  EXPECT_TRUE(data_of(contents("r.html"))["kernels"][0]["activity"]["cores"].empty());
  EXPECT_THAT(out, HasSubstr("nothing was timed"));
}

TEST_F(Views, AnExcerptThatChoosesNothingSaysSo) {
  ASSERT_EQ(add("--html r.html --trace-cycles 90000:"), 0) << err;
  EXPECT_THAT(out, HasSubstr("--trace-cycles chooses nothing"));
  ASSERT_EQ(add("--html r.html --trace-cores 2:5"), 0) << err;
  EXPECT_THAT(out, HasSubstr("the last core that ran a block is 1."));
  ASSERT_EQ(add("--html r.html --trace-cores 1:5 --trace-cycles 900:"), 0) << err;
  EXPECT_THAT(out, ::testing::Not(HasSubstr("chooses nothing")));
}

TEST_F(Views, AReplayShowsOnlyTheSourceThatWasTraced) {
  ASSERT_EQ(add("--trace k.trace"), 0) << err;
  const auto file_shown = [&] {
    EXPECT_EQ(run("trace replay k.trace --html r.html"), 0) << err;
    return data_of(contents("r.html"))["kernels"][0]["shown"]["files"][0];
  };
  EXPECT_THAT(file_shown()["text"].dump(), HasSubstr("%sum = pto.vadd"));
  replace_file("add.pto", "\n" + contents("add.pto"));
  EXPECT_TRUE(file_shown()["text"].empty());
  EXPECT_THAT(file_shown()["absence"], HasSubstr("is not the text"));
}

constexpr Cycle kCycles = 1'000'000;

/// Launches in which each core runs one vector function for half of the time. The last ten share a name.
void play(Listener& listener, int launches, size_t cores) {
  const Config config = load_config();
  Code code;
  code.insts.emplace_back().step = Step::kBeginFunction;
  Piece piece;
  piece.events.push_back({code.insts.data(), 0, EventKind::kBeginFunction, {.pipe = Pipe::kVector}});
  const std::vector<Times> times{{0, 0, kCycles / 2}};
  const Buffers memory;
  const LaunchLabel label;
  for (int i = 0; i < launches; ++i) {
    LaunchResult result;
    result.kernel = i + 10 < launches ? std::to_string(i) + std::string(300, '<') : "late";
    result.cycles = kCycles;
    result.cores = cores;
    result.diagnostics.push_back({Severity::kNote, "print", result.kernel, {}});
    const RecordedLaunch launch{code, config, memory, label, result};
    listener.begin_launch(launch);
    for (size_t core = 0; core < cores; ++core) listener.piece(core, piece, times);
    listener.end_launch();
  }
  listener.finish();
}

TEST_F(Views, LaunchesAreLaidEndToEnd) {
  play(*make_timeline("t.json", {}), 3, 1);
  std::vector<Cycle> starts;
  for (const json& slice : events("X")) {
    if (slice["name"] == "vector function") starts.push_back(slice["ts"]);
  }
  EXPECT_THAT(starts, ::testing::ElementsAre(0, kCycles, 2 * kCycles));
}

TEST_F(Views, ManyLaunchesOnManyCoresStayWithinTheBudget) {
  constexpr int kLaunches = 3000;
  play(*make_html_report("r.html", {}), kLaunches, 64);
  const std::string page = contents("r.html");
  EXPECT_LT(page.size(), 10'000'000U);
  const json data = data_of(page);
  EXPECT_EQ(data["launches"], kLaunches);
  EXPECT_EQ(data["kernels"][0]["name"], "late");
  EXPECT_EQ(data["kernels"][0]["launches"], 10);
  EXPECT_EQ(data["diagnostics"].size() + data["diagnosticsDropped"].get<size_t>(), size_t{kLaunches});
  EXPECT_EQ(data["run"]["cycles"], kLaunches * kCycles);
  double busy = 0;
  for (const char bin : data["run"]["cores"][63][3][0].get<std::string>()) busy += (bin - 'a') / 25.0;
  EXPECT_NEAR(busy * data["run"]["binCycles"].get<double>() / (kLaunches * kCycles), 0.5, 0.02);
}

}  // namespace
}  // namespace aivsim::testing
