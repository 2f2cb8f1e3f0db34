// The lines that --watch and --pipeline take.
#include <gmock/gmock.h>

#include "sim/output/record/outputs.h"
#include "tests/sim/stacked_script.h"

namespace aivsim::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(ChosenLine, IsANumberOrAFileAndANumber) {
  EXPECT_EQ(LineChoice::parse("12").value_or(LineChoice{}).text(), "line 12");
  EXPECT_EQ(LineChoice::parse("./a:b/k.asc:7").value_or(LineChoice{}).text(), "line 7 of a:b/k.asc");
  for (const char* text : {"", "0", ":3", "k.asc", "k.asc:", "k.asc:0", "k.asc:-1", "k.asc:4294967296"})
    EXPECT_FALSE(LineChoice::parse(text)) << text;
}

TEST(ChosenLine, MayBeAnyFrameOfAStack) {
  const auto shown = [](const LineChoice& choice) {
    OutputOptions options;
    options.pipeline_line = options.watched_line = choice;
    Outputs outputs(options);
    run_as_calls({{ops::vector_write("%u0"), "AscendC::Duplicate"}}, {.listeners = outputs.listeners()});
    return outputs.finish();
  };
  const std::string view = shown({"", 2});
  EXPECT_THAT(view, HasSubstr("Pipeline at k.asc:2"));
  EXPECT_THAT(view, Not(HasSubstr("--watch")));
  for (const LineChoice& choice : {LineChoice{"k.asc", 2}, {"src/k.asc", 90}, {"api.h", 40}})
    EXPECT_EQ(shown(choice), view) << choice.text();
  EXPECT_EQ(shown({"api.h", 2}),
            "\nNo instruction of a vector function was timed at line 2 of api.h.\n"
            "\n--watch: no instruction makes or stores a register on line 2 of api.h.\n");
  EXPECT_THAT(shown({".asc", 2}), HasSubstr("--pipeline: no instruction comes from a file whose path ends in "
                                            "'.asc'; they come from src/k.asc"));
}

}  // namespace
}  // namespace aivsim::testing
