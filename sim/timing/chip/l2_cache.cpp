#include "sim/timing/chip/l2_cache.h"

namespace aivsim {

void L2Cache::access(uint64_t first, uint64_t last, bool write, bool allocate, Traffic& traffic) {
  std::vector<uint64_t>* page = nullptr;
  for (uint64_t line = first; line <= last; ++line) {
    if (page == nullptr || line % kPageLines == 0)
      page = &pages_.try_emplace(line / kPageLines, kPageLines).first->second;
    uint64_t& number = (*page)[line % kPageLines];
    if (number != 0 && allocations_ - number < capacity_) {
      ++traffic.hits;
      if (write) dirty_[(number - 1) % capacity_] = true;
      continue;
    }
    if (!write) ++traffic.memory_reads;
    if (!allocate || capacity_ == 0) {
      if (write) ++traffic.memory_writes;
      continue;
    }
    if (dirty_.size() < capacity_) dirty_.push_back(false);
    const uint64_t slot = allocations_ % capacity_;
    if (dirty_[slot]) ++traffic.memory_writes;
    dirty_[slot] = write;
    number = ++allocations_;
  }
}

}  // namespace aivsim
