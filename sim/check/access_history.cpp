#include "sim/check/access_history.h"

#include <algorithm>
#include <tuple>

namespace aivsim {
namespace {

/// A history keeps one run for each so many bytes of its hull, within limits: a loop over tiles of GM then
/// stays in runs, and a loop that goes round in UB soon stops growing.
constexpr uint64_t kBytesPerRun = 256;
constexpr uint64_t kFewestRunsKept = 64;
constexpr uint64_t kMostRunsKept = 1 << 15;
constexpr size_t kMostRunsSearched = 16;
/// How far back a run looks for one that it repeats: enough for a few buffers used in turn.
constexpr size_t kRepeatWindow = 4;

}  // namespace

Rows AccessHistory::Run::tail(uint32_t rows) const {
  if (stride < 0) return Rows::of(last_address, bytes, -stride, rows);
  return Rows::of(last_address - stride * (rows - 1), bytes, stride, rows);
}

void AccessHistory::clear() {
  runs_.clear();
  folded_.clear();
  latest_ = latest_folded_ = 0;
  hull_ = {};
}

void AccessHistory::start_run(const Rows& rows, Time time) {
  for (size_t back = 2; back <= std::min(runs_.size(), kRepeatWindow + 1); ++back) {
    const Run& last = runs_.back();
    const auto earlier = runs_.end() - static_cast<ptrdiff_t>(back);
    if (earlier->last_address != last.last_address || earlier->bytes != last.bytes ||
        earlier->stride != last.stride || earlier->count > last.count)
      continue;
    runs_.erase(earlier);
    break;
  }
  const uint64_t room = std::clamp((hull_.end - hull_.begin) / kBytesPerRun, kFewestRunsKept, kMostRunsKept);
  if (runs_.size() >= room) {
    join_runs();
    if (runs_.size() > room / 2) fold();
  }
  runs_.push_back({rows.row(rows.count - 1).begin, rows.bytes, static_cast<int64_t>(rows.stride),
                   static_cast<uint32_t>(rows.count), time, 0});
}

/// Warps that walk an array of structs leave many short runs with gaps, all of one time. Folded, each element
/// would need a range of its own.
void AccessHistory::join_runs() {
  const auto is_joinable = [&](const Run& run) {
    return run.period == 0 && run.last_time == runs_.back().last_time && run.stride > 0;
  };
  const auto first = std::find_if_not(runs_.rbegin(), runs_.rend(), is_joinable).base();
  if (first == runs_.end()) return;
  const auto place_of = [](const Run& run) { return std::tie(run.bytes, run.stride, run.last_address); };
  std::sort(first, runs_.end(), [&](const Run& a, const Run& b) { return place_of(a) < place_of(b); });
  auto kept = first;
  for (auto run = first + 1; run != runs_.end(); ++run) {
    const bool continues = run->bytes == kept->bytes && run->stride == kept->stride &&
                           run->last_address == kept->last_address + run->stride * run->count &&
                           run->count <= UINT32_MAX - kept->count;
    if (continues) run->count += kept->count;
    *(continues ? kept : ++kept) = *run;
  }
  runs_.erase(kept + 1, runs_.end());
}

void AccessHistory::fold() {
  for (const Run& run : runs_) {
    if (run.period == 0) {
      const Rows rows = run.tail(run.count);
      for (uint64_t i = 0; i < rows.count; ++i) folded_.stamp(rows.row(i), run.last_time);
    } else {
      for (uint32_t age = 0; age < run.count; ++age) {
        const uint64_t address = run.last_address - run.stride * age;
        folded_.stamp({address, address + run.bytes}, run.last_time - run.period * static_cast<Time>(age));
      }
    }
    latest_folded_ = std::max(latest_folded_, run.last_time);
  }
  runs_.clear();
}

ByteRange AccessHistory::search(Time ordered, const Rows& rows) {
  if (runs_.size() > kMostRunsSearched && runs_[runs_.size() - kMostRunsSearched].last_time > ordered) fold();
  for (auto run = runs_.rbegin(); run != runs_.rend() && run->last_time > ordered; ++run) {
    const ByteRange overlap = first_overlap(run->after(ordered), rows);
    if (!overlap.empty()) return overlap;
  }
  ByteRange found;
  for (uint64_t i = 0; latest_folded_ > ordered && i < rows.count && found.empty(); ++i)
    found = folded_.first_after(ordered, rows.row(i));
  return found;
}

void AccessHistory::list(std::vector<Rows>& all, Time ordered) const {
  all.clear();
  const auto append = [&](const Rows& rows) {
    if (all.empty() || !all.back().absorb(rows)) return all.push_back(rows);
    // A band of tiles that has just become whole may join the band before it.
    if (all.size() > 1 && all[all.size() - 2].absorb(all.back())) all.pop_back();
  };
  for (ByteRange rest = latest_folded_ <= ordered ? ByteRange{} : hull_; !rest.empty();) {
    const ByteRange touched = folded_.first_after(ordered, rest);
    if (touched.empty()) break;
    append({touched.begin, touched.end - touched.begin});
    rest.begin = touched.end;
  }
  for (const Run& run : runs_) {
    if (run.last_time > ordered) append(run.after(ordered));
  }
}

}  // namespace aivsim
