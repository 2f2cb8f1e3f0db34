// One call of an operator or of a user's kernel, with its addresses fixed, on its way to the simulator.
#pragma once

#include "runtime/acl/state.h"
#include "sim/run.h"

namespace aivsim::rt {

struct BoundArgument {
  /// The bytes that the kernel may touch through a GM pointer; nothing for a scalar.
  std::optional<Range> range;
  /// A scalar's bits, or a pointer's distance from the start of its range.
  uint64_t value = 0;
};

struct BoundLaunch {
  std::shared_ptr<const Code> code;
  uint64_t blocks = 1;
  std::vector<BoundArgument> arguments{};
  /// In place of `code`, for a kernel that is known only once it has run.
  std::function<LaunchResult(const Settings&, const LaunchOptions&)> run{};
  std::optional<TilingReport> tiling{};
};

struct Call {
  std::string name;
  std::string operands;
  std::vector<BoundLaunch> launches{};
  /// Each runs if no launch faulted.
  std::vector<std::function<void()>> afterwards{};
};

/// Throws InputError unless a kernel can be launched so.
void check_launch(const Code& code, uint64_t blocks, size_t arguments);

void queue_call(State& state, Queue& queue, Call call);

}  // namespace aivsim::rt
