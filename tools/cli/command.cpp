#include "tools/cli/command.h"

#include <boost/program_options/variables_map.hpp>

#include "isa/base/strings.h"
#include "sim/io/tensor_file.h"
#include "sim/run.h"

namespace aivsim {
namespace {

namespace po = boost::program_options;

}  // namespace

Command::Command(std::vector<std::string> words, std::string usage, std::ostream& output,
                 spdlog::logger& logger)
    : out(output), log(logger), words_(std::move(words)), usage_(std::move(usage)) {}

void Command::add_print_option(uint64_t& count, const char* help) {
  const auto take = [&count](const std::string& text) {
    count = text == "all" ? UINT64_MAX : parse_number<uint64_t>(text).value_or(0);
    if (count == 0) throw InputError({}, "--print takes a count or 'all', not '{}'", printable(text));
  };
  add_options()("print", boost::program_options::value<std::string>()->value_name("N|all")->notifier(take),
                help);
}

void Command::add_threshold_option(std::optional<double>& share, const char* help) {
  const auto take = [&share](const std::string& text) {
    share =
        parse_number<double>(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0))).value_or(-1) / 100;
    if (!(*share >= 0))
      throw InputError({}, "--threshold takes a percentage such as 2%, not '{}'", printable(text));
  };
  add_options()("threshold", po::value<std::string>()->value_name("N%")->notifier(take), help);
}

void require_own_files(const CommonOptions& options, const std::vector<std::string>& results,
                       std::vector<Source> sources, const std::string& other_output) {
  sources.insert(sources.end(), {{options.config_name, "the config"},
                                 {"/dev/stdout", "the file that standard output goes to"}});
  const auto claim = [&](const std::string& output, bool is_result) {
    require_writable(output);
    for (const Source& source : sources) {
      if (!(is_result && source.is_data) && same_file(output, source.path))
        throw InputError({intern(output)}, "writing this would replace {}", source.what);
    }
    sources.push_back({output, "another output"});
  };
  for (const std::string& path : results) {
    require_tensor_name(path);
    if (!path.empty()) claim(path, true);
  }
  for (const std::string& path : options.output_paths()) claim(path, false);
  if (!other_output.empty()) claim(other_output, false);
}

std::vector<std::string> Command::parse_several(std::string_view what, size_t least, size_t most) {
  add_options()("verbose,v", "log each step to stderr")("help,h", "show this text");
  po::variables_map values;
  std::vector<std::string> positional = parse_flags(words_, options_, values);
  if (values.count("help") != 0) {
    out << "Usage: " << usage_ << "\n\n" << options_;
    throw HelpShown{};
  }
  for (const auto& [name, value] : values) {
    if (!value.defaulted()) given_.push_back(name);
  }
  if (values.count("verbose") != 0) log.set_level(spdlog::level::debug);
  if (positional.size() < least)
    throw InputError({}, "{} {}; usage: {}", what, least == 1 ? "is missing" : "are needed", usage_);
  if (positional.size() > most)
    throw InputError({}, "unexpected '{}'; usage: {}", printable(positional[most]), usage_);
  return positional;
}

void Command::refuse(const Flags& flags, std::string_view why) const {
  for (const std::string& name : given_) {
    if (flags.find_nothrow(name, false) != nullptr) throw InputError({}, "--{} {}", name, why);
  }
}

Code Command::load_kernel(const std::string& path, const std::string& entry, const Config& config) const {
  Code code = lower_kernel_file(path, entry, config);
  log.debug("lowered @{} to {} instructions in {} vector functions", code.name, code.insts.size(),
            code.functions.size());
  return code;
}

}  // namespace aivsim
