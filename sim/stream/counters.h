// The counters of the timing model. A module declares each once, and the reports and their reference follow.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>

namespace aivsim {

struct CounterInfo {
  const char* name;
  const char* unit;
  const char* meaning;
};

class Counters {
 public:
  struct Entry {
    CounterInfo info;
    uint64_t value = 0;
  };

  /// The texts must outlive this object. The count stays where it is.
  uint64_t& declare(const CounterInfo& info) { return entries.emplace_back(Entry{info}).value; }

  void clear() {
    for (Entry& entry : entries) entry.value = 0;
  }
  void add_to(std::map<std::string, uint64_t>& sums) const {
    for (const Entry& entry : entries) sums[entry.info.name] += entry.value;
  }

  std::deque<Entry> entries;
};

}  // namespace aivsim
