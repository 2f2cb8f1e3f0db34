// `aivsim op`.
#include "isa/text/printer.h"
#include "kernels/host/specs.h"
#include "runtime/acl/session.h"
#include "sim/io/files.h"
#include "sim/io/tensor_text.h"
#include "sim/output/report/writers.h"
#include "tools/cli/expectations.h"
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
    "  null                             left out";

struct OpOptions : RuntimeOptions {
  CallSpec spec;
  Expectations expectations;
  bool verify = false;
  std::string emit_pto;
  uint64_t printed = 0;
};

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
  add_tuning_options(command.flags(), op.tuning);
  op.spec.name = command.parse("the operator's name");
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

std::string output_text(Call& call, uint64_t printed) {
  std::string text;
  for (const Expectations::Subject& output : subjects_of(call))
    text += output.name + ": " + (printed != 0 ? listing(*output.tensor, printed) : preview(*output.tensor));
  return text;
}

}  // namespace

int op_command(Command& command) {
  OpOptions op;
  parse_op(command, op);
  const Config config = op.config();
  SpecifiedCall specified(op.spec);
  std::vector<Source> inputs;
  for (const std::string& path : specified.input_paths) inputs.push_back({path, "an input", true});
  require_own_files(op, specified.output_paths, inputs, op.emit_pto);
  Call& call = specified.call;
  op.expectations.load(subjects_of(call));
  const std::vector<Expected> expected = op.verify ? call.expected() : std::vector<Expected>();

  const std::optional<std::string> report = std::exchange(op.report, std::nullopt);
  ProgressBar progress(command.terminal, op.launch);
  restart_runtime(op, config);
  // Whatever happens, nothing of this run may outlive it in the runtime.
  const std::unique_ptr<const Config, void (*)(const Config*)> cleanup(
      &config, [](const Config* chip) { restart_runtime({}, *chip); });
  std::vector<Program> programs;
  std::string failure;
  try {
    call.run(op.emit_pto.empty() ? nullptr : &programs);
  } catch (const CallFault&) {
    failure =
        total_cost().sum.faulted() || !op.werror ? "the kernel faulted" : "--werror makes warnings fail";
  }
  progress.clear();
  const std::string views = finish_outputs();
  const std::vector<LaunchRecord> launches = recent_launches();
  for (const Diagnostic& diagnostic : total_cost().sum.diagnostics)
    command.log.warn("{}", format_diagnostic(diagnostic));
  if (report) replace_file(*report, cost_json());
  if (!op.emit_pto.empty()) replace_file(op.emit_pto, pto_text(programs, launches));
  if (failure.empty() && op.verify) failure = call.mismatch(expected);
  if (!failure.empty()) {
    command.log.warn("aivsim: error: {}, so no result was shown or saved", failure);
    return kExitFaulted;
  }
  specified.save();
  command.out << (launches.size() == 1 ? terminal_report(launches[0].result, config) : cost_table()) << views
              << "\n"
              << output_text(call, op.printed) << (op.verify ? "Every output matches the reference.\n" : "");
  const std::vector<std::string> failures = op.expectations.failures(subjects_of(call));
  for (const std::string& line : failures) command.log.warn("{}", line);
  return failures.empty() ? kExitRan : kExitFaulted;
}

}  // namespace aivsim
