// Runs the `aivsim` command, or another program, in a folder of the test's own.
#pragma once

#include <algorithm>
#include <sstream>

#include <gtest/gtest.h>

#include "isa/base/strings.h"
#include "tests/support/scratch.h"
#include "tests/support/values.h"
#include "tools/cli/cli.h"
#include "tools/driver/process.h"

namespace aivsim::testing {

using Words = std::vector<std::string>;

/// The line of the file on which `part` first begins.
inline int line_with(const std::string& path, const std::string& part) {
  const std::string text = contents(path);
  const size_t at = text.find(part);
  EXPECT_NE(at, std::string::npos) << path << " lacks " << part;
  const std::string before = text.substr(0, at);
  return 1 + static_cast<int>(std::count(before.begin(), before.end(), '\n'));
}

/// Only where it first occurs.
inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

inline std::string times(int count, const std::string& text) { return join(std::vector(count, text), ""); }

class CommandLine : public ::testing::Test {
 protected:
  int run_words(const Words& words) {
    std::ostringstream output;
    std::ostringstream errors;
    const int status = run_cli(words, output, errors);
    out = output.str();
    err = errors.str();
    return status;
  }
  /// Words are separated by spaces, and quotes are dropped.
  int run(std::string line) {
    std::erase(line, '\'');
    return run_words(split(line));
  }

  /// Another program. Both of its streams go to `out`.
  int execute(const Words& command) {
    const driver::MemoryFile output;
    const int status = driver::run_program(command, &output, &output);
    out = output.contents();
    return status;
  }
  int execute(const std::string& line) { return execute(driver::split_response_file(line)); }

  /// The program itself, which alone can load a kernel.
  int aivsim(const std::string& line) { return execute((build / "aivsim").string() + " " + line); }

  const std::filesystem::path build =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  Scratch scratch;
  std::string out;
  std::string err;
};

}  // namespace aivsim::testing
