#include "sim/check/buffer_bounds.h"

#include "sim/exec/operands.h"
#include "sim/stream/cures.h"

namespace aivsim {

void BufferBounds::search(uint64_t block, const Accessor& accessor, const ByteRange& bytes) {
  // The last of the loads that have no mask may read on.
  const bool may_read_on =
      accessor.inst->form.info->role == Role::kLoad && governing_mask(*accessor.inst) == nullptr;
  const std::vector<UbBuffer>& buffers = code_.ub_buffers;
  const UbBuffer* left = nullptr;
  for (size_t tried = 0; tried < buffers.size(); ++tried) {
    const size_t at = (latest_ + tried) % buffers.size();
    const UbBuffer& buffer = buffers[at];
    if (bytes.begin < buffer.address || bytes.begin >= buffer.end()) continue;
    if (bytes.end <= round_up(buffer.end(), kBlockBytes) + (may_read_on ? kVectorBytes - 1 : 0)) {
      latest_ = at;
      return;
    }
    if (left == nullptr || std::pair(buffer.end(), buffer.address) > std::pair(left->end(), left->address))
      left = &buffer;
  }
  if (left == nullptr) return;
  Overrun& known = overruns_[accessor.key()];
  if (known.count == 0 || block < known.block) known = {accessor, bytes, *left, block, known.count};
  ++known.count;
}

void BufferBounds::report(Findings& findings) const {
  for (const auto& [key, overrun] : overruns_) {
    const Inst& inst = *overrun.accessor.inst;
    const UbBuffer& buffer = overrun.buffer;
    findings.add(
        {Severity::kWarning,
         kinds::kOutOfBounds,
         fmt::format(
             "{}: {} UB bytes from {:#x} up to {:#x}, which is {} past the end of the {} bytes at {:#x} "
             "that {} declares; shorten the access, or make that buffer larger",
             as_called(inst), overrun.accessor.write ? "writes" : "reads", overrun.bytes.begin,
             overrun.bytes.end, overrun.bytes.end - buffer.end(), buffer.bytes, buffer.address,
             line_as_seen_from(inst.form.loc, buffer.loc)),
         {inst.form.loc},
         overrun.count},
        overrun.block);
  }
}

}  // namespace aivsim
