// `aivsim op`.
#include <set>

#include "isa/text/printer.h"
#include "kernels/host/specs.h"
#include "runtime/session.h"
#include "sim/io/files.h"
#include "sim/report/values.h"
#include "sim/report/writers.h"
#include "tools/cli/command.h"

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
  bool verify = false;
  std::string emit_pto;
  uint64_t printed = 0;
};

OpOptions parse_op(Command& command) {
  OpOptions op;
  auto add = command.add_options();
  add("input", po::value(&op.spec.inputs)->value_name("SPEC"), kInputHelp);
  add("output", po::value(&op.spec.outputs)->value_name("PATH[:TYPE]"),
      "where to save each output, and its type if not the usual one; :TYPE alone saves nothing");
  add("attr", po::value(&op.spec.attributes)->value_name("KEY=VALUE"),
      "any other parameter, such as dim=-1 or scalars=1,2");
  add("verify", po::bool_switch(&op.verify), "compare the outputs with a reference computed on the host");
  add("emit-pto", po::value(&op.emit_pto)->value_name("FILE"), "write the kernels as .pto text");
  command.add_print_option(op.printed, "print the first N elements of every output");
  add_common_options(command.flags(), op);
  add_tuning_options(command.flags(), op.tuning);
  op.spec.name = command.parse("the operator's name");
  return op;
}

void check_outputs(const OpOptions& op, const SpecifiedCall& specified) {
  std::vector<std::string> outputs = specified.output_paths;
  const size_t data = outputs.size();
  outputs.insert(outputs.end(), {op.report.value_or(""), op.emit_pto});
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].empty()) continue;
    require_writable(outputs[i]);
    require_apart(outputs[i], op.config_name, "the config");
    require_apart(outputs[i], "/dev/stdout", "the file that standard output goes to");
    for (size_t other = 0; other < i; ++other) {
      if (!outputs[other].empty()) require_apart(outputs[i], outputs[other], "another output");
    }
    if (i < data) continue;
    for (const std::string& input : specified.input_paths) require_apart(outputs[i], input, "an input");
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

std::string output_text(Call& call, uint64_t printed) {
  std::vector<std::string> names;
  for (const Entry::Parameter& parameter : call.entry().parameters) {
    if (call.entry().writes(parameter.name)) names.push_back(parameter.name);
  }
  std::string text;
  const std::vector<HostTensor*> outputs = call.outputs();
  for (size_t i = 0; i < outputs.size(); ++i) {
    text += (names.size() == outputs.size() ? names[i] : fmt::format("{}[{}]", names[0], i)) + ": ";
    text += printed != 0 ? listing(outputs[i]->dense, printed) : preview(outputs[i]->dense);
  }
  return text;
}

}  // namespace

int op_command(Command& command) {
  OpOptions op = parse_op(command);
  const Config config = op.config();
  SpecifiedCall specified(op.spec);
  check_outputs(op, specified);
  Call& call = specified.call;
  const std::vector<Expected> expected = op.verify ? call.expected() : std::vector<Expected>();

  const std::optional<std::string> report = std::exchange(op.report, std::nullopt);
  restart_runtime(op, config);
  std::vector<Program> programs;
  std::string failure;
  try {
    call.run(op.emit_pto.empty() ? nullptr : &programs);
  } catch (const CallFault&) {
    failure =
        total_cost().sum.faulted() || !op.werror ? "the kernel faulted" : "--werror makes warnings fail";
  }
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
  command.out << (launches.size() == 1 ? terminal_report(launches[0].result, config) : cost_table()) << "\n"
              << output_text(call, op.printed) << (op.verify ? "Every output matches the reference.\n" : "");
  return kExitRan;
}

}  // namespace aivsim
