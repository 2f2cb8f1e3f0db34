// Which lanes meet when an instruction changes the element width.
#pragma once

#include <algorithm>

#include "isa/ops/op_info.h"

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

/// The mask for whole slots whose source lanes lie `source_offset` bytes in.
inline Mask widened_mask(Mask mask, size_t source_offset) {
  for (uint64_t& word : mask.words) word >>= source_offset;
  return mask;
}

}  // namespace aivsim
