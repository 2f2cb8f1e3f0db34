// A module's state in a form that is equal whenever the future will be, however late it is by now.
#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

#include "sim/stream/cycle.h"

namespace aivsim {

/// Leaving out anything that has an effect makes cycles wrong. Adding what has none only makes equal states
/// rarer.
class StateWords {
 public:
  explicit StateWords(Cycle present) : now(present) {}

  /// Numbers, and pointers to what stays where it is for the whole launch.
  template <class... Values>
  void add(const Values&... values) {
    (words.push_back(word_of(values)), ...);
  }
  /// All times up to `floor` must have the same effect.
  void add_time(Cycle at, Cycle floor) { add(at == kNever ? kNever : std::max(at, floor) - now); }
  void add_time(Cycle at) { add_time(at, now); }

  const Cycle now;
  std::vector<uint64_t> words;

 private:
  template <class T>
  static uint64_t word_of(const T& value) {
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<uintptr_t>(value);
    } else {
      return static_cast<uint64_t>(value);
    }
  }
};

}  // namespace aivsim
