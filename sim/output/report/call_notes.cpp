#include "sim/output/report/call_notes.h"

#include <algorithm>

#include "isa/base/strings.h"
#include "sim/output/report/profile.h"
#include "sim/stream/stacks.h"

namespace aivsim {
namespace {

constexpr size_t kLongestChain = 4;

void add_chain(std::vector<CallNote>& notes, const char* relation, const std::vector<CallFrame>& chain) {
  for (size_t i = 0; i < chain.size(); ++i) {
    const bool is_last = i + 1 == chain.size();
    if (i + 1 >= kLongestChain && !is_last) continue;
    const CallFrame& frame = chain[i];
    const std::string name = frame.function.empty()           ? "here"
                             : frame.function == "operator()" ? "a lambda"
                                                              : printable(frame.function);
    const size_t skipped = is_last && chain.size() > kLongestChain ? chain.size() - kLongestChain : 0;
    notes.push_back({{frame.file, frame.line},
                     fmt::format("{} {}{}", relation, name,
                                 skipped == 0 ? "" : fmt::format(", by way of {} more", skipped))});
  }
}

/// The user's frames around the shown one, innermost first.
std::vector<CallFrame> callers_of(const SourceLoc& loc) {
  std::vector<CallFrame> frames = public_frames(loc);
  std::erase_if(frames, [](const CallFrame& frame) { return frame.in_library; });
  // A lambda is often called on the line that it is written on.
  const auto same_line = [](const CallFrame& a, const CallFrame& b) {
    return a.line == b.line && a.file == b.file;
  };
  frames.erase(std::unique(frames.begin(), frames.end(), same_line), frames.end());
  if (!frames.empty()) frames.erase(frames.begin());
  return frames;
}

}  // namespace

std::vector<CallNote> call_notes(const SourceLoc& loc, const SourceLoc& told) {
  std::vector<CallNote> notes;
  if (loc.stack == nullptr) return notes;
  const std::vector<CallFrame> frames = public_frames(loc);
  std::vector<CallFrame> library(frames.rend() - shown_frame(frames), frames.rend());
  std::erase_if(library, [](const CallFrame& frame) { return frame.file.starts_with('['); });
  add_chain(notes, "in", library);

  std::vector<CallFrame> callers = callers_of(loc);
  const std::vector<CallFrame> known = callers_of(told);
  callers.erase(std::mismatch(callers.rbegin(), callers.rend(), known.rbegin(), known.rend()).first.base(),
                callers.end());
  add_chain(notes, "called from", callers);
  return notes;
}

std::vector<std::string> short_call_notes(const SourceLoc& loc) {
  std::vector<std::string> texts;
  for (const CallNote& note : call_notes(loc))
    texts.push_back(fmt::format("{} ({})", note.text, short_place(note.place)));
  return texts;
}

}  // namespace aivsim
