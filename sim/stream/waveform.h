// The signals of a launch, as the modules of the timing model report them. They do so ahead of time and in
// any order, so nothing is sorted until the launch is over.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/stream/cycle.h"

namespace aivsim {

/// A signal's value.
struct Sample {
  static Sample number(uint64_t value, uint32_t bits) { return wide({&value, 1}, bits); }
  /// The lowest word comes first.
  static Sample wide(std::span<const uint64_t> words, uint32_t bits);
  static Sample word(std::string_view text) { return {std::string(text), 0}; }

  std::string text;  ///< Binary digits, unless `bits` is 0.
  uint32_t bits = 0;
};

/// Numbers texts from 0.
class TextTable {
 public:
  uint32_t number_of(std::string_view text);
  const std::string& operator[](uint32_t number) const { return texts_[number]; }

 private:
  std::deque<std::string> texts_;
  std::map<std::string_view, uint32_t> numbers_;
};

struct Change {
  Cycle at = 0;
  /// Then the signal goes back to rest, unless it has changed again.
  Cycle until = kNever;
  uint32_t signal = 0;
  /// In Waveform::values. For a count, what is added to it.
  int32_t value = 0;
};

/// What the probes of all cores share.
struct Waveform {
  /// Changes take memory until the file is written, so any beyond these are dropped.
  static constexpr uint64_t kMostChanges = 10'000'000;
  static constexpr uint32_t kCountBits = 16;

  struct Signal {
    uint32_t bits = 0;
    bool is_count = false;
  };

  /// The cycles of each launch that are wanted.
  Cycle from = 0;
  Cycle to = kNever;
  TextTable names{};
  std::vector<Signal> signals{};  ///< By their numbers in `names`.
  TextTable values{};
  uint64_t changes = 0;
};

/// Takes the signals of one core in one launch. A name is such as `ub.conflict`.
class Probe {
 public:
  explicit Probe(Waveform& waveform) : waveform_(waveform) {}

  void set(std::string_view name, Cycle at, const Sample& sample, Cycle until = kNever);
  void count(std::string_view name, Cycle at, int32_t added);

  /// As set(), in the cycles of the vector function that is being timed, whose start is not known yet.
  void set_in_function(std::string_view name, Cycle at, const Sample& sample, Cycle until = kNever);
  void end_function();
  /// Gives the oldest function that has ended its start.
  void place_function(Cycle start);

  /// In order of time, with the state before Waveform::from as changes at that cycle.
  std::vector<Change> take_changes();

 private:
  uint32_t signal_of(std::string_view name, Waveform::Signal signal);
  Change change_of(std::string_view name, Cycle at, const Sample& sample, Cycle until);
  void add(const Change& change);

  Waveform& waveform_;
  std::vector<Change> changes_;
  std::map<uint32_t, Change> before_window_;
  std::vector<Change> function_;
  std::map<uint32_t, int32_t> levels_in_function_;
  std::deque<std::vector<Change>> unplaced_;
};

}  // namespace aivsim
