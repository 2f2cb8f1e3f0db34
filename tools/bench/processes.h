// Measures whole processes.
#pragma once

#include "tools/bench/workloads.h"

namespace aivsim {

/// A file beside the programs.
std::string scratch_file(const char* name);

/// Each drops the standard output, and throws InputError if the command fails.
double wall_seconds_of(const Words& command);

struct Usage {
  double cpu_seconds = 0;
  double peak_mib = 0;
};
Usage usage_of(const Words& command);

/// The command that runs aivsim with these.
Words aivsim_with(Words arguments);
/// The command that compiles a source of this repository into a scratch file.
Words compilation_of(const std::string& source, const char* program, Words flags = {});

}  // namespace aivsim
