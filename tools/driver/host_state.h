// Tells the instructions that may use what the host keeps for all blocks: a variable, or the C library.
//
// Blocks may run at once on several threads, so each must wait for its turn before one of these. What a
// pointer leads to is the runtime's to tell.
#pragma once

#include <set>

#include "tools/driver/instruction.h"

namespace aivsim::driver {

/// The assembly must outlive it.
class HostState {
 public:
  explicit HostState(const Assembly& assembly);

  bool is_used_by(const Instruction& instruction) const;

 private:
  const Assembly& assembly_;
  /// The lines of the labels in sections that can be written.
  std::set<size_t> variables_;
};

}  // namespace aivsim::driver
