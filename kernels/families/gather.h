// Kernels that pick slices of a tensor by a list of indices.
#pragma once

#include "kernels/tiling/tiler.h"

namespace aivsim {

/// What an index below 0 means.
enum class NegativeIndex : uint8_t { kFaults, kFromTheEnd };

/// out[o, j, i] = table[o, index[j], i], where o and i run over the axes before and after `axis`, and j over
/// all of `index`, which is i32 or i64. An index outside the axis faults.
void gather_slices(Plan& plan, const std::string& name, const Plan::Argument& table, size_t axis,
                   const Plan::Argument& index, NegativeIndex negative, const View& out);

}  // namespace aivsim
