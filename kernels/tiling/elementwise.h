// Kernels in which each element of the outputs follows from the same element of the inputs.
#pragma once

#include "kernels/tiling/tiler.h"

namespace aivsim {

/// Adds one launch that calls `formula` for every register of elements; none if the outputs are empty. The
/// inputs are broadcast to the outputs' shape, and any of them may be strided. `also_uses` has the types that
/// the formula computes in, if they may be wider than the operands'. Long rows get `unroll` interleaved
/// copies of the formula, to fill the waits of a long one.
void map_elements(Plan& plan, const std::string& name, const Operands& inputs, const Operands& outputs,
                  DTypeSet also_uses, const std::function<void(Elements&)>& formula,
                  SourceLoc here = pl::Here(), int64_t unroll = 1);

/// Broadcasts and converts as needed.
void copy_elements(Plan& plan, const View& from, const View& to);
/// `value` must be one of `to`'s type.
void fill_elements(Plan& plan, const View& to, long double value);
/// The view itself if it is contiguous, and otherwise a copy in the workspace.
View contiguous(Plan& plan, const View& view);

}  // namespace aivsim
