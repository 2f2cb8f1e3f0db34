#include "tools/cli/command.h"

#include <boost/program_options/variables_map.hpp>

#include "isa/base/strings.h"
#include "isa/text/reader.h"
#include "sim/io/files.h"

namespace aivsim {
namespace {

namespace po = boost::program_options;
constexpr uint64_t kMaxKernelBytes = 256 << 20;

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

void require_apart(const std::string& output, const std::string& other, std::string_view what) {
  if (same_file(output, other)) throw InputError({intern(output)}, "writing this would replace {}", what);
}

std::string Command::parse(std::string_view what) {
  add_options()("verbose,v", "log each step to stderr")("help,h", "show this text");
  po::variables_map values;
  const std::vector<std::string> positional = parse_flags(words_, options_, values);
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
