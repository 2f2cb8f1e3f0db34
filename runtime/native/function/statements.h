// A flow graph as nested branches and loops, which is the form that lowering takes.
#pragma once

#include "runtime/native/function/flow_graph.h"

namespace aivsim::native {

struct Statement;
using Statements = std::vector<Statement>;

struct Statement {
  /// Of a branch: the one that a path comes to next if it takes `body`.
  const Vertex* vertex = nullptr;
  bool is_branch = false;
  Statements body{};
  Statements otherwise{};

  bool is_loop() const { return !is_branch && vertex->body != nullptr; }
};

/// Each vertex is in one statement, except for loops with nothing in them. Gives the vertices their
/// positions. Throws KernelFault if branches nest too deep.
Statements statements_of(FlowGraph& graph);

}  // namespace aivsim::native
