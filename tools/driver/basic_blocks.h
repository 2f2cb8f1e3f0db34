// The basic blocks of a function's assembly, and the jumps between them.
#pragma once

#include "tools/driver/hooks.h"

namespace aivsim::driver {

struct BasicBlock {
  /// Of the steps.
  size_t begin = 0;
  size_t end = 0;
  std::vector<size_t> successors{};
  /// Those of them that led to it. A jump backwards may only rejoin a branch.
  std::vector<size_t> loop_headers{};
  /// Its place in an order in which only those come before it.
  size_t order = 0;
};

std::vector<BasicBlock> basic_blocks_of(const std::vector<Step>& steps);

}  // namespace aivsim::driver
