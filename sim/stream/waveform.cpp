#include "sim/stream/waveform.h"

#include <algorithm>
#include <utility>

namespace aivsim {

Sample Sample::wide(std::span<const uint64_t> words, uint32_t bits) {
  std::string digits;
  for (uint32_t bit = bits; bit-- > 0;) {
    const bool is_set = (words[bit / 64] >> (bit % 64) & 1U) != 0;
    if (is_set || !digits.empty() || bit == 0) digits += is_set ? '1' : '0';
  }
  return {digits, bits};
}

uint32_t TextTable::number_of(std::string_view text) {
  if (const auto known = numbers_.find(text); known != numbers_.end()) return known->second;
  return numbers_.emplace(texts_.emplace_back(text), numbers_.size()).first->second;
}

uint32_t Probe::signal_of(std::string_view name, Waveform::Signal signal) {
  const uint32_t number = waveform_.names.number_of(name);
  if (number == waveform_.signals.size()) waveform_.signals.push_back(signal);
  return number;
}

Change Probe::change_of(std::string_view name, Cycle at, const Sample& sample, Cycle until) {
  return {at, until, signal_of(name, {sample.bits}),
          static_cast<int32_t>(waveform_.values.number_of(sample.text))};
}

void Probe::add(const Change& change) {
  if (change.at > waveform_.to) return;
  if (change.at >= waveform_.from) {
    if (waveform_.changes++ < Waveform::kMostChanges) changes_.push_back(change);
    return;
  }
  const auto [entry, is_first] = before_window_.try_emplace(change.signal, change);
  if (is_first) return;
  if (waveform_.signals[change.signal].is_count) {
    entry->second.value += change.value;
  } else if (change.at >= entry->second.at) {
    entry->second = change;
  }
}

void Probe::set(std::string_view name, Cycle at, const Sample& sample, Cycle until) {
  if (waveform_.changes <= Waveform::kMostChanges) add(change_of(name, at, sample, until));
}

void Probe::count(std::string_view name, Cycle at, int32_t added) {
  add({at, kNever, signal_of(name, {Waveform::kCountBits, true}), added});
}

void Probe::set_in_function(std::string_view name, Cycle at, const Sample& sample, Cycle until) {
  if (at > waveform_.to || waveform_.changes > Waveform::kMostChanges ||
      function_.size() > Waveform::kMostChanges)
    return;
  const Change change = change_of(name, at, sample, until);
  int32_t& level = levels_in_function_.try_emplace(change.signal, -1).first->second;
  if (until == kNever && level == change.value) return;
  level = until == kNever ? change.value : -1;
  function_.push_back(change);
}

void Probe::end_function() {
  unplaced_.push_back(std::exchange(function_, {}));
  levels_in_function_.clear();
}

void Probe::place_function(Cycle start) {
  for (const Change& change : unplaced_.front())
    add({start + change.at, std::min(start + change.until, kNever), change.signal, change.value});
  unplaced_.pop_front();
}

std::vector<Change> Probe::take_changes() {
  std::vector<Change> all;
  for (auto [signal, change] : before_window_) {
    change.at = waveform_.from;
    if (change.until > change.at) all.push_back(change);
  }
  all.insert(all.end(), changes_.begin(), changes_.end());
  changes_ = {};
  std::stable_sort(all.begin(), all.end(), [](const Change& a, const Change& b) { return a.at < b.at; });
  return all;
}

}  // namespace aivsim
