#include <iostream>

#include <unistd.h>

#include "tools/cli/cli.h"

int main(int argc, char** argv) {
  return aivsim::run_cli({argv + 1, argv + argc}, std::cout, std::cerr, isatty(STDERR_FILENO) != 0);
}
