// Staged writes whose turn has come, but whose bytes the thread that staged them has yet to copy to GM. They
// are in its cache, and the launch's own thread has enough to do.
//
// No two of them overlap, so they may land in any order.
#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "sim/stream/staged_writes.h"

namespace aivsim {

class WriteQueue {
 public:
  // For the launch's thread.
  /// Leaves `writes` empty.
  void add(StagedWrites& writes, std::thread::id maker);
  /// Returns when those that overlap the bytes have landed.
  void complete(std::span<const uint8_t> bytes);
  void complete_all();

  /// For a worker: makes those that it has staged.
  void make_own();

 private:
  struct Entry {
    StagedWrites writes;
    std::thread::id maker;
    bool is_taken = false;
  };
  using Lock = std::unique_lock<std::mutex>;

  template <class Choice>
  void make_chosen(const Choice& is_chosen, bool waits);

  std::mutex mutex_;
  std::condition_variable landed_;
  std::list<Entry> entries_;
  /// Their room is used again.
  std::list<Entry> spare_;
  /// That of `entries_`, for a look without the lock.
  std::atomic<size_t> size_ = 0;
};

}  // namespace aivsim
