// The `aivsim` command.
#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace aivsim {

/// Runs the command with the words after the program's name, and returns its exit status.
int run_cli(const std::vector<std::string>& words, std::ostream& out, std::ostream& err,
            bool err_is_terminal = false);

}  // namespace aivsim
