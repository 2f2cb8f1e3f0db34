// The instruction table as text.
#pragma once

#include <string>

namespace aivsim {

/// A line for each instruction, for a terminal.
std::string instruction_list();

/// The Markdown of docs/instructions.md.
std::string instruction_reference();

}  // namespace aivsim
