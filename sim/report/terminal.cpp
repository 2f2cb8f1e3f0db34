#include <algorithm>
#include <numeric>

#include "isa/base/strings.h"
#include "sim/report/writers.h"

namespace aivsim {
namespace {

constexpr size_t kFunctionsShown = 6;
constexpr size_t kCausesShown = 3;

std::string grouped(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string size_text(uint64_t bytes) {
  constexpr std::array<std::string_view, 4> kUnits{"B", "KiB", "MiB", "GiB"};
  auto value = static_cast<double>(bytes);
  size_t unit = 0;
  for (; value >= 1024 && unit + 1 < kUnits.size(); ++unit) value /= 1024;
  return fmt::format("{:.4g} {}", value, kUnits[unit]);
}

double ratio(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}
std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string pipe_table(const LaunchResult& result) {
  constexpr std::array<std::string_view, kPipeCount> kNames{"scalar", "vector", "MTE2", "MTE3"};
  std::string text = "\npipe      busy  waiting    idle  longest wait\n";
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
    const PipeTime& time = result.pipes[pipe];
    const auto share = [&](uint64_t cycles) { return 100 * ratio(cycles, result.cycles * result.cores); };
    const auto longest = std::max_element(time.waiting.begin(), time.waiting.end(),
                                          [](const auto& a, const auto& b) { return a.second < b.second; });
    text += fmt::format("{:7}{:6.1f}%{:8.1f}%{:7.1f}%{}\n", kNames[pipe], share(time.busy),
                        share(time.total_waiting()), share(time.idle),
                        longest == time.waiting.end() ? "" : "  " + longest->first);
  }
  return text;
}

std::string main_causes(const FunctionCost& function) {
  std::array<size_t, kCauseNames.size()> order{};
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return function.causes[a] > function.causes[b]; });
  std::vector<std::string> parts;
  for (size_t i = 0; i < kCausesShown && function.causes[order[i]] != 0; ++i) {
    parts.push_back(fmt::format("{} {:.0f}%", kCauseNames[order[i]],
                                100 * ratio(function.causes[order[i]], function.cycles)));
  }
  if (function.spills != 0) parts.push_back(counted(function.spills, "spill"));
  return join(parts);
}

std::string function_table(std::vector<FunctionCost> functions) {
  if (functions.empty()) return {};
  std::stable_sort(functions.begin(), functions.end(),
                   [](const FunctionCost& a, const FunctionCost& b) { return a.cycles > b.cycles; });
  std::string text = "\nvector function  launches      cycles  per launch   IPC  main causes\n";
  for (size_t i = 0; i < std::min(functions.size(), kFunctionsShown); ++i) {
    const FunctionCost& f = functions[i];
    text += fmt::format("line {:<10}{:>10}{:>12}{:12.0f}{:6.2f}  {}\n", f.loc.line, grouped(f.launches),
                        grouped(f.cycles), ratio(f.cycles, f.launches), ratio(f.instructions, f.cycles),
                        main_causes(f));
  }
  if (functions.size() > kFunctionsShown)
    text += fmt::format("and {} more; --report has them all\n", functions.size() - kFunctionsShown);
  return text;
}

std::string assumed_note(const LaunchResult& result) {
  if (assumed_share(result) < kNotableShare) return {};
  std::vector<std::string> keys;
  for (const auto& [key, share] : result.assumed) {
    if (share >= assumed_share(result) / 5) keys.push_back(key);
  }
  return fmt::format("\nAbout {:.0f}% of this run rests on assumed timings{}{}\n",
                     100 * assumed_share(result), keys.empty() ? "" : ": ", join(keys));
}

}  // namespace

double microseconds(uint64_t cycles, const Config& config) {
  return static_cast<double>(cycles) / config.chip.clock_mhz;
}

double assumed_share(const LaunchResult& result) {
  double total = 0;
  for (const auto& entry : result.assumed) total += entry.second;
  return std::min(total, 1.0);
}

std::string terminal_report(const LaunchResult& result, const Config& config) {
  std::string text = fmt::format("@{} on {}: {} on {}\n", printable(result.kernel), printable(config.name),
                                 counted(result.blocks, "block"), counted(result.cores, "core"));
  const double time = microseconds(result.cycles, config);
  if (result.timed)
    text += fmt::format("cycles        {} ({:.3f} us at {} MHz)\n", grouped(result.cycles), time,
                        config.chip.clock_mhz);
  text += fmt::format("instructions  {} ({} in vector functions)\n", grouped(result.instructions),
                      grouped(result.vector_instructions));
  text += fmt::format("bytes moved   {} in, {} out", size_text(result.bytes_in), size_text(result.bytes_out));
  if (!result.timed || result.cycles == 0) return text + "\n";
  text +=
      fmt::format(" ({:.1f} GB/s)\n", static_cast<double>(result.bytes_in + result.bytes_out) / time / 1000);
  return text + pipe_table(result) + function_table(result.functions) + assumed_note(result);
}

std::string format_diagnostic(const Diagnostic& diagnostic) {
  const std::string place = diagnostic.locations.empty() ? "aivsim" : to_string(diagnostic.locations.front());
  std::string text =
      fmt::format("{}: {}: {} [{}{}]", place, name_of(diagnostic.severity), diagnostic.message,
                  diagnostic.kind, diagnostic.count > 1 ? ", " + counted(diagnostic.count, "time") : "");
  for (size_t i = 1; i < diagnostic.locations.size(); ++i) {
    text += fmt::format("\n{}: note: {}", to_string(diagnostic.locations[i]),
                        diagnostic.kind == kinds::kRace ? "the other access" : "also here");
  }
  return text;
}

}  // namespace aivsim
