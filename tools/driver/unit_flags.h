// An Ascend C unit's instructions are counted, so the user's flags must not decide what they are.
#pragma once

#include "tools/driver/command_line.h"

namespace aivsim::driver {

/// The user's flags without those that change the code generated, and then the fixed ones. They serve to
/// preprocess, to compile and to assemble the unit.
Words unit_flags(const CommandLine& line, bool is_clang);

}  // namespace aivsim::driver
