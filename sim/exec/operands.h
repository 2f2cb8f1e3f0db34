// Picks out the operands of an instruction that decide where its lanes go.
#pragma once

#include <algorithm>
#include <optional>

#include "isa/ops/inst.h"

namespace aivsim {

/// The last mask operand, which says which lanes take part; null if there is none.
inline const RegId* governing_mask(const Inst& inst) {
  const auto found =
      std::find_if(inst.in.rbegin(), inst.in.rend(), [](RegId reg) { return reg.file == RegFile::kMask; });
  return found == inst.in.rend() ? nullptr : &*found;
}

/// Of an instruction that moves lanes, the position of its offsets or indices: gather, scatter and vselr.
inline std::optional<size_t> steering_vector(const Inst& inst) {
  if (inst.from_allocator || inst.form.info->flow != Flow::kMove) return std::nullopt;
  for (size_t operand = 0; operand < inst.in.size(); ++operand) {
    if (inst.form.info->syntax.operands[inst.form.slots[operand]].kind == Class::kOtherVector) return operand;
  }
  return std::nullopt;
}

}  // namespace aivsim
