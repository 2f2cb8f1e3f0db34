// Charges each cycle of a SIMT function to one instruction and one cause.
#pragma once

#include "isa/ops/inst.h"
#include "sim/stream/result.h"
#include "sim/timing/fifo.h"

namespace aivsim {

struct Blame {
  const Inst* inst = nullptr;
  Cause cause = Cause::kLaunch;
};

class CycleAccount {
 public:
  void begin(std::vector<InstCost>& costs, double start) {
    costs_ = &costs;
    charged_until_ = start;
    causes_ = {};
    busy_.clear();
  }

  /// The load and store unit works for `blame`. These come in order.
  void add_busy(double from, double to, Blame blame) {
    if (to > from) busy_.push_back({from, to, blame});
  }
  void charge(double until, Blame blame) {
    if (until <= charged_until_) return;
    const uint64_t cycles = static_cast<uint64_t>(until) - static_cast<uint64_t>(charged_until_);
    (*costs_)[blame.inst->id].causes[static_cast<size_t>(blame.cause)] += cycles;
    causes_[static_cast<size_t>(blame.cause)] += cycles;
    charged_until_ = until;
  }
  /// Nothing issues until then. That is down to the load and store unit while it works, and else to `blame`.
  void charge_stall(double until, Blame blame) {
    for (; !busy_.empty() && busy_.front().from < until; busy_.pop_front()) {
      const Busy& busy = busy_.front();
      charge(busy.from, blame);
      charge(std::min(busy.to, until), busy.blame);
      if (busy.to > until) return;
    }
    charge(until, blame);
  }

  const CauseCycles& causes() const { return causes_; }

 private:
  struct Busy {
    double from;
    double to;
    Blame blame;
  };

  std::vector<InstCost>* costs_ = nullptr;
  double charged_until_ = 0;
  CauseCycles causes_{};
  Fifo<Busy> busy_;
};

}  // namespace aivsim
