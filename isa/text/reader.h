// Reads PTO micro-instruction text, in MLIR's custom or generic form, into a verified Program.
#pragma once

#include <string_view>

#include "isa/ir/program.h"

namespace aivsim {

/// `file` is the name that messages use. Throws InputError at the first mistake.
Program read_program(std::string_view text, std::string_view file);

}  // namespace aivsim
