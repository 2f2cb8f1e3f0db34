#include "sim/timing/memory/l2_cache.h"

#include <algorithm>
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
      hits =
          touch(std::span(page->second.numbers).subspan(line % kPageLines, count), write, allocate, traffic);
      if (allocate) page->second.newest = allocations_;
    }
    traffic.hits += hits;
    if (!write) traffic.memory_reads += count - hits;
    if (write && !allocate) traffic.memory_writes += count - hits;
  }
}

uint64_t L2Cache::touch(std::span<uint64_t> lines, bool write, bool allocate, Traffic& traffic) {
  if (dirty_.size() < capacity_) dirty_.resize(std::min(capacity_, allocations_ + lines.size()));
  // In locals, since a store of a byte might change any member.
  uint8_t* const dirty = dirty_.data();
  const uint64_t capacity = capacity_;
  uint64_t allocations = allocations_;
  uint64_t oldest = allocations % capacity;
  uint64_t hits = 0;
  uint64_t written_back = 0;
  for (uint64_t& number : lines) {
    if (number != 0 && allocations - number < capacity) {
      ++hits;
      if (write) dirty[(number - 1) % capacity] = 1;
    } else if (allocate) {
      written_back += std::exchange(dirty[oldest], write ? 1 : 0);
      oldest = oldest + 1 == capacity ? 0 : oldest + 1;
      number = ++allocations;
    }
  }
  allocations_ = allocations;
  traffic.memory_writes += written_back;
  return hits;
}

}  // namespace aivsim
