#include "runtime/acl/options.h"

#include <utility>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/variables_map.hpp>

#include "isa/base/strings.h"
#include "isa/base/words.h"
#include "sim/io/files.h"

namespace aivsim {

namespace po = boost::program_options;

namespace {

po::value_semantic* text_option(const char* name, std::function<void(const std::string&)> take) {
  return po::value<std::string>()->value_name(name)->notifier(std::move(take));
}

/// `A:B`, or `A-B`, with either end left out, or a single number.
std::pair<uint64_t, uint64_t> range_from(std::string_view text, uint64_t most, const char* flag) {
  const size_t mark = text.find_first_of(":-");
  const std::string_view first = text.substr(0, mark);
  const std::string_view last = text.substr(mark + 1);
  const std::optional<uint64_t> low = first.empty() && !last.empty() ? 0 : parse_number<uint64_t>(first);
  const std::optional<uint64_t> high = last.empty() ? most : parse_number<uint64_t>(last);
  if (!low || !high || *low > *high || *high > most)
    throw InputError({}, "{} takes a number or a range such as 2:5, up to {}, not '{}'", flag, most,
                     printable(text));
  return {*low, *high};
}

/// `[FILE:]LINE[@BLOCK][#VISIT]`. Nothing if it is malformed.
std::optional<Breakpoint> parse_breakpoint(std::string_view text) {
  const auto take_number = [&](char mark, uint64_t usual) -> std::optional<uint64_t> {
    const size_t at = text.find(mark, text.rfind(':') + 1);
    if (at == std::string_view::npos) return usual;
    return parse_number<uint64_t>(std::exchange(text, text.substr(0, at)).substr(at + 1));
  };
  const uint64_t visit = take_number('#', 1).value_or(0);
  const std::optional<uint64_t> block = take_number('@', 0);
  const std::optional<LineChoice> line = LineChoice::parse(text);
  if (visit == 0 || !block || !line) return std::nullopt;
  return Breakpoint{line->file, line->line, *block, visit};
}

void add_output_options(Flags& flags, CommonOptions& options) {
  constexpr uint64_t kLastCore = 1023;
  OutputOptions& outputs = options.outputs;
  const auto path = [](const char* name, std::string& field) {
    return text_option(name, [&field](const std::string& text) { require_writable(field = text); });
  };
  const auto take_cores = [&](const std::string& text) {
    for (const std::string& part : text.empty() ? std::vector{text} : split(text, ",")) {
      const auto [low, high] = range_from(part, kLastCore, "--trace-cores");
      for (uint64_t core = low; core <= high; ++core) outputs.excerpt.cores.push_back(core);
    }
  };
  const auto take_cycles = [&](const std::string& text) {
    std::tie(outputs.excerpt.from, outputs.excerpt.to) = range_from(text, kNever, "--trace-cycles");
  };
  const auto take_pipeline = [&](const std::string& text) {
    outputs.pipeline_line = text == "hot" || text == "0" ? LineChoice{} : LineChoice::parse(text);
    if (!outputs.pipeline_line)
      throw InputError({}, "--pipeline takes a source line, as LINE or FILE:LINE, or 'hot', not '{}'",
                       printable(text));
  };
  const auto take_watch = [&](const std::string& text) {
    const std::optional<Breakpoint> place = parse_breakpoint(text);
    if (!place || place->visit != 1)
      throw InputError({}, "--watch takes LINE or FILE:LINE, perhaps with @BLOCK, not '{}'", printable(text));
    outputs.watched_line = LineChoice{place->file, place->line};
    options.launch.watched_file = place->file;
    options.launch.watched_line = place->line;
    options.launch.watched_block = place->block;
  };
  const auto take_dump = [&](const std::string& text) {
    outputs.ub_dump = parse_breakpoint(text);
    if (!outputs.ub_dump)
      throw InputError({}, "--dump-ub takes LINE or FILE:LINE, perhaps with @BLOCK and then #VISIT, not '{}'",
                       printable(text));
  };
  auto add = flags.add_options();
  add("trace", path("FILE", outputs.trace), "write every instruction; compressed if the name ends in .zst");
  add("timeline", path("F.json", outputs.timeline), "write the pipes' activity for Perfetto");
  add("vcd", path("F.vcd", outputs.vcd), "write the cores' signals as a waveform for GTKWave");
  add("instr-csv", path("F.csv", outputs.instr_csv),
      "write each instruction's cost as msprof's instr_exe.csv");
  add("html", path("F.html", outputs.html), "write a report to open in a browser");
  add("trace-cores", text_option("0,2:5", take_cores),
      "limit the trace, timeline, waveform and HTML detail to these cores");
  add("trace-cycles", text_option("FROM:TO", take_cycles), "and to these cycles of each launch");
  add("pipeline", text_option("[FILE:]LINE|hot", take_pipeline),
      "show some trips of the loop at this line, cycle by cycle");
  add("watch", text_option("[FILE:]LINE[@BLOCK]", take_watch), "print the registers that this line makes");
  add("ub-map", po::bool_switch(&outputs.ub_map), "list the buffers of UB, with their sizes and lifetimes");
  add("dump-ub", text_option("[FILE:]LINE[@BLOCK][#VISIT]", take_dump),
      "save the buffers of UB as .npy files when the block comes to this line");
  add("dump-dir", po::value(&outputs.dump_folder)->value_name("DIR"), "in this folder (default ub_dump)");
}

}  // namespace

std::vector<std::string> CommonOptions::output_paths() const {
  std::vector<std::string> paths;
  if (report) paths.push_back(*report);
  for (const std::string& path :
       {outputs.trace, outputs.timeline, outputs.instr_csv, outputs.html, outputs.vcd}) {
    if (!path.empty()) paths.push_back(path);
  }
  return paths;
}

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
  add_output_options(flags, options);
  add_config_options(flags, options);
  add("no-timing", turn_off(options.launch.timing), "values and checks only");
  add("no-check", turn_off(options.launch.check), "do not look for races or undefined values");
  add("no-shortcuts", turn_off(options.launch.shortcuts),
      "simulate every call in full; slower, and changes no result");
  add("werror", po::bool_switch(&options.werror), "fail on warnings too");
  add("ignore",
      po::value<std::vector<std::string>>()->value_name("KIND|[FILE:]LINE")->notifier([&](const auto& texts) {
        for (const std::string& text : texts) options.launch.silences.push_back(Silence::parse(text));
      }),
      "silence the findings of a kind, on a line, or both as KIND@LINE; may be repeated");
  add("needless-sync", po::bool_switch(&options.launch.report_needless_sync),
      "note flags and barriers that order nothing");
  add("max-instructions",
      count_option("--max-instructions", INT64_MAX,
                   [&](uint64_t most) { options.launch.max_instructions = most; }),
      "stop a runaway kernel here (default 1000000000)");
  add("threads",
      count_option("--threads", kMaxThreads, [&](uint64_t count) { options.launch.threads = count; }),
      "host threads to use (default: the host's cores); changes no result");
}

void add_warm_option(Flags& flags, CommonOptions& options) {
  flags.add_options()("warm", po::bool_switch(&options.warm),
                      "time a repeat, which finds L2 as the first run left it");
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
    if (values.count("dump-ub") != 0 && values["no-check"].as<bool>())
      throw InputError({}, "--dump-ub marks undefined elements, which --no-check does not follow");
    if (values.count("dump-dir") > values.count("dump-ub"))
      throw InputError({}, "--dump-dir goes with --dump-ub");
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

std::vector<std::string> split_words(std::string_view text) {
  QuotedWords found = split_quoted(text, Quoting::kShell);
  if (found.unfinished == '\\') throw InputError({}, "nothing follows the last backslash");
  if (found.unfinished != 0) throw InputError({}, "a {} is never closed", found.unfinished);
  return std::move(found.words);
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
