// Moves computations from the shared queue to the ports. Each port takes one in a cycle.
#pragma once

#include "sim/timing/vector/execute_stage.h"

namespace aivsim {

class SelectStage {
 public:
  SelectStage(SharedState& state, ExecuteStage& execute) : state_(state), execute_(execute) {}

  void begin();
  void run();

 private:
  size_t move_to_port(Uop& uop, uint32_t usable);

  SharedState& state_;
  ExecuteStage& execute_;
  /// For each port, its units as they will be when its queue is empty.
  std::vector<UnitTimes> planned_;
  size_t next_port_ = 0;
};

}  // namespace aivsim
