// Generated text names the source that it came from.
#include <gtest/gtest.h>

#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

/// Of the fault of a trap that has this location.
std::string place_of(const std::string& location, const std::string& aliases = "") {
  const Outcome outcome = run_text("func.func @k() {\n  pto.trap " + location + "\n  return\n}\n" + aliases);
  const SourceLoc& loc = outcome.result.diagnostics.at(0).locations.at(0);
  std::string text = fmt::format("{}:{}:{}", loc.file, loc.line, loc.column);
  for (const CallFrame& frame : loc.stack != nullptr ? loc.stack->frames : std::vector<CallFrame>())
    text += frame.in_library ? " " + std::string(frame.function)
                             : fmt::format(" {}@{}", frame.function, frame.line);
  return text;
}

TEST(Locations, TakeThePlaceOfTheTextsOwn) {
  EXPECT_EQ(place_of(R"(loc("a\22b.py":7:3))"), "a\"b.py:7:3");
  EXPECT_EQ(place_of(R"(loc(fused<"cse">[unknown, "a.py":7:3 to 9:1, "b.py":1:1]))"), "a.py:7:3");
  EXPECT_EQ(place_of("loc(#call)", R"(#inner = loc("f"("a.py":7:3))
                                      #call = loc(callsite("pl.trap" at callsite(#inner at "g"("a.py":20:1)))))"),
            "a.py:7:0 pl.trap f@7 g@20");
}

TEST(Locations, ThatNameNoLineAreIgnored) {
  for (const char* location : {"loc(unknown)", R"(loc("name"))", "loc(#absent)", "loc(#circle)", "loc()"})
    EXPECT_EQ(place_of(location, "#circle = loc(callsite(#circle at #circle))"), "test.pto:2:3") << location;
}

}  // namespace
}  // namespace aivsim::testing
