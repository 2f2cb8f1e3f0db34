// The registers and UB of one core. A second copy serves as the shadow state for definedness.
#pragma once

#include <algorithm>

#include "isa/lower/code.h"
#include "isa/ops/context.h"
#include "sim/io/pages.h"

namespace aivsim {

struct CoreState {
  CoreState(const Code& code, std::span<uint8_t> own_ub)
      : vectors(code.vector_slots), masks(code.mask_slots), aligns(code.align_slots), ub(own_ub) {}

  /// Points `x` at this state.
  void attach(Context& x) {
    x.vectors = vectors.data();
    x.masks = masks.data();
    x.aligns = aligns.data();
    x.ub = ub.data();
    x.ub_bytes = ub.size();
    x.vector_specials = &specials;
  }

  void reset(uint8_t ub_fill) {
    std::memset(ub.data(), ub_fill, ub.size());
    specials = {};
  }

  SparseVector<VReg> vectors;
  SparseVector<Mask> masks;
  SparseVector<AlignReg> aligns;
  std::span<uint8_t> ub;
  VectorSpecials specials;
};

}  // namespace aivsim
