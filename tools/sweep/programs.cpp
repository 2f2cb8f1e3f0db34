#include "tools/sweep/programs.h"

#include <algorithm>
#include <cstring>

#include <sys/file.h>
#include <unistd.h>

#include "isa/base/strings.h"
#include "sim/io/files.h"
#include "tools/driver/process.h"
#include "tools/kernel_file/kernel_file.h"
#include "tools/sweep/child.h"
#include "tools/sweep/digest.h"

namespace aivsim::sweep {
namespace {

namespace fs = std::filesystem;
using driver::MemoryFile;
using driver::Words;

constexpr uint64_t kMostReportBytes = 1 << 30;
constexpr size_t kMostCauseBytes = 500;

/// Empty if it fails or cannot be run.
std::string output_of(const Words& command) {
  const MemoryFile output;
  const MemoryFile errors;
  try {
    return driver::run_program(command, &output, &errors) == 0 ? output.contents() : "";
  } catch (const std::system_error&) {
    return "";
  }
}

Words libraries_of(const std::string& program) {
  Words files;
  for (const std::string& line : split(output_of({"ldd", fs::absolute(program)}), "\n")) {
    const size_t arrow = line.find("=> ");
    const size_t end = line.rfind(" (");
    if (arrow == std::string::npos || end == std::string::npos || end < arrow + 3) continue;
    const std::string file = line.substr(arrow + 3, end - arrow - 3);
    if (file.ends_with("/libaivsim.so") || !(file.starts_with("/lib") || file.starts_with("/usr/lib")))
      files.push_back(file);
  }
  return files;
}

/// The first line that has one of the words, in any case.
std::string line_with(const std::string& output, std::initializer_list<std::string_view> words) {
  for (const std::string& line : split(output, "\r\n")) {
    std::string lower = line;
    std::transform(lower.begin(), lower.end(), lower.begin(),
                   [](unsigned char c) { return std::tolower(c); });
    if (std::any_of(words.begin(), words.end(),
                    [&](std::string_view word) { return lower.find(word) != std::string::npos; }))
      return line.substr(0, kMostCauseBytes);
  }
  return "";
}

std::string compile_error_in(const std::string& messages) {
  const std::string line = line_with(messages, {"error: ", "undefined reference"});
  return line.empty() ? "it does not compile" : line;
}

/// For AIVSIM_OPTIONS, which is split as a shell would.
std::string options_text(const Words& options) {
  std::string text;
  for (const std::string& word : options) {
    for (const char c : word)
      text += std::isalnum(static_cast<unsigned char>(c)) != 0 ? std::string{c} : std::string{'\\', c};
    text += ' ';
  }
  return text;
}

Outcome outcome_of(const Ended& ended, const fs::path& report) {
  const std::string said = line_with(ended.output, {"error", "fail", "wrong", "mismatch", "what():"});
  const std::string details = said.empty() ? "" : ": " + said;
  if (ended.signal != 0)
    return {Status::kCrashed,
            fmt::format("it died of signal {} ({}){}", ended.signal, sigdescr_np(ended.signal), details)};
  const std::optional<Outcome> reported =
      fs::exists(report) ? outcome_of_report(read_text(report, kMostReportBytes)) : std::nullopt;
  if (reported && (reported->status == Status::kFaulted || ended.status == 0)) return *reported;
  if (ended.status == 0)
    return {Status::kFaulted, "it wrote no report, so it never started aivsim's runtime" + details};
  // A shell's status for a program or a library that is missing, which the next run may find.
  return {ended.status == 127 ? Status::kCrashed : Status::kFaulted,
          fmt::format("it exited with status {}{}", ended.status, details)};
}

}  // namespace

void Programs::find_compiler() {
  if (!driver_.empty()) return;
  driver_ = driver_program();
  prefix_ = join(split(output_of({driver_, "--print-prefix"}), "\n"));
  version_ = output_of({driver_, "--version"});
}

Programs::Text Programs::preprocessed(const Workload& workload) const {
  Words command = workload.flags;
  command.insert(command.begin(), driver_);
  command.insert(command.end(),
                 {"-E", "-x", "asc",
                  (workload.subject.starts_with('-') || workload.subject.starts_with('@') ? "./" : "") +
                      workload.subject});
  const MemoryFile output;
  const MemoryFile errors;
  const int status = driver::run_program(command, &output, &errors);
  Text text{status, (status == 0 ? output : errors).contents(), {}};
  // The definitions have had their effect, and where aivsim lies has none.
  std::string all = version_;
  for (const std::string& flag : workload.flags) all += flag.starts_with("-D") ? "" : flag + '\n';
  for (std::string_view rest = text.contents; !rest.empty();) {
    const size_t at = std::min(rest.find(prefix_), rest.size());
    all += rest.substr(0, at);
    rest.remove_prefix(std::min(at + prefix_.size(), rest.size()));
  }
  text.digest = digest_of(all);
  return text;
}

const Programs::Build& Programs::check(const Workload& workload) {
  const auto known = builds_.find({workload.subject, workload.flags});
  if (known != builds_.end()) return known->second;
  const bool is_source = workload.kind == Workload::Kind::kSource;
  if (access(workload.subject.c_str(), is_source ? R_OK : X_OK) != 0)
    fail_on(workload.subject, is_source ? "read" : "run", errno);
  find_compiler();
  Build build;
  if (!is_source) build.files = libraries_of(workload.subject);
  // A script may start any program, whose library is most likely this one.
  const std::string library = prefix_ + "/lib/libaivsim.so";
  if (build.files.empty() && !prefix_.empty() && fs::exists(library)) build.files.push_back(library);
  if (is_source && (build.files.empty() || version_.empty()))
    throw InputError(
        {},
        "a `source` needs aivsim-c++, beside aivsim or on the PATH, with its library and a host compiler");
  if (is_source) build.digest = preprocessed(workload).digest;
  build.files.push_back(workload.subject);
  return builds_[{workload.subject, workload.flags}] = std::move(build);
}

std::optional<Outcome> Programs::compile(const Workload& workload, const fs::path& program) const {
  make_folder(program.parent_path());
  // Workers that need the same program wait here for the first. The file keeps its error, if it has one.
  const std::string log = program.string() + ".log";
  const File lock(std::fopen(log.c_str(), "ae"));
  if (!lock) fail_on(log, "write", errno);
  flock(fileno(lock.get()), LOCK_EX);
  if (fs::exists(program)) return std::nullopt;
  if (fs::file_size(log) != 0)
    return {{Status::kRefused, compile_error_in(read_text(log, kMostReportBytes))}};

  const Text text = preprocessed(workload);
  if (text.digest != builds_.at({workload.subject, workload.flags}).digest)
    return {{Status::kCrashed, workload.subject + " or a header changed while the study ran"}};
  Ended ended{text.status, 0, text.contents};
  if (text.status == 0) {
    const Workspace workspace;
    const MemoryFile input(text.contents);
    const fs::path built = workspace.path() / "program";
    Words command{driver_, "-x", "c++-cpp-output", input.path(), "-x", "none", "-o", built};
    command.insert(command.end(), workload.flags.begin(), workload.flags.end());
    ended = run_child(command, workspace);
    if (ended.status == 0 && ended.signal == 0) {
      const std::string unfinished = fmt::format("{}.{}.tmp", program.string(), getpid());
      fs::copy_file(built, unfinished, fs::copy_options::overwrite_existing);
      fs::rename(unfinished, program);
      return std::nullopt;
    }
  }
  const std::string accident =
      line_with(ended.output, {"signal terminated", "no space left", "out of memory", "memory exhausted"});
  if (ended.signal != 0 || !accident.empty()) return {{Status::kCrashed, "the compiler died: " + accident}};
  std::fputs((ended.output + "\n").c_str(), lock.get());
  return {{Status::kRefused, compile_error_in(ended.output)}};
}

Outcome Programs::run(const Workload& workload, const Words& options, const fs::path& folder) const {
  Words command = workload.specs;
  command.insert(command.begin(), fs::absolute(workload.subject));
  if (workload.kind == Workload::Kind::kSource) {
    // It has the library's folder built in.
    const std::string name = digest_of(builds_.at({workload.subject, workload.flags}).digest + prefix_);
    command.front() = folder / (name + "-" + fs::path(workload.subject).stem().string());
    if (const std::optional<Outcome> failure = compile(workload, command.front())) return *failure;
  }
  const Workspace workspace;
  const fs::path report = workspace.path() / "aivsim-report.json";
  const Words own{"--report", report, "--threads", std::to_string(default_threads())};
  return outcome_of(run_child(command, workspace, options_text(options) + options_text(own)), report);
}

}  // namespace aivsim::sweep
