// Which lanes meet when an instruction changes the element width.
#pragma once

#include <algorithm>

#include "isa/ops/op_info.h"
#include "isa/ops/vector/whole.h"

namespace aivsim {

/// The register is a row of slots as wide as the wider type. The narrower type uses one part of each slot.
/// A 4-bit type goes in pairs, against two lanes of the other type.
struct Placement {
  Placement(DType from, DType to, int64_t part)
      : group(bits_of(unpacked(from)) == 4 || bits_of(unpacked(to)) == 4 ? 2 : 1),
        source_bytes(bits_of(unpacked(from)) * group / 8),
        dest_bytes(bits_of(unpacked(to)) * group / 8),
        slot_bytes(std::max(source_bytes, dest_bytes)),
        parts(slot_bytes / std::min(source_bytes, dest_bytes)),
        source_offset(source_bytes < dest_bytes ? source_bytes * std::max<int64_t>(part, 0) : 0),
        dest_offset(dest_bytes < source_bytes ? dest_bytes * std::max<int64_t>(part, 0) : 0) {}

  size_t group;  ///< Values in a slot.
  size_t source_bytes;
  size_t dest_bytes;
  size_t slot_bytes;
  size_t parts;
  size_t source_offset;  ///< Within a slot; also the mask bit that governs it.
  size_t dest_offset;
};

/// Zeroes each slot whose source lane, which lies `source_offset` bytes in, is inactive.
inline void zero_inactive_slots(VReg& out, const Mask& mask, size_t source_offset, size_t slot_bytes) {
  const auto word = [&](size_t w) { return mask.words[w] >> source_offset; };
  const uint64_t common = (mask.words[0] & mask.words[1] & mask.words[2] & mask.words[3]) >> source_offset;
  if ((~common & Mask::lane_bits(slot_bytes)) != 0) [[unlikely]]
    select_lanes(out, out, kZeros, {{word(0), word(1), word(2), word(3)}}, slot_bytes);
}

}  // namespace aivsim
