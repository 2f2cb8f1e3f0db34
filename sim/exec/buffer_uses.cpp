#include "sim/exec/buffer_uses.h"

namespace aivsim {
namespace {

/// Whether a write to one can change what a read of the other finds.
bool are_aliases(const Buffers::Buffer& a, const Buffers::Buffer& b) {
  return overlap({a.bytes.data(), a.bytes.size() + a.red_zone},
                 {b.bytes.data(), b.bytes.size() + b.red_zone}) ||
         (a.written.bytes != nullptr && a.written.bytes == b.written.bytes &&
          !a.written.bytes->is_complete());
}

}  // namespace

BufferUses::Use BufferUses::use_of(const Span& span) const {
  const Buffers::Buffer* const buffer = memory_.nearest(span.address);
  const size_t number = buffer == nullptr ? uses_.size() : buffer - memory_.all().data();
  return number < uses_.size() ? uses_[number] : Use::kNone;
}

void BufferUses::add(const Span& span, Turn& turn) {
  const Buffers::Buffer* const buffer = memory_.nearest(span.address);
  const Use use = use_of(span);
  if (buffer == nullptr || (span.write ? use == Use::kWritten : use != Use::kNone)) return;
  turn.hold_others();
  uses_.resize(memory_.all().size());
  for (size_t other = 0; span.write && other < uses_.size(); ++other) {
    if (uses_[other] == Use::kWritten || !are_aliases(*buffer, memory_.all()[other])) continue;
    if (uses_[other] == Use::kReadOnly) turn.flush_others();
    uses_[other] = Use::kAliased;
  }
  uses_[memory_.number_at(span.address)] = span.write ? Use::kWritten : Use::kReadOnly;
}

}  // namespace aivsim
