// The events of a call: the lowered code of its function, along the path that the call took.
#pragma once

#include "runtime/native/function/path.h"
#include "sim/stream/piece.h"

namespace aivsim::native {

/// They are those of one tape, without the function's beginning and end.
struct CallEvents {
  /// `piece` has the tape's spans from `first_span` on.
  void append_to(Piece& piece, size_t first_span, const Tape& tape) const;
  size_t bytes() const;

  std::vector<Event> events;
  /// Those of spills and reloads, each with the number of the tape's own that come before it.
  std::vector<std::pair<size_t, Span>> stack_spans;
  /// Spans count from the call's first, and bytes are those of the register.
  std::vector<Tail> tails;
  /// For each event, the token that has its digest. Empty unless the tape has digests.
  std::vector<uint32_t> tokens;
};

/// `function` runs from its Step::kBeginFunction to its end, and was made from the graph as it is now.
CallEvents events_along(Path path, const Tape& tape, const Nodes& nodes, std::span<const Inst> function);

}  // namespace aivsim::native
