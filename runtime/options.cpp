#include "runtime/options.h"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/variables_map.hpp>

#include "isa/base/strings.h"

namespace aivsim {

namespace po = boost::program_options;

po::value_semantic* count_option(const char* name, uint64_t most, std::function<void(uint64_t)> take) {
  return po::value<std::string>()->value_name("N")->notifier([=, take = std::move(take)](
                                                                 const std::string& text) {
    const uint64_t count = parse_number<uint64_t>(text).value_or(0);
    if (count < 1 || count > most)
      throw InputError({}, "{} must be a whole number from 1 to {}, not '{}'", name, most, printable(text));
    take(count);
  });
}

void add_config_options(Flags& flags, ConfigOptions& options) {
  auto add = flags.add_options();
  add("config", po::value(&options.config_name)->value_name("NAME|FILE"),
      "the chip: a preset (default ascend950-64core) or a YAML file");
  add("set", po::value(&options.settings)->value_name("KEY=VALUE"), "change one config key; may be repeated");
}

void add_common_options(Flags& flags, CommonOptions& options) {
  const auto turn_off = [](bool& setting) {
    return po::bool_switch()->notifier([&setting](bool given) { setting = !given; });
  };
  auto add = flags.add_options();
  add("report", po::value<std::string>()->value_name("F.json")->notifier([&](const std::string& path) {
    options.report = path;
  }),
      "write the full report, also if the kernel faults");
  add_config_options(flags, options);
  add("no-timing", turn_off(options.launch.timing), "values and checks only");
  add("no-check", turn_off(options.launch.check), "do not look for races or undefined values");
  add("werror", po::bool_switch(&options.werror), "fail on warnings too");
  add("needless-sync", po::bool_switch(&options.launch.report_needless_sync),
      "note flags and barriers that order nothing");
  add("max-instructions",
      count_option("--max-instructions", INT64_MAX,
                   [&](uint64_t most) { options.launch.max_instructions = most; }),
      "stop a runaway kernel here (default 1000000000)");
}

void add_tuning_options(Flags& flags, Tuning& tuning) {
  const auto count = [](const char* name, int64_t& field) {
    return count_option(name, INT32_MAX, [&field](uint64_t value) { field = static_cast<int64_t>(value); });
  };
  auto add = flags.add_options();
  add("tile", count("--tile", tuning.tile_elements), "elements in a tile, in place of the tiler's choice");
  add("buffers", count("--buffers", tuning.buffers), "buffers that each tile rotates through");
  add("unroll", count("--unroll", tuning.unroll), "vectors in each pass of an inner loop");
}

std::vector<std::string> parse_flags(const std::vector<std::string>& words, const Flags& flags,
                                     po::variables_map& values) {
  try {
    const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    const po::parsed_options parsed = po::command_line_parser(words).options(flags).style(style).run();
    po::store(parsed, values);
    po::notify(values);
    return po::collect_unrecognized(parsed.options, po::include_positional);
  } catch (const po::unknown_option& error) {
    std::vector<std::string> names;
    for (const auto& option : flags.options()) names.push_back("--" + option->long_name());
    throw InputError({}, "unknown option '{}'{}", printable(error.get_option_name()),
                     suggestion(error.get_option_name(), names));
  } catch (const po::error& error) {
    throw InputError({}, "{}", printable(error.what()));
  }
}

// Boost's split_unix is no help here: it takes backslashes as C does, and accepts a quote that never closes.
std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (letter == quote) {
      quote = 0;
    } else if (quote == 0 && (letter == '\'' || letter == '"')) {
      quote = letter;
    } else if (letter == '\\' && quote != '\'') {
      if (++at == text.size()) throw InputError({}, "nothing follows the last backslash");
      if (quote == '"' && text[at] != '"' && text[at] != '\\') words.back() += letter;
      words.back() += text[at];
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) throw InputError({}, "a {} is never closed", quote);
  return words;
}

RuntimeOptions parse_runtime_options(std::string_view text) {
  RuntimeOptions options;
  Flags flags;
  add_common_options(flags, options);
  add_tuning_options(flags, options.tuning);
  po::variables_map values;
  const std::vector<std::string> others = parse_flags(split_words(text), flags, values);
  if (!others.empty())
    throw InputError({}, "unexpected '{}'; only flags belong here", printable(others.front()));
  return options;
}

}  // namespace aivsim
