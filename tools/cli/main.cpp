#include <csignal>
#include <iostream>

#include <unistd.h>

#include "tools/cli/cli.h"

int main(int argc, char** argv) {
  // A write past the limit on file size then fails as on a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  return aivsim::run_cli({argv + 1, argv + argc}, std::cout, std::cerr, isatty(STDERR_FILENO) != 0);
}
