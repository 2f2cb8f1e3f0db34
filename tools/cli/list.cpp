// `aivsim list` and `aivsim config show`.
#include "isa/base/strings.h"
#include "isa/ops/reference.h"
#include "kernels/aclnn/catalogue.h"
#include "sim/config/load.h"
#include "sim/timing/timing.h"
#include "tools/cli/command.h"

namespace aivsim {
namespace {

std::string dtype_table() {
  constexpr std::string_view kRow = "{:10} {:15} {:>4} {:>5} {:>11}\n";
  std::string text = fmt::format(kRow, "name", "PyPTO", "bits", "bytes", "aclDataType");
  for (const DTypeInfo& info : kDTypes)
    text += fmt::format(kRow, info.name, info.pypto, info.bits, bytes_of(info.type), info.acl);
  return text;
}

std::string counter_table(bool markdown) {
  std::string text = markdown ? "# Counters\n\nEach is summed over the cores. `aivsim list counters "
                                "--markdown` writes this page.\n\n"
                                "| Counter | Unit | Meaning |\n|---|---|---|\n"
                              : "";
  for (const auto& [name, unit, meaning] : all_counters()) {
    text += markdown ? fmt::format("| `{}` | {} | {} |\n", name, unit, meaning)
                     : fmt::format("{:30} {:13} {}\n", name, unit, meaning);
  }
  return text;
}

std::string preset_table() {
  std::string text;
  for (const Preset& preset : presets()) {
    const Config config = load_config(preset.name);
    text += fmt::format("{:18} {} cores at {} MHz{}\n", preset.name, config.chip.cores, config.chip.clock_mhz,
                        preset.name == kDefaultConfig ? " (default)" : "");
  }
  return text;
}

}  // namespace

int list_command(Command& command) {
  bool markdown = false;
  command.add_options()("markdown", boost::program_options::bool_switch(&markdown),
                        "give instructions, operators or counters as their reference page");
  const std::string what = command.parse("what to list");
  if (what == "instructions") {
    command.out << (markdown ? instruction_reference() : instruction_list());
  } else if (what == "operators") {
    command.out << (markdown ? operator_reference() : operator_list());
  } else if (what == "counters") {
    command.out << counter_table(markdown);
  } else if (what == "dtypes" || what == "configs") {
    command.out << (what == "dtypes" ? dtype_table() : preset_table());
  } else {
    throw InputError({}, "cannot list '{}'; choose instructions, operators, counters, dtypes or configs",
                     printable(what));
  }
  return kExitRan;
}

int config_command(Command& command) {
  ConfigOptions chip;
  add_config_options(command.flags(), chip);
  const std::string action = command.parse("the word 'show'");
  if (action != "show")
    throw InputError({}, "unknown action '{}'; use `aivsim config show`", printable(action));
  command.out << describe(chip.config());
  return kExitRan;
}

}  // namespace aivsim
