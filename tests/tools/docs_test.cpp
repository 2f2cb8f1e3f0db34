// The documents: their commands run and print what they show, and their links lead somewhere.
#include <regex>

#include <gtest/gtest.h>

#include "isa/base/strings.h"
#include "tests/support/scratch.h"
#include "tools/driver/process.h"

namespace aivsim::testing {
namespace {

namespace fs = std::filesystem;

const fs::path kTop = AIVSIM_SOURCE_DIR;

std::vector<std::string> pages() {
  std::vector<std::string> names{"README.md"};
  for (const auto& entry : fs::directory_iterator(kTop / "docs")) {
    if (entry.path().extension() == ".md") names.push_back("docs" / entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

struct Example {
  std::string commands;
  /// The lines of a `text` block that follows at once.
  std::vector<std::string> shown{};
};

std::vector<Example> examples_in(const std::string& page) {
  std::vector<Example> examples;
  std::string fence;
  bool follows_commands = false;
  for (const std::string& line : split(page, "\n")) {
    if (line.starts_with("```")) {
      if (line == "```sh") examples.emplace_back();
      if (line != "```text") follows_commands = fence == "```sh";
      fence = line == "```" ? "" : line;
    } else if (fence == "```sh") {
      // .ci/run runs the scripts and the build itself.
      if (!std::regex_search(line, std::regex("^(tools/|cmake |cpack |sudo )")))
        examples.back().commands += line + "\n";
    } else if (fence == "```text" && follows_commands) {
      examples.back().shown.push_back(line);
    } else {
      follows_commands = false;
    }
  }
  return examples;
}

class Page : public ::testing::TestWithParam<std::string> {};

TEST_P(Page, CommandsRunAndPrintWhatIsShown) {
  const Scratch scratch;
  // The one that tools/test installs numpy for.
  setenv("AIVSIM_PYTHON", "/usr/bin/python3", 1);
  const fs::path build = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  for (const char* name : {"kernels", "configs", "tests"}) fs::create_symlink(kTop / name, name);
  fs::create_directory("build");
  for (const std::string& name :
       split("aivsim aivsim-c++ aivsim-accuracy aivsim-efficiency examples include lib"))
    fs::create_symlink(build / name, "build/" + name);
  for (const Example& example : examples_in(contents(kTop / GetParam()))) {
    const driver::MemoryFile output;
    ASSERT_EQ(driver::run_program({"bash", "-ec", example.commands}, &output, &output), 0)
        << example.commands << output.contents();
    for (const std::string& line : example.shown) {
      EXPECT_NE(output.contents().find(line.substr(0, line.find("..."))), std::string::npos)
          << example.commands << "does not print: " << line;
    }
  }
}

bool has_heading(const fs::path& page, const std::string& anchor) {
  const std::vector<std::string> lines = split(contents(page), "\n");
  return std::any_of(lines.begin(), lines.end(), [&](const std::string& line) {
    std::string made;
    for (const unsigned char c : line.starts_with('#') ? line.substr(line.find(' ') + 1) : "") {
      if (std::isalnum(c) != 0 || c == '_' || c == '-' || c == ' ')
        made += static_cast<char>(c == ' ' ? '-' : std::tolower(c));
    }
    return made == anchor;
  });
}

TEST_P(Page, LinksLeadSomewhere) {
  const fs::path page = kTop / GetParam();
  // Code may look like a link.
  const std::string text = std::regex_replace(contents(page), std::regex("`[^`\n]+`"), "code");
  const std::regex link(R"(\]\(([\w./-]*)#?([\w-]*)\))");
  for (std::sregex_iterator match(text.begin(), text.end(), link); match != std::sregex_iterator(); ++match) {
    const fs::path target = match->length(1) == 0 ? page : page.parent_path() / match->str(1);
    EXPECT_TRUE(fs::exists(target) && (match->length(2) == 0 || has_heading(target, match->str(2))))
        << match->str();
  }
  if (GetParam() != "README.md") {
    EXPECT_NE(contents(kTop / "README.md").find(GetParam()), std::string::npos);
  }
}

INSTANTIATE_TEST_SUITE_P(Docs, Page, ::testing::ValuesIn(pages()), [](const auto& page) {
  return std::regex_replace(fs::path(page.param).stem().string(), std::regex("-"), "_");
});

}  // namespace
}  // namespace aivsim::testing
