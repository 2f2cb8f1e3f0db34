// SystemC as the timing model uses it: one unit of time is one core cycle.
#pragma once

#include <map>
#include <string>

#include <systemc>

#include "sim/stream/cycle.h"

namespace aivsim {

inline Cycle now() { return static_cast<Cycle>(sc_core::sc_time_stamp().value()); }
inline sc_core::sc_time duration(Cycle cycles) {
  return sc_core::sc_time::from_value(static_cast<uint64_t>(cycles));
}

using Counters = std::map<std::string, uint64_t>;

/// A SystemC kernel of its own for one launch. Only one exists at a time; another thread waits its turn.
class Simulation {
 public:
  Simulation();
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  /// Until no module has anything left to do.
  static void run();

 private:
  sc_core::sc_simcontext* outer_ = nullptr;
};

}  // namespace aivsim
