// Writes a program in MLIR's generic form, with locations and attributes that mean nothing to us.
#pragma once

#include <string>

#include "isa/ir/program.h"

namespace aivsim::testing {

/// Operations whose generic operands come in another order stay in their custom form.
std::string print_generic(const Program& program);

}  // namespace aivsim::testing
