// Times VfSimulator's vfsim_native_json_runner on the instructions of our own kernels.
#pragma once

#include "isa/lower/code.h"

namespace aivsim {

/// Instructions in a second of the runner's user time, on the innermost loops of an f32 kernel.
double peer_rate(const std::string& runner, const Code& code);

}  // namespace aivsim
