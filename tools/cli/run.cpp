// `aivsim run` and `aivsim disasm`.
#include "isa/base/strings.h"
#include "sim/io/arguments.h"
#include "sim/io/files.h"
#include "sim/launch.h"
#include "sim/report/values.h"
#include "sim/report/writers.h"
#include "tools/cli/command.h"

namespace aivsim {
namespace {

namespace po = boost::program_options;

constexpr const char* kEntryHelp = "the function to run, if the file has several";
constexpr const char* kArgumentHelp =
    "one for each kernel parameter, in order:\n"
    "  in:PATH              raw bytes, or .npy\n"
    "  inout:PATH           the same, rewritten afterwards\n"
    "  out:PATH:f32[32,64]  zero-filled, saved afterwards\n"
    "  rand:f32[32,64]      from a fixed seed, not saved\n"
    "  zero:f32[32,64]      zero-filled, not saved\n"
    "  42, 1.5              a scalar";

struct RunOptions : CommonOptions {
  std::string kernel;
  std::string entry;
  std::vector<std::string> specs;
  uint64_t printed = 0;  ///< Elements of each buffer; 0 for a one-line preview of each result.
};

RunOptions parse_run(Command& command) {
  RunOptions run;
  auto add = command.add_options();
  add("entry", po::value(&run.entry)->value_name("NAME"), kEntryHelp);
  add("blocks", count_option("--blocks", kMaxBlocks, [&](uint64_t count) { run.launch.blocks = count; }),
      "how many blocks to launch (default 1)");
  add("arg", po::value(&run.specs)->value_name("SPEC"), kArgumentHelp);
  command.add_print_option(run.printed, "print the first N elements of every buffer");
  add_common_options(command.flags(), run);
  run.kernel = command.parse("the kernel file");
  return run;
}

/// Refuses, before anything runs, an output that cannot be written or that would destroy another file of
/// this run. A result may replace the data that it was computed from.
void check_outputs(const RunOptions& run, const Arguments& arguments) {
  const auto keep_others = [&](const std::string& output) {
    require_apart(output, run.kernel, "the kernel");
    require_apart(output, run.config_name, "the config");
    require_apart(output, "/dev/stdout", "the file that standard output goes to");
  };
  if (run.report) {
    require_writable(*run.report);
    keep_others(*run.report);
  }
  for (const Arguments::Buffer& buffer : arguments.buffers()) {
    if (buffer.is_saved()) keep_others(buffer.path);
    if (run.report) require_apart(*run.report, buffer.path, "the data of " + buffer.name);
  }
}

std::string buffer_text(const Arguments& arguments, uint64_t printed) {
  std::string text;
  for (const Arguments::Buffer& buffer : arguments.buffers()) {
    if (printed != 0 || buffer.is_result)
      text += buffer.name + ": " + (printed != 0 ? listing(buffer.tensor, printed) : preview(buffer.tensor));
  }
  return text.empty() ? text : "\n" + text;
}

}  // namespace

int run_command(Command& command) {
  const RunOptions run = parse_run(command);
  const Config config = run.config();
  const Code code = command.load_kernel(run.kernel, run.entry, config);
  Arguments arguments(code, run.specs);
  check_outputs(run, arguments);
  command.log.debug("launching {} blocks on {}", run.launch.blocks, config.name);
  const LaunchResult result = launch(code, config, arguments.memory(), arguments.values(), run.launch);

  for (const Diagnostic& diagnostic : result.diagnostics)
    command.log.warn("{}", format_diagnostic(diagnostic));
  if (run.report) replace_file(*run.report, json_report(result, config));
  if (result.faulted() || (run.werror && result.count(Severity::kWarning) != 0)) {
    command.log.warn("aivsim: note: {}, so no result was shown or saved",
                     result.faulted() ? "the kernel faulted" : "--werror makes warnings fail");
    return kExitFaulted;
  }
  arguments.save();
  command.out << terminal_report(result, config) << buffer_text(arguments, run.printed);
  return kExitRan;
}

int disasm_command(Command& command) {
  std::string entry;
  command.add_options()("entry", po::value(&entry)->value_name("NAME"), kEntryHelp);
  ConfigOptions chip;
  add_config_options(command.flags(), chip);
  const std::string path = command.parse("the kernel file");
  command.out << disassemble(command.load_kernel(path, entry, chip.config()));
  return kExitRan;
}

}  // namespace aivsim
