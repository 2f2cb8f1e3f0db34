// The registers and UB of one core. A second copy serves as the shadow state for definedness.
#pragma once

#include <algorithm>

#include "isa/lower/code.h"
#include "isa/ops/context.h"
#include "sim/io/pages.h"

namespace aivsim {

struct CoreState {
  CoreState(const Code& code, size_t ub_bytes)
      : vectors(code.vector_slots),
        masks(code.mask_slots),
        aligns(code.align_slots),
        ub(ub_bytes / kVectorBytes) {}

  /// Points `x` at this state.
  void attach(Context& x) {
    x.vectors = vectors.data();
    x.masks = masks.data();
    x.aligns = aligns.data();
    x.ub = reinterpret_cast<uint8_t*>(ub.data());
    x.ub_bytes = ub.size() * kVectorBytes;
    x.vector_specials = &specials;
  }

  void reset(uint8_t ub_fill) {
    std::memset(ub.data(), ub_fill, ub.size() * kVectorBytes);
    specials = {};
  }

  SparseVector<VReg> vectors;
  SparseVector<Mask> masks;
  SparseVector<AlignReg> aligns;
  SparseVector<VReg> ub;
  VectorSpecials specials;
};

}  // namespace aivsim
