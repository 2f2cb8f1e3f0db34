// `aivsim op`.
#include "tools/cli/op.h"

#include "isa/text/printer.h"
#include "runtime/acl/session.h"
#include "sim/io/files.h"
#include "sim/io/tensor_text.h"
#include "sim/output/report/writers.h"
#include "tools/cli/progress.h"

namespace aivsim {
namespace {

namespace po = boost::program_options;

constexpr const char* kInputHelp =
    "one for each input, in order; a list takes the rest:\n"
    "  in:PATH.npy, in:PATH:f32[32,64]  from a file\n"
    "  inout:PATH.npy                   and saved again\n"
    "  rand:f32[32,64], zero:f32[32,64] generated\n"
    "  42, 1.5, f16:1.5                 a scalar\n"
    "  null                             left out\n"
    "A project also takes NAME=SPEC, and i64:4,8 for a tensor of these numbers";

Flags project_flags(OpOptions& op) {
  Flags flags("For an operator project", 100);
  auto add = flags.add_options();
  add("include-dir,I", po::value(&op.project.include_dirs)->value_name("DIR"), "a folder of headers");
  add("source", po::value(&op.project.sources)->value_name("PATH"),
      "more host code: a file, a folder, or another operator");
  add("define,D", po::value(&op.project.defines)->value_name("NAME[=VALUE]"), "a macro");
  add("asc-devkit", po::value(&op.project.devkit)->value_name("DIR"),
      "the vendor's headers, for the high-level API");
  add("no-auto-sync",
      po::value<bool>()->zero_tokens()->notifier([&op](bool /*given*/) { op.project.auto_sync = false; }),
      "add no flags between the scalar pipe and the others");
  add("type", po::value(&op.project.type)->value_name("NAME"), "the operator, if the project has several");
  add("build", po::value(&op.build_file)->value_name("FILE.yaml"), "all of the above, from a file");
  add("emit-aclnn", po::value(&op.emit_aclnn)->value_name("DIR"),
      "write its aclnn functions for host programs");
  return flags;
}

Flags table_flags(TableOptions& cases) {
  Flags flags("For a project's table of test cases", 100);
  const auto count = [](const char* flag, uint64_t most, uint64_t& field) {
    return count_option(flag, most, [&field](uint64_t value) { field = value; });
  };
  auto add = flags.add_options();
  add("cases", po::value(&cases.table)->value_name("TABLE.csv"), "run its rows");
  add("golden", po::value(&cases.golden)->value_name("FILE.py"), "what computes the expected outputs");
  add("case", po::value(&cases.names)->value_name("NAME"),
      "only this row; one row can have reports and traces");
  add("first", count("--first", INT64_MAX, cases.first), "stop after this many valid rows");
  add("max-elements", count("--max-elements", INT64_MAX, cases.max_elements),
      "skip rows with a larger tensor");
  add("repeat-types", po::bool_switch(&cases.repeat_types),
      "take a row's one type for that of all its inputs, or outputs");
  add("junit", po::value(&cases.junit)->value_name("F.xml"), "write the verdicts as JUnit XML");
  add("jobs", count("--jobs", kMostJobs, cases.jobs), "rows at a time (default: one for each processor)");
  add("timeout", count("--timeout", INT32_MAX, cases.timeout_seconds), "seconds for one row (default 600)");
  add("python", po::value(&cases.python)->value_name("PROGRAM"),
      "for the golden script (default: $AIVSIM_PYTHON, or python3)");
  return flags;
}

void parse_op(Command& command, OpOptions& op) {
  auto add = command.add_options();
  add("input", po::value(&op.spec.inputs)->value_name("SPEC"), kInputHelp);
  add("output", po::value(&op.spec.outputs)->value_name("PATH[:TYPE]"),
      "where to save each output, and its type if not the usual one; :TYPE alone saves nothing");
  add("attr", po::value(&op.spec.attributes)->value_name("KEY=VALUE"),
      "any other parameter, such as dim=-1 or scalars=1,2");
  add("verify", po::bool_switch(&op.verify), "compare the outputs with a reference computed on the host");
  add("emit-pto", po::value(&op.emit_pto)->value_name("FILE"), "write the kernels as .pto text");
  command.add_print_option(op.printed, "print the first N elements of every output");
  op.expectations.add_options(command);
  add_common_options(command.flags(), op);
  add_warm_option(command.flags(), op);
  add_tuning_options(command.flags(), op.tuning);
  const Flags for_project = project_flags(op);
  const Flags for_table = table_flags(op.cases);
  command.flags().add(for_project).add(for_table);
  op.spec.name = command.parse("the operator's name or folder");
  if (op.cases.table.empty()) command.refuse(for_table, "needs --cases");
  if (!project::names_project(op.spec.name)) {
    for (const Flags* flags : {&for_project, &for_table})
      command.refuse(*flags, "is for a folder with op_host and op_kernel");
  }
}

/// One function for each launch, after a comment on how to run them.
std::string pto_text(const std::vector<Program>& programs, const std::vector<LaunchRecord>& launches) {
  Program all;
  std::string text = "// The launches, in order. Each pointer is to the first element of its view.\n";
  for (size_t i = 0; i < programs.size(); ++i) {
    Function& function = all.functions.emplace_back(programs[i].entry());
    if (programs.size() > 1) function.name += fmt::format("_{}", i + 1);
    text += "//   --entry " + function.name;
    text +=
        launches.size() == programs.size() ? fmt::format(" --blocks {}\n", launches[i].result.blocks) : "\n";
  }
  return text + print_program(all);
}

std::vector<Expectations::Subject> subjects_of(Call& call) {
  std::vector<std::string> names;
  for (const Entry::Parameter& parameter : call.entry().parameters) {
    if (call.entry().writes(parameter.name)) names.push_back(parameter.name);
  }
  std::vector<Expectations::Subject> subjects;
  const std::vector<HostTensor*> outputs = call.outputs();
  for (size_t i = 0; i < outputs.size(); ++i)
    subjects.push_back({names.size() == outputs.size() ? names[i] : fmt::format("{}[{}]", names[0], i),
                        &outputs[i]->dense, true});
  return subjects;
}

}  // namespace

OpRun run_in_runtime(RuntimeOptions options, const Config& config, std::ostream* terminal,
                     const std::function<bool()>& launch) {
  const std::optional<std::string> report = std::exchange(options.report, std::nullopt);
  ProgressBar progress(terminal, options.launch);
  restart_runtime(options, config);
  // Whatever happens, nothing of this run may outlive it in the runtime.
  const std::unique_ptr<const Config, void (*)(const Config*)> cleanup(
      &config, [](const Config* chip) { restart_runtime({}, *chip); });
  const bool is_clean = launch();
  progress.clear();
  const std::string views = finish_outputs();
  OpRun run{"", total_cost(), recent_launches(), ""};
  if (!is_clean)
    run.failure =
        run.cost.sum.faulted() || !options.werror ? "the kernel faulted" : "--werror makes warnings fail";
  if (is_clean)
    run.text = run.launches.size() == 1 ? terminal_report(run.launches[0].result, config) : cost_table();
  run.views = views;
  if (report) replace_file(*report, cost_json());
  return run;
}

bool announce(Command& command, const OpRun& run) {
  for (const Diagnostic& diagnostic : run.cost.sum.diagnostics)
    command.log.warn("{}", format_diagnostic(diagnostic));
  if (run.failure.empty()) return true;
  command.out << run.views;
  command.log.warn("aivsim: error: {}, so no result was shown or saved", run.failure);
  return false;
}

int show_result(Command& command, const OpOptions& op, const OpRun& run,
                const std::vector<Expectations::Subject>& outputs) {
  command.out << run.text << run.views << "\n";
  for (const Expectations::Subject& output : outputs)
    command.out << output.name << ": "
                << (op.printed != 0 ? listing(*output.tensor, op.printed) : preview(*output.tensor));
  if (op.verify) command.out << "Every output matches the reference.\n";
  const std::vector<std::string> failures = op.expectations.failures(outputs);
  for (const std::string& line : failures) command.log.warn("{}", line);
  return failures.empty() ? kExitRan : kExitFaulted;
}

int op_command(Command& command) {
  OpOptions op;
  parse_op(command, op);
  if (project::names_project(op.spec.name)) return project_command(command, op);
  const Config config = op.config();
  SpecifiedCall specified(op.spec);
  std::vector<Source> inputs = op.expectations.sources();
  for (const std::string& path : specified.input_paths) inputs.push_back({path, "an input", true});
  require_own_files(op, specified.output_paths, inputs, op.emit_pto);
  Call& call = specified.call;
  op.expectations.load(subjects_of(call));
  const std::vector<Expected> expected = op.verify ? call.expected() : std::vector<Expected>();

  std::vector<Program> programs;
  OpRun run = run_in_runtime(op, config, command.terminal, [&] {
    try {
      call.run(op.emit_pto.empty() ? nullptr : &programs);
      return true;
    } catch (const CallFault&) {
      return false;
    }
  });
  if (!op.emit_pto.empty()) replace_file(op.emit_pto, pto_text(programs, run.launches));
  if (run.failure.empty() && op.verify) run.failure = call.mismatch(expected);
  if (!announce(command, run)) return kExitFaulted;
  specified.save();
  return show_result(command, op, run, subjects_of(call));
}

}  // namespace aivsim
