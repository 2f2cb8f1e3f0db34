// SystemC as the timing model uses it. No module has a clock signal: each works out when it next has
// something to do, and sleeps until then.
#pragma once

#include <systemc>

#include "sim/config/config.h"
#include "sim/stream/cycle.h"

namespace aivsim {

/// Of `chip.clock_mhz`, to SystemC's resolution.
sc_core::sc_time clock_period(const Config& config);

/// Turns SystemC's time into cycles and back.
class CoreClock {
 public:
  /// Throws InputError for a period of 0.
  explicit CoreClock(const sc_core::sc_time& period);

  /// Makes the present cycle 0.
  void restart() { origin_ = sc_core::sc_time_stamp().value(); }

  Cycle now() const { return cycle_of(sc_core::sc_time_stamp()); }
  Cycle cycle_of(const sc_core::sc_time& time) const {
    return static_cast<Cycle>((time.value() - origin_) / period_);
  }
  /// The first cycle that begins at that time or later.
  Cycle cycle_from(const sc_core::sc_time& time) const {
    return static_cast<Cycle>((time.value() - origin_ + period_ - 1) / period_);
  }
  sc_core::sc_time duration(Cycle cycles) const { return sc_core::sc_time::from_value(cycles * period_); }
  /// From the present to the beginning of a later cycle.
  sc_core::sc_time until(Cycle cycle) const {
    return sc_core::sc_time::from_value(origin_ + cycle * period_ - sc_core::sc_time_stamp().value());
  }

 private:
  uint64_t period_;
  uint64_t origin_ = 0;
};

}  // namespace aivsim
