// Picks out the operands of an instruction that decide where its lanes go.
#pragma once

#include <algorithm>
#include <optional>

#include "isa/ops/inst.h"

namespace aivsim {

inline bool uses_stream(const Inst& inst) {
  const auto is_stream = [](RegId reg) { return reg.file == RegFile::kAlign; };
  return std::any_of(inst.in.begin(), inst.in.end(), is_stream) ||
         std::any_of(inst.out.begin(), inst.out.end(), is_stream);
}

inline bool is_gather(const Inst& inst) {
  return inst.form.info->role == Role::kLoad && inst.in.size() > 1 && inst.in[1].file == RegFile::kVector;
}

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
