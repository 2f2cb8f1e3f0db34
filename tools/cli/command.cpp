#include "tools/cli/command.h"

#include <boost/program_options/parsers.hpp>
#include <boost/program_options/variables_map.hpp>

#include "isa/base/strings.h"
#include "isa/text/reader.h"
#include "sim/config/load.h"
#include "sim/io/files.h"

namespace aivsim {
namespace {

namespace po = boost::program_options;
constexpr uint64_t kMaxKernelBytes = 256 << 20;

}  // namespace

Command::Command(std::vector<std::string> words, std::string usage, std::ostream& output,
                 spdlog::logger& logger)
    : out(output), log(logger), words_(std::move(words)), usage_(std::move(usage)) {}

void Command::add_config_options() {
  add_options()(
      "config",
      po::value(&config_name_)->default_value(std::string(kDefaultConfig), "")->value_name("NAME|FILE"),
      "the chip: a preset (default ascend950-64core) or a YAML file");
  add_options()("set", po::value(&settings_)->value_name("KEY=VALUE"),
                "change one config key; may be repeated");
}

std::string Command::parse(std::string_view what) {
  add_options()("verbose,v", "log each step to stderr")("help,h", "show this text");
  std::vector<std::string> positional;
  po::variables_map values;
  try {
    const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    const po::parsed_options parsed = po::command_line_parser(words_).options(options_).style(style).run();
    positional = po::collect_unrecognized(parsed.options, po::include_positional);
    po::store(parsed, values);
    po::notify(values);
  } catch (const po::unknown_option& error) {
    std::vector<std::string> names;
    for (const auto& option : options_.options()) names.push_back("--" + option->long_name());
    throw InputError({}, "unknown option '{}'{}", printable(error.get_option_name()),
                     suggestion(error.get_option_name(), names));
  } catch (const po::error& error) {
    throw InputError({}, "{}", printable(error.what()));
  }
  if (values.count("help") != 0) {
    out << "Usage: " << usage_ << "\n\n" << options_;
    throw HelpShown{};
  }
  if (values.count("verbose") != 0) log.set_level(spdlog::level::debug);
  if (positional.empty()) throw InputError({}, "{} is missing; usage: {}", what, usage_);
  if (positional.size() > 1)
    throw InputError({}, "unexpected '{}'; usage: {}", printable(positional[1]), usage_);
  return positional.front();
}

Config Command::config() const { return load_config(config_name_, settings_); }

Code Command::load_kernel(const std::string& path, const std::string& entry, const Config& config) const {
  const Program program = read_program(read_text(path, kMaxKernelBytes), path);
  log.debug("read {} functions from {}", program.functions.size(), path);
  Code code =
      lower(program, program.entry(entry.starts_with('@') ? entry.substr(1) : entry), config.target());
  log.debug("lowered @{} to {} instructions in {} vector functions", code.name, code.insts.size(),
            code.functions.size());
  return code;
}

}  // namespace aivsim
