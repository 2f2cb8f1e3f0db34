// The operators as text.
#pragma once

#include <string>

namespace aivsim {

/// For the terminal.
std::string operator_list();
/// docs/operators.md.
std::string operator_reference();

}  // namespace aivsim
