#include "sim/exec/write_queue.h"

#include <algorithm>

namespace aivsim {

void WriteQueue::add(StagedWrites& writes, std::thread::id maker) {
  // Beyond these, the search for overlaps would cost more than is saved.
  constexpr size_t kMostCopies = 16;
  constexpr size_t kMostEntries = 32;
  for (const GmCopy& copy : writes.copies()) complete(copy.hull());
  if (maker == std::this_thread::get_id() || writes.copies().empty() ||
      writes.copies().size() > kMostCopies || size_ >= kMostEntries)
    return writes.commit();
  writes.commit_marks();
  const Lock lock(mutex_);
  if (spare_.empty()) spare_.emplace_back();
  entries_.splice(entries_.end(), spare_, spare_.begin());
  std::swap(entries_.back().writes, writes);
  entries_.back().maker = maker;
  size_ = entries_.size();
}

template <class Choice>
void WriteQueue::make_chosen(const Choice& is_chosen, bool waits) {
  if (size_ == 0) return;
  Lock lock(mutex_);
  for (;;) {
    const auto entry = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& each) {
      return (waits || !each.is_taken) && is_chosen(each);
    });
    if (entry == entries_.end()) return;
    if (entry->is_taken) {
      landed_.wait(lock);
      continue;
    }
    entry->is_taken = true;
    lock.unlock();
    entry->writes.make_copies();
    lock.lock();
    entry->is_taken = false;
    entry->writes.clear();
    spare_.splice(spare_.begin(), entries_, entry);
    size_ = entries_.size();
    landed_.notify_one();
  }
}

void WriteQueue::complete(std::span<const uint8_t> bytes) {
  make_chosen([&](const Entry& entry) { return entry.writes.overlaps(bytes); }, true);
}

void WriteQueue::complete_all() {
  make_chosen([](const Entry& /*entry*/) { return true; }, true);
}

void WriteQueue::make_own() {
  make_chosen([self = std::this_thread::get_id()](const Entry& entry) { return entry.maker == self; }, false);
}

}  // namespace aivsim
