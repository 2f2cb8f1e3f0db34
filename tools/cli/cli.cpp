#include "tools/cli/cli.h"

#include <spdlog/sinks/ostream_sink.h>

#include "isa/base/strings.h"
#include "sim/output/report/writers.h"
#include "tools/cli/command.h"

namespace aivsim {
namespace {

struct Subcommand {
  std::string_view name;
  std::string_view usage;
  std::string_view summary;
  int (*run)(Command&);
};

/// The last that matches is taken.
constexpr std::array kSubcommands{
    Subcommand{"run", "KERNEL.pto|.asc|.cpp [--entry NAME] [--blocks N] [--arg SPEC]... [options]",
               "Run a kernel: its values, cycles and faults", run_command},
    Subcommand{"op", "NAME|PROJECT_DIR [--input SPEC]... [--output PATH]... [--attr KEY=VALUE]... [options]",
               "Run an aclnn operator, an operator project, or with --cases a project's test table",
               op_command},
    Subcommand{"compare", "BEFORE.json AFTER.json [--threshold N%] [--html F.html]",
               "Say what changed between two reports, by launch, pipe, function and line", compare_command},
    Subcommand{"trace replay", "FILE [options]", "Time and check a trace again, under any config",
               replay_command},
    Subcommand{"trace diff", "A B [--tolerance N|N%]", "Name the first difference between two traces",
               diff_command},
    Subcommand{"trace check", "PATH... [--update] [--junit F.xml]", "Rerun cases against their golden traces",
               check_command},
    Subcommand{"sweep", "STUDY.yaml --out DIR [--jobs N] [--shard I/N] [options]",
               "Run workloads at every combination of some keys", sweep_command},
    Subcommand{"sweep merge", "STUDY.yaml [SHARD_DIR]... --out DIR",
               "Join shards, and name the points that are missing", merge_command},
    Subcommand{"sweep compare", "BEFORE AFTER [--threshold N%]", "Find the points that got slower",
               sweep_compare_command},
    Subcommand{"disasm", "KERNEL.pto [--entry NAME] [options]",
               "Show its machine instructions, registers and spills", disasm_command},
    Subcommand{"list", "instructions|operators|counters|dtypes|configs [options]",
               "List what the simulator knows", list_command},
    Subcommand{"config", "show [--config NAME|FILE] [--set KEY=VALUE]...",
               "Print a chip's parameters, with the basis and meaning of each", config_command},
};

std::string overview() {
  std::string text = "aivsim simulates the vector core of the Ascend 950.\n\n";
  for (const Subcommand& sub : kSubcommands)
    text += fmt::format("  aivsim {} {}\n      {}\n", sub.name, sub.usage, sub.summary);
  return text +
         "  aivsim --version\n\n"
         "Each command takes --help.\n"
         "Exit status: 0 ran, 1 the kernel faulted or a comparison failed, 2 bad usage or input.";
}

int dispatch(const std::vector<std::string>& words, std::ostream& out, spdlog::logger& log,
             std::ostream* terminal) {
  if (words.empty()) throw InputError({}, "no command\n\n{}", overview());
  if (words.front() == "help" && words.size() > 1) {
    std::vector<std::string> asked(words.begin() + 1, words.end());
    asked.emplace_back("--help");
    return dispatch(asked, out, log, terminal);
  }
  const std::string& name = words.front();
  if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
    out << (name == "--version" ? "aivsim " AIVSIM_VERSION : overview()) << "\n";
    return kExitRan;
  }
  std::vector<std::string> names;
  const Subcommand* chosen = nullptr;
  for (const Subcommand& sub : kSubcommands) {
    names.emplace_back(sub.name);
    const std::vector<std::string> own = split(sub.name);
    if (words.size() >= own.size() && std::equal(own.begin(), own.end(), words.begin())) chosen = &sub;
  }
  if (chosen != nullptr) {
    Command command({words.begin() + std::ssize(split(chosen->name)), words.end()},
                    fmt::format("aivsim {} {}", chosen->name, chosen->usage), out, log);
    command.terminal = terminal;
    return chosen->run(command);
  }
  if (name == "trace" && words.size() == 2 && (words[1] == "--help" || words[1] == "-h"))
    return dispatch({"--help"}, out, log, terminal);
  if (name.ends_with(".pto") || name.ends_with(".asc"))
    throw InputError({}, "no command; to run this kernel, use `aivsim run {}`", printable(name));
  throw InputError({}, "unknown command '{}'; the commands are {}", printable(name), join(names));
}

}  // namespace

int run_cli(const std::vector<std::string>& words, std::ostream& out, std::ostream& err,
            bool err_is_terminal) {
  spdlog::logger log("aivsim", std::make_shared<spdlog::sinks::ostream_sink_st>(err, true));
  log.set_pattern("%v");
  try {
    const int status = dispatch(words, out, log, err_is_terminal ? &err : nullptr);
    if (!out.flush()) throw InputError({}, "cannot write to standard output");
    return status;
  } catch (const HelpShown&) {
    return kExitRan;
  } catch (const Refusal& refusal) {
    log.error("aivsim: error: {} (status {})", refusal.what(), refusal.status());
  } catch (const std::exception& error) {
    log.error("{}", format_failure(error));
  }
  return kExitBadInput;
}

}  // namespace aivsim
