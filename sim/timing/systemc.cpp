#include "sim/timing/systemc.h"

namespace aivsim {

sc_core::sc_time clock_period(const Config& config) { return {1e6 / config.chip.clock_mhz, sc_core::SC_PS}; }

CoreClock::CoreClock(const sc_core::sc_time& period) : period_(period.value()) {
  if (period_ == 0) throw InputError({}, "the clock's period is 0 at SystemC's time resolution");
}

}  // namespace aivsim
