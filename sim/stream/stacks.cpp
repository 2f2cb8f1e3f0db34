#include "sim/stream/stacks.h"

namespace aivsim {
namespace {

bool is_unnamed(const CallFrame& frame) {
  return frame.function.empty() || frame.function == "operator()" || frame.function.ends_with("::lambda");
}

bool is_private(const CallFrame& frame) {
  for (const char* scope :
       {"aivsim::", "std::", "AscendC::detail::", "AscendC::Reg::detail::", "AscendC::memvec::"}) {
    if (frame.function.starts_with(scope)) return true;
  }
  return false;
}

/// Code without debug information has the name of its image in brackets.
bool has_source(const CallFrame& frame) { return !frame.file.starts_with('['); }

}  // namespace

std::string_view called_function(const SourceLoc& loc) {
  const size_t shown = loc.stack == nullptr ? 0 : shown_frame(loc.stack->frames);
  if (shown == 0) return {};
  const CallFrame& called = loc.stack->frames[shown - 1];
  if (is_unnamed(called) || is_private(called)) return {};
  constexpr std::string_view kScope = "AscendC::";
  return called.function.substr(called.function.starts_with(kScope) ? kScope.size() : 0);
}

std::vector<CallFrame> public_frames(const SourceLoc& loc) {
  if (loc.stack == nullptr) return {};
  const std::vector<CallFrame>& all = loc.stack->frames;
  const size_t shown = shown_frame(all);
  std::vector<CallFrame> kept;  // Outermost first.
  bool is_in_helper = false;
  for (size_t at = all.size(); at-- > 0;) {
    CallFrame frame = all[at];
    frame.column = 0;
    is_in_helper = frame.in_library && at != shown && (is_in_helper || is_private(frame));
    if (frame.in_library && at != shown) {
      const bool is_called = at + 1 == shown;
      if (is_in_helper || is_unnamed(frame) || !(is_called || has_source(frame))) continue;
      if (!is_called && !kept.empty() && kept.back().function == frame.function) continue;
    }
    kept.push_back(frame);
  }
  return {kept.rbegin(), kept.rend()};
}

}  // namespace aivsim
