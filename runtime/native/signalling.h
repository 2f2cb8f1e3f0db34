// Guesses which accesses to GM are signals between blocks.
//
// A core computes its values ahead of its simulated time. Around a signal it lets the others catch up, so
// that a block polls about as often as it would on the device. A wrong guess changes no value.
#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "isa/ops/context.h"

namespace aivsim::native {

/// Whether `x.inst`, which is about to run, writes no more to GM than a flag would.
inline bool may_signal(const Context& x) {
  constexpr uint64_t kFlagBytes = 64;
  const Form& form = x.form();
  // Of those with a result, only an atomic update has an attribute.
  if (form.info->role == Role::kScalarMemory)
    return form.space == Space::kGm && (x.inst->out.empty() || !form.info->attrs.empty());
  if (form.info->pipe != Pipe::kMte3) return false;
  for (size_t i = 0; i < form.slots.size(); ++i) {
    if (form.info->syntax.operands[form.slots[i]].name == "bytes") return x.s(i) <= kFlagBytes;
  }
  return false;
}

/// Notices a block that reads the same few bytes of GM again and again.
class PollWatch {
 public:
  bool is_poll(std::span<const Span> spans) {
    const auto read = std::find_if(spans.begin(), spans.end(), [](const Span& span) {
      return span.space == Space::kGm && (!span.write || span.atomic);
    });
    if (read == spans.end()) return false;
    repeats_ = std::exchange(address_, read->address) == read->address ? repeats_ + 1 : 0;
    const uint64_t every = std::bit_ceil(repeats_ / kPrecision);
    return repeats_ != 0 && repeats_ % every == 0 && uint64_t{read->bytes} * read->rows <= kMostBytes;
  }

 private:
  static constexpr uint64_t kMostBytes = 4096;
  /// A long wait is noticed less and less often, which makes it longer by at most one part in so many.
  static constexpr uint64_t kPrecision = 512;

  uint64_t address_ = 0;
  uint64_t repeats_ = 0;
};

}  // namespace aivsim::native
