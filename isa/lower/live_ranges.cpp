#include "isa/lower/live_ranges.h"

#include <algorithm>
#include <cmath>

namespace aivsim {
namespace {

constexpr size_t kNoLoop = SIZE_MAX;
constexpr double kAssumedTrips = 8;

struct Loop {
  size_t first = 0;
  size_t last = 0;
  size_t parent = kNoLoop;
  int depth = 1;
};

/// A loop runs from a label to the jump back to it.
struct Loops {
  explicit Loops(const std::vector<Line>& lines) : innermost(lines.size(), kNoLoop) {
    std::unordered_map<uint32_t, size_t> last_jump;
    for (size_t i = 0; i < lines.size(); ++i) {
      if (lines[i].inst.step == Step::kLoopNext || lines[i].inst.step == Step::kJump)
        last_jump[lines[i].inst.target] = i;
    }
    size_t open = kNoLoop;
    for (size_t i = 0; i < lines.size(); ++i) {
      const auto jump = lines[i].is_label ? last_jump.find(lines[i].inst.target) : last_jump.end();
      if (jump != last_jump.end() && jump->second > i) {
        all.push_back({i, jump->second, open, open == kNoLoop ? 1 : all[open].depth + 1});
        open = all.size() - 1;
      }
      innermost[i] = open;
      if (open != kNoLoop && all[open].last == i) open = all[open].parent;
    }
  }

  int depth(size_t line) const { return innermost[line] == kNoLoop ? 0 : all[innermost[line]].depth; }

  /// A value from before a loop must last through all of it.
  size_t live_until(size_t written, size_t line) const {
    size_t until = read_position(line);
    for (size_t loop = innermost[line]; loop != kNoLoop && write_position(all[loop].first) > written;
         loop = all[loop].parent) {
      until = write_position(all[loop].last);
    }
    return until;
  }

  std::vector<Loop> all;
  std::vector<size_t> innermost;
};

bool overlap(const Segments& few, const Segments& many) {
  return std::any_of(few.begin(), few.end(), [&](const auto& segment) {
    const auto after = many.upper_bound(segment.second);
    return after != many.begin() && std::prev(after)->second >= segment.first;
  });
}

}  // namespace

LiveRanges::LiveRanges(const std::vector<Line>& lines) {
  const Loops loops(lines);
  std::vector<size_t> copies;
  for (size_t i = 0; i < lines.size(); ++i) {
    const auto note = [&](const std::vector<RegId>& values, bool write, bool real) {
      for (const RegId value : values) {
        if (!is_allocated(value)) continue;
        if (first_range_.emplace(value.index, ranges.size()).second) {
          merged_into_.push_back(ranges.size());
          ranges.emplace_back().file = value.file;
        }
        LiveRange& range = ranges[first_range_[value.index]];
        const size_t position = write ? write_position(i) : read_position(i);
        if (write || range.segments.empty()) range.segments[position] = position;
        auto& [written, until] = *range.segments.rbegin();
        if (!write) until = std::max(until, loops.live_until(written, i));
        if (!real) continue;
        range.accesses.push_back(position);
        range.frequency += std::pow(kAssumedTrips, std::min(loops.depth(i), 16));
      }
    };
    note(lines[i].leaving, false, false);
    note(lines[i].inst.in, false, true);
    note(lines[i].inst.out, true, true);
    note(lines[i].entering, true, false);
    if (lines[i].is_copy && is_allocated(lines[i].inst.in[0])) copies.push_back(i);
  }
  std::stable_sort(copies.begin(), copies.end(),
                   [&](size_t a, size_t b) { return loops.depth(a) > loops.depth(b); });
  for (const size_t copy : copies)
    coalesce(range_of(lines[copy].inst.in[0]), range_of(lines[copy].inst.out[0]));
}

size_t LiveRanges::range_of(RegId value) {
  size_t range = first_range_.at(value.index);
  while (merged_into_[range] != range) range = merged_into_[range];
  return range;
}

void LiveRanges::coalesce(size_t a, size_t b) {
  if (ranges[a].segments.size() < ranges[b].segments.size()) std::swap(a, b);
  if (a == b || overlap(ranges[b].segments, ranges[a].segments)) return;
  ranges[a].segments.merge(ranges[b].segments);
  ranges[a].accesses.insert(ranges[a].accesses.end(), ranges[b].accesses.begin(), ranges[b].accesses.end());
  ranges[a].frequency += ranges[b].frequency;
  merged_into_[b] = a;
}

}  // namespace aivsim
