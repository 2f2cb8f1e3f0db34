// `aivsim run` and `aivsim disasm`.
#include "isa/base/strings.h"
#include "sim/io/arguments.h"
#include "sim/io/files.h"
#include "sim/launch.h"
#include "sim/report/writers.h"
#include "tools/cli/command.h"

namespace aivsim {
namespace {

namespace po = boost::program_options;

constexpr const char* kEntryHelp = "the function to run, if the file has several";
constexpr const char* kArgumentHelp =
    "one for each kernel parameter, in order:\n"
    "  in:PATH, inout:PATH   raw bytes, or .npy\n"
    "  out:PATH:f32[32,64]   zero-filled, saved afterwards\n"
    "  rand:f32[64], zero:f32[64]   not saved\n"
    "  42, 1.5               a scalar";

/// An option that takes a count from 1 to `most`.
po::value_semantic* count_option(const char* name, uint64_t& count, uint64_t most) {
  return po::value<std::string>()->value_name("N")->notifier([name, &count, most](const std::string& text) {
    count = parse_number<uint64_t>(text).value_or(0);
    if (count < 1 || count > most)
      throw InputError({}, "{} must be a whole number from 1 to {}, not '{}'", name, most, printable(text));
  });
}

}  // namespace

int run_command(Command& command) {
  std::string entry;
  std::string report;
  std::vector<std::string> specs;
  LaunchOptions options;
  bool no_check = false;
  bool no_timing = false;
  bool werror = false;
  command.add_options()("entry", po::value(&entry)->value_name("NAME"), kEntryHelp);
  command.add_options()("blocks", count_option("--blocks", options.blocks, kMaxBlocks),
                        "how many blocks to launch (default 1)");
  command.add_options()("arg", po::value(&specs)->value_name("SPEC"), kArgumentHelp);
  command.add_config_options();
  command.add_options()("report", po::value(&report)->value_name("F.json"),
                        "write the full report, also if the kernel faults");
  command.add_options()("no-timing", po::bool_switch(&no_timing), "values and checks only");
  command.add_options()("no-check", po::bool_switch(&no_check), "do not look for races or undefined values");
  command.add_options()("werror", po::bool_switch(&werror), "fail on warnings too");
  command.add_options()("needless-sync", po::bool_switch(&options.report_needless_sync),
                        "note flags and barriers that order nothing");
  command.add_options()("max-instructions",
                        count_option("--max-instructions", options.max_instructions, INT64_MAX),
                        "stop a runaway kernel here (default 1000000000)");
  const std::string path = command.parse("the kernel file");
  options.check = !no_check;
  options.timing = !no_timing;

  const Config config = command.config();
  const Code code = command.load_kernel(path, entry, config);
  if (!report.empty()) require_writable(report);
  Arguments arguments(code, specs);
  const LaunchResult result = launch(code, config, arguments.memory(), arguments.values(), options);

  for (const Diagnostic& diagnostic : result.diagnostics)
    command.log.warn("{}", format_diagnostic(diagnostic));
  if (!report.empty()) replace_file(report, json_report(result, config));
  if (result.faulted() || (werror && result.count(Severity::kWarning) != 0)) return kExitFaulted;
  arguments.save();
  command.out << terminal_report(result, config);
  const char* gap = "\n";
  for (const Arguments::Buffer& buffer : arguments.buffers()) {
    if (buffer.is_result)
      command.out << std::exchange(gap, "") << buffer.name << ": " << preview(buffer.tensor) << "\n";
  }
  return kExitRan;
}

int disasm_command(Command& command) {
  std::string entry;
  command.add_options()("entry", po::value(&entry)->value_name("NAME"), kEntryHelp);
  command.add_config_options();
  const std::string path = command.parse("the kernel file");
  command.out << disassemble(command.load_kernel(path, entry, command.config()));
  return kExitRan;
}

}  // namespace aivsim
