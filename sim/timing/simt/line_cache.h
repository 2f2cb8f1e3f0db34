// Which lines of GM the threads' data cache holds. The least recently used line of a set makes room.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace aivsim {

class LineCache {
 public:
  struct Entry {
    uint64_t line = 0;
    /// When its data is there.
    double filled_at = 0;
    uint64_t used_at = 0;
  };

  /// Empties it. It has at least one set.
  void reset(uint64_t lines, uint32_t ways) {
    ways_ = ways;
    sets_ = std::max<uint64_t>(lines / ways, 1);
    entries_.resize(std::max(entries_.size(), sets_ * ways_));
    emptied_at_ = uses_;
  }

  /// Gives the line's entry, and whether it was there before.
  std::pair<Entry&, bool> use(uint64_t line) {
    // Buffers begin on large boundaries, so the high bits choose the set too.
    Entry* const set = &entries_[(line + (line >> 13U) * 0x9e37'79b1) % sets_ * ways_];
    Entry* oldest = set;
    for (Entry* entry = set; entry != set + ways_; ++entry) {
      if (entry->line == line && entry->used_at > emptied_at_) {
        entry->used_at = ++uses_;
        return {*entry, true};
      }
      if (entry->used_at < oldest->used_at) oldest = entry;
    }
    return {*oldest = {line, 0, ++uses_}, false};
  }

 private:
  std::vector<Entry> entries_;
  uint64_t sets_ = 1;
  uint64_t ways_ = 1;
  uint64_t uses_ = 0;
  uint64_t emptied_at_ = 0;
};

}  // namespace aivsim
