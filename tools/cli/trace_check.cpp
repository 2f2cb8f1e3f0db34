// `aivsim trace check`: reruns cases and compares them with their golden traces.
#include <set>
#include <sstream>

#include "isa/base/strings.h"
#include "sim/config/yaml.h"
#include "sim/io/files.h"
#include "sim/output/trace/diff.h"
#include "tools/cli/cli.h"
#include "tools/cli/command.h"
#include "tools/cli/junit.h"
#include "tools/sweep/child.h"

namespace aivsim {
namespace {

namespace fs = std::filesystem;
namespace po = boost::program_options;

constexpr uint64_t kMaxCaseBytes = 1 << 20;
constexpr std::string_view kCaseSuffix = ".case.yaml";

struct Case {
  fs::path file;
  std::vector<std::string> words;
  std::optional<Tolerance> tolerance;

  std::string name() const { return file.string().substr(0, file.string().size() - kCaseSuffix.size()); }
  /// The compressed one, if that exists.
  std::string golden() const {
    return name() + (fs::exists(name() + ".trace.zst") ? ".trace.zst" : ".trace");
  }
};

struct Verdict {
  enum class Kind : uint8_t { kPassed, kUpdated, kFailed, kError };
  std::string name;
  Kind kind = Kind::kPassed;
  std::string summary{};
  std::string details{};
};

Case read_case(const fs::path& file) {
  const std::string_view name = intern(file.string());
  const YAML::Node root = parse_yaml(read_document(file, kMaxCaseBytes), name);
  if (!root.IsMap())
    throw InputError({name}, "a case is a map with a command, such as `command: run add.pto --arg 42`");
  Case test{file, {}, {}};
  std::set<std::string> seen;
  for (const auto& entry : root) {
    const std::string key = entry.first.IsScalar() ? entry.first.Scalar() : "";
    const std::string value = entry.second.IsScalar() ? entry.second.Scalar() : "";
    try {
      if (!seen.insert(key).second) throw InputError({}, "'{}' is given twice", printable(key));
      if (key == "version" && value != "1") {
        throw InputError({}, "the case has format version '{}', but this aivsim reads version 1",
                         printable(value));
      }
      if (key == "command") {
        test.words = split_words(value);
      } else if (key == "tolerance") {
        test.tolerance = Tolerance(value);
      } else if (key != "version") {
        throw InputError({},
                         "a case has a command, and may have a tolerance and `version: 1`, but not this '{}'",
                         printable(key));
      }
    } catch (const InputError& error) {
      throw InputError(place_of(entry.first, name), "{}", error.what());
    }
  }
  if (!test.words.empty() && fs::path(test.words[0]).filename() == "aivsim")
    test.words.erase(test.words.begin());
  if (test.words.empty() || (test.words[0] != "run" && test.words[0] != "op"))
    throw InputError({name}, "the command must be text that begins with run or op");
  return test;
}

std::vector<Case> find_cases(const std::vector<std::string>& paths) {
  std::set<fs::path> files;
  for (const std::string& path : paths) {
    size_t found = 0;
    const auto take = [&](const fs::path& file) {
      if (!file.string().ends_with(kCaseSuffix)) return;
      files.insert(file);
      ++found;
    };
    if (fs::is_directory(path)) {
      for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) take(entry.path());
    } else {
      take(path);
    }
    if (found == 0) {
      throw InputError(
          {intern(path)},
          "there is no case here; a case is a file NAME{} that has `command: run KERNEL.pto ...`",
          kCaseSuffix);
    }
  }
  std::vector<Case> cases;
  for (const fs::path& file : files) cases.push_back(read_case(file));
  return cases;
}

/// A case's paths are relative to its own folder. Returns what it said if it could not run.
std::optional<std::string> record(const Case& test, const fs::path& trace) {
  std::vector<std::string> words = test.words;
  words.insert(words.end(), {"--trace", fs::absolute(trace).string()});
  const InFolder inside(fs::absolute(test.file).parent_path());
  std::ostringstream ignored;
  std::ostringstream errors;
  const int status = run_cli(words, ignored, errors);
  return status == kExitBadInput ? std::optional(errors.str()) : std::nullopt;
}

Verdict judge(const Case& test, const Tolerance& tolerance, bool update, const fs::path& fresh) {
  using Kind = Verdict::Kind;
  const std::string golden = test.golden();
  Verdict verdict{test.name(), Kind::kFailed, "It has no golden trace; --update writes one"};
  if (const auto errors = record(test, fresh))
    return {test.name(), Kind::kError, "It could not run", *errors};
  try {
    if (fs::exists(golden)) {
      const TraceDifference difference = diff_traces(golden, fresh, test.tolerance.value_or(tolerance));
      if (difference.kind == TraceDifference::Kind::kNone) return {test.name()};
      verdict = {test.name(), Kind::kFailed, difference.summary, difference.context};
    }
  } catch (const InputError& error) {
    verdict = {test.name(), Kind::kError, fmt::format("{}: {}", to_string(error.loc()), error.what())};
  }
  if (!update) return verdict;
  if (const auto errors = record(test, golden))
    return {test.name(), Kind::kError, "It could not be updated", *errors};
  return {test.name(), Kind::kUpdated, fs::path(golden).filename().string() + " was written"};
}

std::vector<TestResult> results_of(const std::vector<Verdict>& verdicts) {
  constexpr std::array kKinds{TestResult::Kind::kPassed, TestResult::Kind::kPassed, TestResult::Kind::kFailed,
                              TestResult::Kind::kError};
  std::vector<TestResult> results;
  for (const Verdict& verdict : verdicts)
    results.push_back(
        {verdict.name, kKinds[static_cast<size_t>(verdict.kind)], verdict.summary, verdict.details});
  return results;
}

}  // namespace

int check_command(Command& command) {
  constexpr std::array<std::string_view, 4> kWords{"passed", "updated", "FAILED", "ERROR"};
  std::string tolerance_text = "0";
  std::string junit_path;
  bool update = false;
  auto add = command.add_options();
  add("update", po::bool_switch(&update), "rewrite each golden trace that differs or is missing");
  add("tolerance", po::value(&tolerance_text)->value_name("N|N%"), "for cases that give none (default 0)");
  add("junit", po::value(&junit_path)->value_name("F.xml"), "write the verdicts as JUnit XML");
  const std::vector<Case> cases = find_cases(command.parse_several("a case or a folder", 1, SIZE_MAX));
  const Tolerance tolerance(tolerance_text);
  if (!junit_path.empty()) require_writable(junit_path);

  const sweep::Workspace workspace;
  std::vector<Verdict> verdicts;
  std::array<size_t, 4> counts{};
  for (const Case& test : cases) {
    const Verdict& verdict =
        verdicts.emplace_back(judge(test, tolerance, update, workspace.path() / "new.trace.zst"));
    const auto kind = static_cast<size_t>(verdict.kind);
    ++counts[kind];
    command.out << fmt::format("{:8}{}{}{}\n{}", kWords[kind], printable(verdict.name),
                               verdict.summary.empty() ? "" : ": ", verdict.summary, verdict.details)
                << std::flush;
  }
  command.out << fmt::format("{} passed, {} updated, {} failed, {} with errors\n", counts[0], counts[1],
                             counts[2], counts[3]);
  if (!junit_path.empty())
    replace_file(junit_path, junit("aivsim trace check", "trace", results_of(verdicts)));
  return counts[3] != 0 ? kExitBadInput : counts[2] != 0 ? kExitFaulted : kExitRan;
}

}  // namespace aivsim
