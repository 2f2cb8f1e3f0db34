// What the cores of one launch share while they compute its values.
#pragma once

#include <memory>
#include <string>

#include "isa/lower/code.h"
#include "sim/exec/ub_pool.h"
#include "sim/stream/breakpoint.h"
#include "sim/stream/buffers.h"

namespace aivsim {

/// As for counts_of().
inline uint64_t ub_limit(const Code& code, uint64_t usable_ub_bytes) {
  return std::min(usable_ub_bytes, code.ub_arrays_begin);
}

struct LaunchState {
  const Code& code;
  const Buffers& memory;
  uint64_t blocks = 1;
  size_t ub_bytes = 0;
  size_t usable_ub_bytes = 0;  ///< The rest belongs to the compiler.
  bool check = true;
  uint64_t step_limit = 0;
  bool digests = false;
  /// As in Piece. Each needs `digests`.
  bool masks = false;
  bool gm_data = false;
  std::string watched_file{};
  uint32_t watched_line = 0;
  uint64_t watched_block = 0;
  Breakpoint* breakpoint = nullptr;
  bool use_shortcuts = true;
  /// The kernel is C++, whose instructions run on its own variables and not on allocated registers.
  bool compiled = false;
  /// The reserved top of UB is an error only where spilled registers are.
  bool lends_reserved_ub = false;
  /// Nobody needs each call's events in its piece.
  bool shares_bodies = false;
  std::shared_ptr<UbPool> ubs{};

  bool inspects() const { return digests || watched_line != 0 || breakpoint != nullptr; }
  bool uses_scripts() const { return use_shortcuts && shares_bodies && !inspects(); }
  /// A piece that is never pulled must not pass the breakpoint, and GM's data is that of a piece's turn.
  bool may_run_ahead() const { return breakpoint == nullptr && !gm_data; }
};

}  // namespace aivsim
