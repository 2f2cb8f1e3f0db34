#include "sim/timing/memory/l2_cache.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace aivsim {

void L2Cache::access(uint64_t first, uint64_t last, bool write, bool allocate, Traffic& traffic) {
  if (pages_.size() > 2 * pages_kept_) {
    std::erase_if(pages_, [&](const auto& page) { return allocations_ - page.second.newest >= capacity_; });
    pages_kept_ = pages_.size();
  }
  allocate = allocate && capacity_ != 0;
  for (uint64_t line = first, count = 0; line <= last; line += count) {
    count = std::min(last + 1 - line, kPageLines - line % kPageLines);
    const auto page = allocate ? pages_.try_emplace(line / kPageLines).first : pages_.find(line / kPageLines);
    uint64_t hits = 0;
    if (page != pages_.end()) {
      const auto in_page = static_cast<uint32_t>(line % kPageLines);
      hits = touch(page->second, in_page, in_page + count, write, allocate, traffic);
      if (allocate) page->second.newest = allocations_;
    }
    traffic.hits += hits;
    if (!write) traffic.memory_reads += count - hits;
    if (write && !allocate) traffic.memory_writes += count - hits;
  }
}

uint64_t L2Cache::touch(Page& page, uint32_t first, uint32_t end, bool write, bool allocate,
                        Traffic& traffic) {
  std::vector<Run>& runs = page.runs;
  uint64_t hits = 0;
  for (uint32_t line = first, stop = 0; line < end; line = stop) {
    auto run =
        std::partition_point(runs.begin(), runs.end(), [&](const Run& each) { return each.end <= line; });
    const bool is_known = run != runs.end() && run->first <= line;
    stop = run == runs.end() ? end : std::min(end, is_known ? run->end : run->first);
    if (is_known) {
      const uint64_t number = run->number + (line - run->first);
      const uint64_t age = allocations_ - number;
      if (age < capacity_) {
        hits += stop - line;
        if (write) set_dirty(number, stop - line, true);
        continue;
      }
      // The run's later lines are younger, but each allocation evicts one more.
      if (!allocate) stop = line + std::min<uint64_t>(stop - line, age - capacity_ + 1);
    }
    if (!allocate) continue;
    const Run added{line, stop, allocations_ + 1};
    traffic.memory_writes += set_dirty(added.number, stop - line, write);
    allocations_ += stop - line;
    if (!is_known) {
      runs.insert(run, added);
      continue;
    }
    const Run old = std::exchange(*run, added);
    if (old.first < line) run = runs.insert(run, {old.first, line, old.number}) + 1;
    if (stop < old.end) runs.insert(run + 1, {stop, old.end, old.number + (stop - old.first)});
  }
  return hits;
}

uint64_t L2Cache::set_dirty(uint64_t number, uint64_t count, bool dirty) {
  uint64_t were_dirty = 0;
  for (uint64_t at = (number - 1) % capacity_; count != 0; at %= capacity_) {
    const uint64_t part = std::min({count, 64 - at % 64, capacity_ - at});
    const uint64_t bits = ~uint64_t{0} >> (64 - part) << (at % 64);
    if (at / 64 == dirty_.size()) dirty_.push_back(0);
    uint64_t& word = dirty_[at / 64];
    were_dirty += std::popcount(word & bits);
    word = dirty ? word | bits : word & ~bits;
    at += part;
    count -= part;
  }
  return were_dirty;
}

}  // namespace aivsim
