// What the forms of `aivsim op` share.
#pragma once

#include "aivsim/cost.h"
#include "tools/cli/expectations.h"
#include "tools/project/specs.h"

namespace aivsim {

struct TableOptions {
  std::string table;
  std::string golden;
  std::string junit;
  std::string python;
  std::vector<std::string> names;
  bool repeat_types = false;
  uint64_t first = UINT64_MAX;
  uint64_t max_elements = INT64_MAX;
  uint64_t jobs = 0;
  uint64_t timeout_seconds = 600;
};

struct OpOptions : RuntimeOptions {
  CallSpec spec;
  Expectations expectations;
  bool verify = false;
  std::string emit_pto;
  uint64_t printed = 0;

  project::Project project;
  std::string build_file;
  std::string emit_aclnn;
  TableOptions cases;
};

struct OpRun {
  /// Why there is no result to show; empty if there is one.
  std::string failure;
  Cost cost;
  std::vector<LaunchRecord> launches;
  /// The report, for standard output.
  std::string text;
  /// What options such as --pipeline have to say.
  std::string views{};
};

/// Calls `launch` in a fresh runtime, and writes the files that the options ask for. `launch` returns false
/// if a kernel faults.
OpRun run_in_runtime(RuntimeOptions options, const Config& config, std::ostream* terminal,
                     const std::function<bool()>& launch);

/// Logs the findings, and the failure if there is one. Returns whether there is a result.
bool announce(Command& command, const OpRun& run);
/// Prints the report and the outputs, and gives the exit status.
int show_result(Command& command, const OpOptions& op, const OpRun& run,
                const std::vector<Expectations::Subject>& outputs);

int project_command(Command& command, OpOptions& op);
int table_command(Command& command, const OpOptions& op, const project::Project& project);

}  // namespace aivsim
