// A value change dump (IEEE 1364), with GTKWave's string variables for the names of instructions.
#include <algorithm>
#include <cmath>
#include <functional>

#include "isa/base/strings.h"
#include "sim/io/text_stream.h"
#include "sim/output/views/slice.h"
#include "sim/output/views/views.h"
#include "sim/stream/waveform.h"

namespace aivsim::views {
namespace {

class Vcd final : public Listener {
 public:
  Vcd(const std::string& path, const Excerpt& excerpt)
      : file_(path), excerpt_(excerpt), waveform_{excerpt.from, excerpt.to} {}

  Needs needs() const override { return Needs::kResult; }

  Probe* probe(size_t core) override {
    return excerpt_.has_core(core) ? &probes_.try_emplace(core, waveform_).first->second : nullptr;
  }

  void begin_launch(const RecordedLaunch& launch) override {
    const auto cycles = static_cast<Cycle>(launch.result.cycles);
    const Cycle last = std::min(cycles, excerpt_.to + 1);
    const auto time_of = [&](Cycle cycle) {
      return start_ +
             std::llround(static_cast<double>(std::min(cycle, last)) * 1e6 / launch.config.chip.clock_mhz);
    };
    for (auto& [core, probe] : probes_) add_core(core, probe.take_changes(), time_of);
    probes_.clear();
    end_ = time_of(last);
    start_ += std::llround(static_cast<double>(cycles) * 1e6 / launch.config.chip.clock_mhz);
  }

  std::string finish() override {
    file_.write("$version aivsim $end\n$timescale 1ps $end\n");
    write_scopes();
    write_changes();
    file_.commit();
    if (waveform_.changes > Waveform::kMostChanges)
      return fmt::format(
          "\nThe waveform lacks all but {} changes; narrow it with --trace-cores and --trace-cycles.\n",
          Waveform::kMostChanges);
    return variables_.empty() ? "\nThe waveform is empty: none of its cores and cycles was timed.\n" : "";
  }

 private:
  struct Variable {
    size_t core;
    uint32_t signal;
  };
  struct Timed {
    int64_t picoseconds;
    uint32_t variable;
    uint32_t value;
  };

  uint32_t rest_of(uint32_t signal) {
    return waveform_.values.number_of(waveform_.signals[signal].bits == 0 ? "-" : "0");
  }

  void add_core(size_t core, const std::vector<Change>& changes,
                const std::function<int64_t(Cycle)>& time_of) {
    std::map<uint32_t, std::vector<Change>> by_signal;
    for (const Change& change : changes) by_signal[change.signal].push_back(change);
    for (const auto& [signal, own] : by_signal) {
      const auto [entry, is_new] = numbers_.try_emplace({core, waveform_.names[signal]}, variables_.size());
      if (is_new) variables_.push_back({core, signal});
      const bool is_count = waveform_.signals[signal].is_count;
      int64_t count = 0;
      if (is_count) timed_.push_back({time_of(excerpt_.from), entry->second, rest_of(signal)});
      for (size_t i = 0; i < own.size(); ++i) {
        auto value = static_cast<uint32_t>(own[i].value);
        if (is_count) {
          count += own[i].value;
          value = waveform_.values.number_of(Sample::number(count, Waveform::kCountBits).text);
        }
        timed_.push_back({time_of(own[i].at), entry->second, value});
        if (own[i].until < (i + 1 < own.size() ? own[i + 1].at : excerpt_.to))
          timed_.push_back({time_of(own[i].until), entry->second, rest_of(signal)});
      }
    }
  }

  static std::string code_of(uint32_t variable) {
    std::string code;
    for (uint32_t rest = variable + 1; rest != 0; rest /= 26) code += static_cast<char>('a' + rest % 26);
    return code;
  }

  void write_scopes() {
    std::vector<std::string> open;
    const auto move_to = [&](const std::vector<std::string>& path) {
      for (; open.size() > path.size() || !std::equal(open.begin(), open.end(), path.begin());
           open.pop_back())
        file_.write("$upscope $end\n");
      while (open.size() < path.size())
        file_.write(fmt::format("$scope module {} $end\n", open.emplace_back(path[open.size()])));
    };
    for (const auto& [key, variable] : numbers_) {
      std::vector<std::string> path = split(fmt::format("chip.core{}.{}", key.first, key.second), ". ");
      const std::string name = path.back();
      path.pop_back();
      move_to(path);
      const uint32_t bits = waveform_.signals[variables_[variable].signal].bits;
      file_.write(fmt::format("$var {} {} {} {}{} $end\n", bits == 0 ? "string" : "wire", std::max(bits, 1U),
                              code_of(variable), name, bits > 1 ? fmt::format(" [{}:0]", bits - 1) : ""));
    }
    move_to({});
    file_.write("$enddefinitions $end\n");
  }

  std::string line_of(uint32_t variable, uint32_t value) const {
    const uint32_t bits = waveform_.signals[variables_[variable].signal].bits;
    std::string text = waveform_.values[value];
    std::replace(text.begin(), text.end(), ' ', '_');
    if (bits == 1) return text + code_of(variable) + "\n";
    return fmt::format("{}{} {}\n", bits == 0 ? 's' : 'b', text, code_of(variable));
  }

  /// Of several values at one time, the last counts.
  void write_changes() {
    std::stable_sort(timed_.begin(), timed_.end(), [](const Timed& a, const Timed& b) {
      return std::pair(a.picoseconds, a.variable) < std::pair(b.picoseconds, b.variable);
    });
    std::vector<uint32_t> shown;
    for (const Variable& variable : variables_) shown.push_back(rest_of(variable.signal));
    const auto is_overwritten = [&](size_t i) {
      return i + 1 < timed_.size() && timed_[i + 1].picoseconds == timed_[i].picoseconds &&
             timed_[i + 1].variable == timed_[i].variable;
    };
    int64_t now = timed_.empty() ? 0 : timed_.front().picoseconds;
    size_t i = 0;
    for (; i < timed_.size() && timed_[i].picoseconds == now; ++i)
      shown[timed_[i].variable] = timed_[i].value;
    file_.write(fmt::format("#{}\n$dumpvars\n", now));
    for (uint32_t variable = 0; variable < shown.size(); ++variable)
      file_.write(line_of(variable, shown[variable]));
    file_.write("$end\n");
    for (; i < timed_.size(); ++i) {
      const Timed& change = timed_[i];
      if (is_overwritten(i) || std::exchange(shown[change.variable], change.value) == change.value) continue;
      if (std::exchange(now, change.picoseconds) != change.picoseconds)
        file_.write(fmt::format("#{}\n", now));
      file_.write(line_of(change.variable, change.value));
    }
    if (end_ > now) file_.write(fmt::format("#{}\n", end_));
  }

  TextWriter file_;
  Excerpt excerpt_;
  Waveform waveform_;
  std::map<size_t, Probe> probes_;  ///< Of the launch that is running, by core.
  std::map<std::pair<size_t, std::string>, uint32_t> numbers_;
  std::vector<Variable> variables_;
  std::vector<Timed> timed_;
  int64_t start_ = 0;  ///< Of the next launch.
  int64_t end_ = 0;
};

}  // namespace
}  // namespace aivsim::views

std::unique_ptr<aivsim::Listener> aivsim::make_vcd(const std::string& path, const Excerpt& excerpt) {
  return std::make_unique<views::Vcd>(path, excerpt);
}
