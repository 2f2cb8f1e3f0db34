// Some trips of one loop, cycle by cycle, in the manner of llvm-mca's timeline.
#pragma once

#include "sim/output/record/outputs.h"

namespace aivsim {

/// Shows the loop that holds the line, or with line 0 the costliest line of a vector function.
std::unique_ptr<Listener> make_pipeline_view(const LineChoice& choice, const Excerpt& excerpt);

}  // namespace aivsim
