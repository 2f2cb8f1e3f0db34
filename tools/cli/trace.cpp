// `aivsim trace replay` and `aivsim trace diff`.
#include "runtime/acl/ledger.h"
#include "sim/io/files.h"
#include "sim/output/report/writers.h"
#include "sim/output/trace/diff.h"
#include "sim/replay.h"
#include "tools/cli/command.h"
#include "tools/cli/progress.h"

namespace aivsim {

int replay_command(Command& command) {
  CommonOptions options;
  add_common_options(command.flags(), options);
  const std::string path = command.parse("the trace");
  if (options.outputs.watched_line || options.outputs.ub_dump)
    throw InputError({}, "{} needs values, and a trace has only their digests",
                     options.outputs.ub_dump ? "--dump-ub" : "--watch");
  const Config config = options.config();
  require_own_files(options, {}, {{path, "the trace that is replayed"}});
  Outputs outputs(options.outputs);
  options.launch.listeners = outputs.listeners();
  ProgressBar progress(command.terminal, options.launch);

  rt::Ledger ledger;
  replay_trace(path, config, options.launch, [&](const LaunchLabel& label, LaunchResult result) {
    for (const Diagnostic& diagnostic : result.diagnostics) ledger.add(diagnostic);
    const std::string name = label.operator_name.empty() ? result.kernel : label.operator_name;
    const double time = microseconds(result.cycles, config);
    const size_t row = ledger.add_call(name, label.operands);
    ledger.add({{name, label.operands, nullptr, time, std::move(result)}, 0, row});
  });
  progress.clear();
  const bool single = ledger.total().launches == 1;
  const LaunchResult& result = single ? ledger.history()[0].record.result : ledger.total().sum;
  for (const Diagnostic& diagnostic : result.diagnostics)
    command.log.warn("{}", format_diagnostic(diagnostic));
  if (options.report)
    replace_file(*options.report, single ? json_report(result, config) : json_of(ledger, config));
  const std::string views = outputs.finish();
  if (result.faulted() || (options.werror && result.count(Severity::kWarning) != 0)) return kExitFaulted;
  command.out << (single ? terminal_report(result, config) : table_of(ledger, config)) << views;
  return kExitRan;
}

int diff_command(Command& command) {
  std::string tolerance = "0";
  command.add_options()("tolerance", boost::program_options::value(&tolerance)->value_name("N|N%"),
                        "cycles by which any time may differ (default 0)");
  const std::vector<std::string> paths = command.parse_several("two traces", 2, 2);
  const TraceDifference difference = diff_traces(paths[0], paths[1], Tolerance(tolerance));
  command.out << difference.summary << ".\n" << difference.context;
  return difference.kind == TraceDifference::Kind::kNone ? kExitRan : kExitFaulted;
}

}  // namespace aivsim
