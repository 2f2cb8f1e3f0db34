// Moves computations from the shared queue to their ports. Each port takes one in a cycle, the oldest.
#pragma once

#include "sim/timing/vector/execute_stage.h"

namespace aivsim {

class SelectStage {
 public:
  SelectStage(SharedState& state, ExecuteStage& execute, WritebackStage& writeback)
      : state_(state), execute_(execute), writeback_(writeback) {}

  void run();

 private:
  SharedState& state_;
  ExecuteStage& execute_;
  WritebackStage& writeback_;
  std::vector<Uop*> moved_;
};

}  // namespace aivsim
