// The instructions in flight in the vector pipeline, and the values that link them.
#pragma once

#include <deque>

#include "sim/timing/vector/banks.h"
#include "sim/timing/vector/barriers.h"
#include "sim/timing/vector/decoded.h"
#include "sim/timing/vector/rename_pool.h"

namespace aivsim {

struct Uop;
struct Renamed;

struct Operand {
  Renamed* value = nullptr;
  Uop* reader = nullptr;
  /// The next that waits for the same value to issue.
  Operand* next_waiter = nullptr;
};

/// A physical register's contents, or the state of an unaligned stream, which has no pool.
struct Renamed {
  /// The earliest issue of `consumer`, once its producer has issued.
  Cycle reaches(const Decoded& consumer) const {
    return issued + (pool == nullptr ? 1 : producer->forwarding[consumer.reader]);
  }

  const Decoded* producer = nullptr;
  RenamePool* pool = nullptr;
  Cycle issued = kNever;
  Cycle free_from = 0;
  uint32_t holds = 0;  ///< By its producer and readers until they issue, and by its name until overwritten.
  Operand* first_waiter = nullptr;
};

struct Uop {
  void await(const Renamed& value) {
    const Cycle reached = value.reaches(*decoded);
    if (reached <= ready) return;
    ready = reached;
    awaited = value.producer;
  }

  const Decoded* decoded = nullptr;
  Cycle ready = 0;
  /// In a port: its place in the order of arrival, and the next for the same unit.
  uint64_t arrival = 0;
  Uop* behind = nullptr;
  uint64_t age = 0;
  Cycle earliest = 0;  ///< Its issue if it had no operands.
  /// The producer of its latest operand.
  const Decoded* awaited = nullptr;
  uint8_t unknown = 0;  ///< Operands whose producers have not issued.
  uint8_t source_count = 0;
  uint8_t result_count = 0;
  std::array<Renamed*, 3> results{};
  std::array<Operand, 5> sources{};
  uint64_t event = 0;  ///< Its place among the events whose times are wanted.
  Barriers::Epoch epoch = 0;
  Footprint footprint;
};

/// Hands out objects that stay where they are. One that was given back keeps its old contents.
template <class T>
class Recycler {
 public:
  T* take() {
    if (free_count_ != 0) return free_[--free_count_];
    free_.push_back(nullptr);
    return &all_.emplace_back();
  }
  void give_back(T* item) { free_[free_count_++] = item; }
  void give_all_back() {
    free_count_ = 0;
    for (T& item : all_) give_back(&item);
  }

 private:
  std::deque<T> all_;
  std::vector<T*> free_;
  size_t free_count_ = 0;
};

}  // namespace aivsim
