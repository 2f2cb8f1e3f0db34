#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "isa/base/strings.h"
#include "isa/ops/scalar/print.h"
#include "sim/output/report/call_notes.h"
#include "sim/output/report/profile.h"
#include "sim/output/report/tiling.h"
#include "sim/output/report/writers.h"

namespace aivsim {
namespace {

constexpr size_t kFunctionsShown = 6;
constexpr size_t kMainCauses = 2;
constexpr size_t kScreenWidth = 80;

double ratio(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::string pipe_table(const LaunchResult& result, const CoreTimes& on_core) {
  constexpr std::array<std::string_view, kPipeCount> kNames{"scalar", "vector", "MTE2", "MTE3"};
  std::string text = "\npipe      busy  waiting    idle        us  waits most for\n";
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
    const PipeTime& time = result.pipes[pipe];
    const auto share = [&](uint64_t cycles) { return 100 * ratio(cycles, result.cycles * result.cores); };
    const auto longest = std::max_element(time.waiting.begin(), time.waiting.end(),
                                          [](const auto& a, const auto& b) { return a.second < b.second; });
    text += fmt::format("{:7}{:6.1f}%{:8.1f}%{:7.1f}%{:10.3f}{}\n", kNames[pipe], share(time.busy),
                        share(time.total_waiting()), share(time.idle), on_core.pipes[pipe],
                        time.total_waiting() == 0
                            ? ""
                            : fmt::format("  {} ({:.1f}%)", longest->first, share(longest->second)));
  }
  return text;
}

/// Each cause that has any cycles, with its share, the largest first.
std::vector<std::string> cause_shares(const CauseCycles& causes) {
  const uint64_t total = std::accumulate(causes.begin(), causes.end(), uint64_t{0});
  std::array<size_t, kCauseNames.size()> order{};
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return causes[a] > causes[b]; });
  std::vector<std::string> shares;
  for (const size_t cause : order) {
    if (causes[cause] != 0)
      shares.push_back(fmt::format("{} {}", kCauseNames[cause], percent_text(causes[cause], total)));
  }
  return shares;
}

/// The label and then the items, on as many lines as they need.
std::string wrapped(std::string line, const std::vector<std::string>& items, const char* separator = ",") {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    const std::string item = " " + items[i] + (i + 1 < items.size() ? separator : "");
    if (line.size() + item.size() > kScreenWidth) text += std::exchange(line, " ") + "\n";
    line += item;
  }
  return text + line + "\n";
}

std::string wrapped_sentence(const std::string& sentence) {
  const std::vector<std::string> words = split(sentence);
  return words.empty() ? "" : wrapped(words[0], {words.begin() + 1, words.end()}, "");
}

std::string function_row(const FunctionCost& f) {
  std::vector<std::string> remarks = cause_shares(f.causes);
  remarks.resize(std::min(remarks.size(), kMainCauses));
  if (f.spills != 0) remarks.push_back(counted(f.spills, "spill"));
  return fmt::format("line {:<6} {:>8} {:>11} {:>7} {:5.2f}  {}\n", f.loc.line, grouped(f.launches),
                     grouped(f.cycles), grouped(std::llround(ratio(f.cycles, f.launches))),
                     ratio(f.instructions, f.cycles), f.launches == 0 ? "never ran" : join(remarks));
}

std::string function_table(std::vector<FunctionCost> functions, const CauseCycles& causes) {
  if (functions.empty()) return {};
  std::stable_sort(functions.begin(), functions.end(),
                   [](const FunctionCost& a, const FunctionCost& b) { return a.cycles > b.cycles; });
  std::string text = "\nfunction    launches      cycles    each   IPC  main causes\n";
  const std::vector<std::string> shares = cause_shares(causes);
  const std::string by_cause = shares.empty() ? "" : wrapped("vector cycles by cause:", shares);
  // A third line of causes takes a row's place on the screen.
  const size_t shown = kFunctionsShown - (std::count(by_cause.begin(), by_cause.end(), '\n') > 2 ? 1 : 0);
  for (size_t i = 0; i < std::min(shown, functions.size()); ++i) text += function_row(functions[i]);
  if (functions.size() > shown)
    text += fmt::format("and {} more; --report has them all\n", functions.size() - shown);
  return text + by_cause;
}

std::string estimate_remark(const LineCost& line) {
  if (line.estimated_cycles == 0) return {};
  if (line.estimated_cycles == line.cycles) return ", estimated";
  return fmt::format(", {} estimated", percent_text(line.estimated_cycles, line.cycles));
}

std::string hottest_lines(const LaunchResult& result, const Config& config) {
  constexpr size_t kLinesShown = 4;
  std::vector<LineCost> lines = line_costs(result);
  lines.resize(std::min(lines.size(), kLinesShown));
  std::string text = fmt::format("\n{:24} {:16} {:>5}  main cause\n", "hottest lines", "", "busy");
  for (const LineCost& line : lines) {
    const std::vector<std::string> causes = cause_shares(line.causes);
    text += fmt::format("{:24} {:16} {:4.0f}%  {}{}\n", short_place(line.loc), line.name,
                        100 * ratio(line.cycles, result.cycles * result.cores),
                        causes.empty() ? std::string(name_of(line.pipe)) : causes[0], estimate_remark(line));
  }
  const Bottleneck limit = bottleneck_of(result, config);
  if (limit.sentence.empty()) return {};
  const std::vector<std::string> calls = short_call_notes(limit.loc);
  return text + "\n" + wrapped_sentence(limit.sentence) + (calls.empty() ? "" : wrapped("That is", calls));
}

std::string assumed_note(const LaunchResult& result) {
  constexpr size_t kKeysShown = 3;
  if (assumed_share(result) < kNotableShare) return {};
  std::vector<std::string> keys;
  for (const auto& entry : result.assumed) {
    if (entry.second > 0) keys.push_back(entry.first);
  }
  std::stable_sort(keys.begin(), keys.end(),
                   [&](const auto& a, const auto& b) { return result.assumed.at(a) > result.assumed.at(b); });
  keys.resize(std::min(keys.size(), kKeysShown));
  return wrapped(
      fmt::format("About {:.0f}% of this run rests on assumed timings, chiefly", 100 * assumed_share(result)),
      keys);
}

}  // namespace

double microseconds(uint64_t cycles, const Config& config) {
  return static_cast<double>(cycles) / config.chip.clock_mhz;
}

CoreTimes microseconds(CoreTimes cycles, const Config& config) {
  cycles.whole /= config.chip.clock_mhz;
  for (double& pipe : cycles.pipes) pipe /= config.chip.clock_mhz;
  return cycles;
}

double assumed_share(const LaunchResult& result) {
  double total = 0;
  for (const auto& entry : result.assumed) total += entry.second;
  return std::min(total, 1.0);
}

std::string terminal_report(const LaunchResult& result, const Config& config) {
  std::string text = fmt::format("@{} on {}: {} on {}\n", printable(result.kernel), printable(config.name),
                                 counted(result.blocks, "block"), counted(result.cores, "core"));
  if (result.tiling)
    text += "tiling        " + tiling_headline(result) + "\n" + wrapped("", tiling_fields(result));
  const double time = microseconds(result.cycles, config);
  const CoreTimes on_core = microseconds(result.on_core, config);
  if (result.timed)
    text += fmt::format("cycles        {} ({:.3f} us at {} MHz; {:.3f} us on a core)\n",
                        grouped(result.cycles), time, config.chip.clock_mhz, on_core.whole);
  text += fmt::format("instructions  {} ({} in vector functions)\n", grouped(result.instructions),
                      grouped(result.vector_instructions));
  text += fmt::format("bytes moved   {} in, {} out", size_text(result.bytes_in), size_text(result.bytes_out));
  const std::string peak = fmt::format("; at most {} of UB in use\n", size_text(result.ub_peak_bytes));
  if (!result.timed || result.cycles == 0) return text + peak;
  text += fmt::format(" ({:.1f} GB/s){}",
                      static_cast<double>(result.bytes_in + result.bytes_out) / time / 1000, peak);
  return text + pipe_table(result, on_core) + function_table(result.functions, result.causes()) +
         hottest_lines(result, config) + wrapped_sentence(estimate_sentence(result)) + assumed_note(result);
}

std::string format_diagnostic(const Diagnostic& diagnostic) {
  const std::string place = diagnostic.locations.empty() ? "aivsim" : to_string(diagnostic.locations.front());
  std::string text =
      fmt::format("{}: {}: {} [{}{}]", place, name_of(diagnostic.severity), diagnostic.message,
                  diagnostic.kind, diagnostic.count > 1 ? ", " + counted(diagnostic.count, "time") : "");
  const auto add_note = [&](const SourceLoc& loc, std::string_view note) {
    text += fmt::format("\n{}: note: {}", to_string(loc), note);
  };
  for (size_t i = 0; i < diagnostic.locations.size(); ++i) {
    const SourceLoc& loc = diagnostic.locations[i];
    if (i != 0)
      add_note(loc, diagnostic.kind == kinds::kRace            ? "the other access"
                    : diagnostic.kind == kinds::kUninitialized ? "where it comes from"
                                                               : "also here");
    if (diagnostic.kind == kPrintKind) continue;
    for (const CallNote& note : call_notes(loc, i == 0 ? SourceLoc{} : diagnostic.locations[0]))
      add_note(note.place, note.text);
  }
  return text;
}

std::string format_failure(const std::exception& error) {
  const auto* const input = dynamic_cast<const InputError*>(&error);
  return fmt::format("{}: error: {}",
                     input != nullptr && !input->loc().file.empty() ? to_string(input->loc()) : "aivsim",
                     dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what());
}

}  // namespace aivsim
