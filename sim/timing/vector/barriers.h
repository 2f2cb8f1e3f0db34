// The memory barriers in flight in a vector function, and the accesses that they hold back.
#pragma once

#include <array>
#include <vector>

#include "isa/ops/context.h"
#include "sim/config/config.h"
#include "sim/timing/units/state_words.h"

namespace aivsim {

class Barriers {
 public:
  explicit Barriers(const Config::Vector& config) : config_(config) {}

  /// An access's place among the barriers: how many were dispatched before it.
  using Epoch = uint64_t;

  void reset();
  void dispatch_barrier(Cycle earliest, MemBar kind);
  Epoch dispatch_access(bool store);
  /// UB has taken it.
  void complete_access(Epoch epoch, bool store, Cycle issued, Cycle completion);
  /// Releases the barriers whose older accesses UB has all taken.
  void advance() {
    if (decided_ + 1 < first_ + epochs_.size()) decide();
  }

  /// The first cycle in which an access may issue; kNever while a barrier before it is undecided.
  Cycle allows_from(Epoch epoch, bool store) const {
    return epoch < first_ ? 0 : epochs_[epoch - first_].allowed_from[store ? 1 : 0];
  }
  /// Barriers that have not retired by `now`.
  size_t pending(Cycle now) { return epochs_.size() == 1 ? 0 : retire(now); }

  /// Among those that are in flight.
  uint64_t place_of(Epoch epoch) const { return epoch - first_; }
  void describe(StateWords& state) const;

 private:
  // Arrays are indexed by load (0) and store (1).
  struct Latest {
    std::array<Cycle, 2> issue{};
    std::array<Cycle, 2> completion{};

    void include(const Latest& other);
  };

  /// A stretch of accesses, and the barrier that ends it.
  struct EpochState {
    std::array<Cycle, 2> allowed_from{};
    std::array<uint32_t, 2> unissued{};
    Latest latest;
    MemBar barrier{};
    Cycle earliest = 0;
    Cycle retires = kNever;
  };

  void decide();
  /// Returns how many have not.
  size_t retire(Cycle now);

  const Config::Vector& config_;
  std::vector<EpochState> epochs_{EpochState{}};
  Epoch first_ = 0;
  Epoch decided_ = 0;  ///< The barriers that end earlier stretches have their release times.
  Epoch retired_ = 0;
  Cycle next_issue_ = 0;
  Latest forgotten_;
};

}  // namespace aivsim
