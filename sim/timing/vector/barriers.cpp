#include "sim/timing/vector/barriers.h"

#include <algorithm>

namespace aivsim {
namespace {

bool includes(uint8_t accesses, size_t store) {
  return (accesses & (store != 0 ? MemBar::kVectorStore : MemBar::kVectorLoad)) != 0;
}

const BarrierTiming& timing_of(MemBar barrier, const Config::Vector& config) {
  if (!includes(barrier.after, 1)) return config.load_barrier;
  return includes(barrier.after, 0) ? config.full_barrier : config.store_barrier;
}

}  // namespace

void Barriers::Latest::include(const Latest& other) {
  for (size_t store = 0; store < 2; ++store) {
    issue[store] = std::max(issue[store], other.issue[store]);
    completion[store] = std::max(completion[store], other.completion[store]);
  }
}

void Barriers::reset() {
  epochs_.assign(1, {});
  first_ = decided_ = retired_ = 0;
  next_issue_ = 0;
  forgotten_ = {};
}

void Barriers::describe(StateWords& state) const {
  // No barrier that is still to be decided starts before this.
  const bool has_undecided = decided_ + 1 < first_ + epochs_.size();
  const Cycle start = has_undecided ? std::min(epochs_[decided_ - first_].earliest, state.now) : state.now;
  const auto describe_latest = [&](const Latest& latest) {
    for (const Cycle issue : latest.issue) state.add_time(issue, start - config_.barrier_queue_cycles);
    for (const Cycle completion : latest.completion) state.add_time(completion, start);
  };
  state.add(epochs_.size(), place_of(decided_), place_of(retired_));
  state.add_time(next_issue_, start);
  describe_latest(forgotten_);
  for (const EpochState& epoch : epochs_) {
    for (const Cycle from : epoch.allowed_from) state.add_time(from);
    state.add(epoch.unissued[0], epoch.unissued[1], epoch.barrier.before, epoch.barrier.after);
    describe_latest(epoch.latest);
    state.add_time(epoch.earliest, start);
    state.add_time(epoch.retires);
  }
}

void Barriers::dispatch_barrier(Cycle earliest, MemBar kind) {
  EpochState& closed = epochs_.back();
  closed.barrier = kind;
  closed.earliest = earliest;
  EpochState next;
  for (size_t store = 0; store < 2; ++store)
    next.allowed_from[store] = includes(kind.after, store) ? kNever : closed.allowed_from[store];
  epochs_.push_back(next);
}

Barriers::Epoch Barriers::dispatch_access(bool store) {
  ++epochs_.back().unissued[store ? 1 : 0];
  return first_ + epochs_.size() - 1;
}

void Barriers::complete_access(Epoch epoch, bool store, Cycle issued, Cycle completion) {
  EpochState& own = epochs_[epoch - first_];
  --own.unissued[store ? 1 : 0];
  own.latest.issue[store ? 1 : 0] = issued;
  Cycle& latest = own.latest.completion[store ? 1 : 0];
  latest = std::max(latest, completion);
}

void Barriers::decide() {
  for (; decided_ + 1 < first_ + epochs_.size(); ++decided_) {
    const size_t index = decided_ - first_;
    EpochState& closed = epochs_[index];
    const BarrierTiming& timing = timing_of(closed.barrier, config_);
    Latest latest = forgotten_;
    for (size_t older = 0; older <= index; ++older) {
      for (size_t store = 0; store < 2; ++store) {
        if (epochs_[older].unissued[store] != 0 &&
            includes(closed.barrier.before | closed.barrier.after, store))
          return;
      }
      latest.include(epochs_[older].latest);
    }
    // It queues behind older accesses of the kind that it holds back, and awaits those that it protects.
    Cycle release = std::max(closed.earliest, next_issue_) + timing.release;
    for (size_t store = 0; store < 2; ++store) {
      if (includes(closed.barrier.after, store))
        release = std::max(release, latest.issue[store] + config_.barrier_queue_cycles + timing.release);
      if (includes(closed.barrier.before, store)) release = std::max(release, latest.completion[store]);
    }
    closed.retires = release + config_.barrier_retire_cycles;
    next_issue_ = closed.retires + timing.gap;
    for (size_t store = 0; store < 2; ++store) {
      if (!includes(closed.barrier.after, store)) continue;
      for (size_t later = index + 1;
           later == index + 1 ||
           (later < epochs_.size() && !includes(epochs_[later - 1].barrier.after, store));
           ++later) {
        epochs_[later].allowed_from[store] = release + timing.resume;
      }
    }
  }
}

size_t Barriers::retire(Cycle now) {
  while (retired_ < decided_ && epochs_[retired_ - first_].retires <= now) ++retired_;
  for (; first_ < retired_ && epochs_.front().unissued == std::array<uint32_t, 2>{}; ++first_) {
    forgotten_.include(epochs_.front().latest);
    epochs_.erase(epochs_.begin());
  }
  return first_ + epochs_.size() - 1 - retired_;
}

}  // namespace aivsim
