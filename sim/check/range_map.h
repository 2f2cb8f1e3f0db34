// A value for every address, stored as the places where it changes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace aivsim {

/// Addresses start out with `Tag{}`. Neighbouring ranges never hold equal tags, so the ranges depend only on
/// the contents, and not on the order of the updates.
template <class Tag>
class RangeMap {
 public:
  bool empty() const { return starts_.empty(); }
  void clear() { starts_.clear(); }

  /// Calls `change(tag&)` for each part of [begin, end), which must not be empty.
  template <class Change>
  void update(uint64_t begin, uint64_t end, const Change& change) {
    auto at = starts_.lower_bound(begin);
    Tag before = at == starts_.begin() ? Tag{} : std::prev(at)->second;
    Tag old = before;
    // The pass that reaches `end` only restores the tag that was there.
    for (uint64_t address = begin;;) {
      const bool listed = at != starts_.end() && at->first == address;
      if (listed) old = at->second;
      Tag tag = old;
      if (address != end) change(tag);
      if (listed && tag == before) {
        at = starts_.erase(at);
      } else if (listed) {
        (at++)->second = tag;
      } else if (tag != before) {
        starts_.emplace_hint(at, address, tag);
      }
      if (address == end) return;
      before = tag;
      address = at == starts_.end() ? end : std::min(at->first, end);
    }
  }

  /// Calls `visit(begin, end, tag)` for each part of [begin, end) that has a tag, until it returns true.
  template <class Visitor>
  bool any_of(uint64_t begin, uint64_t end, const Visitor& visit) const {
    auto at = starts_.upper_bound(begin);
    if (at != starts_.begin()) --at;
    while (at != starts_.end() && at->first < end) {
      const auto here = at++;
      if (here->second != Tag{} &&
          visit(std::max(here->first, begin), std::min(at->first, end), here->second))
        return true;
    }
    return false;
  }

 private:
  std::map<uint64_t, Tag> starts_;  ///< The last entry holds `Tag{}`.
};

}  // namespace aivsim
