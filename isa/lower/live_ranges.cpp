#include "isa/lower/live_ranges.h"

#include <algorithm>
#include <cmath>
#include <utility>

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

/// The two sides of an scf.if, by their lines.
struct Branch {
  size_t test = 0;
  size_t otherwise = 0;
  size_t end = 0;
};

/// Outer ones come first.
std::vector<Branch> branches_of(const std::vector<Line>& lines) {
  std::unordered_map<uint32_t, size_t> labels;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].is_label) labels[lines[i].inst.target] = i;
  }
  std::vector<Branch> branches;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].inst.step != Step::kBranchUnless) continue;
    const size_t otherwise = labels.at(lines[i].inst.target);
    // The same jump leads back in an scf.while.
    const size_t end = labels.at(lines[otherwise - 1].inst.target);
    if (end > otherwise) branches.push_back({i, otherwise, end});
  }
  return branches;
}

/// A value that dies in the second side of a branch needs no register in the first, once that has read it.
void leave_out_first_side(LiveRange& range, const Branch& branch, const Loops& loops) {
  const size_t second = read_position(branch.otherwise);
  const auto after = range.segments.upper_bound(second);
  if (after == range.segments.begin()) return;
  auto& [written, until] = *std::prev(after);
  if (written > read_position(branch.test) || until < second || until >= read_position(branch.end)) return;
  range.segments[second] = std::exchange(until, read_position(branch.test));
  for (const size_t access : range.accesses) {
    if (access > read_position(branch.test) && access < second)
      until = std::max(until, loops.live_until(write_position(branch.test), access / 4));
  }
}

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
  for (const Branch& branch : branches_of(lines)) {
    for (size_t i = branch.otherwise; i < branch.end; ++i) {
      for (const RegId value : lines[i].inst.in) {
        if (is_allocated(value)) leave_out_first_side(ranges[range_of(value)], branch, loops);
      }
    }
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
