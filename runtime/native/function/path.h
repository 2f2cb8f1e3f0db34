// Follows a tape through the flow graph of its function, which gains what is new on it.
//
// This is where loops are unrolled. Each trip of such a loop gets vertices of its own, with the registers
// that it really used, so an array of registers is as if it were written out by hand.
#pragma once

#include <set>

#include "runtime/native/function/flow_graph.h"
#include "runtime/native/function/tape.h"
#include "runtime/native/nodes.h"

namespace aivsim::native {

struct PathStep {
  /// A loop is a kVertex, then kPass before each pass, and then kExit.
  enum Kind : uint8_t { kVertex, kPass, kExit };

  const Vertex* vertex = nullptr;
  /// Its token on the tape; for scalar code, its instructions.
  uint32_t detail = 0;
  Kind kind = kVertex;

  uint32_t position() const { return kind == kVertex ? vertex->position : vertex->end; }
};

using Path = std::vector<PathStep>;

/// What has been learnt of a function's loops. It outlasts the graph, which starts again when this changes.
struct Unrolling {
  /// Their trips use different registers, which no loop on the device can.
  std::set<const Node*> forced;
  /// Their number of trips is no constant. True stands for the trips that a partial unrolling leaves over.
  std::set<std::pair<const Node*, bool>> refused;
};

Path follow(const Tape& tape, const Nodes& nodes, FlowGraph& graph, Unrolling& unrolling);

}  // namespace aivsim::native
