// Writes a Program as `.pto` text that reads back as the same Program.
#pragma once

#include <string>
#include <vector>

#include "isa/ir/program.h"

namespace aivsim {

std::string print_program(const Program& program);

/// What follows an instruction's name, up to its types, given the text of each operand.
std::string print_operands(const Form& form, const std::vector<std::string>& operands);

/// A scalar register's contents as a literal of `type`.
std::string print_scalar(uint64_t bits, DType type);

}  // namespace aivsim
