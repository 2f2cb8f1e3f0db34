#include "tools/bench/processes.h"

#include <chrono>
#include <sstream>

#include "isa/base/strings.h"
#include "sim/io/files.h"
#include "tools/driver/process.h"

namespace aivsim {

std::string scratch_file(const char* name) {
  return std::filesystem::path(AIVSIM_PROGRAM).replace_filename(name);
}

double wall_seconds_of(const Words& command) {
  const File nowhere(std::fopen("/dev/null", "we"));
  if (!nowhere) fail_on("/dev/null", "write", errno);
  const auto start = std::chrono::steady_clock::now();
  try {
    if (driver::Process(command, {.output = fileno(nowhere.get())}).wait() != 0)
      throw InputError({}, "failed: {}", join(command, " "));
  } catch (const std::system_error& error) {
    fail_on(command.front(), "run", error.code().value());
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Through GNU time, because a child of this process would inherit this process's peak.
Usage usage_of(const Words& command) {
  const std::string figures = scratch_file("benchmark-usage.txt");
  Words timed{"time", "--format=%U %M", "--output", figures};
  timed.insert(timed.end(), command.begin(), command.end());
  wall_seconds_of(timed);
  Usage usage;
  std::istringstream(read_text(figures, 100)) >> usage.cpu_seconds >> usage.peak_mib;
  usage.peak_mib /= 1024;
  return usage;
}

Words aivsim_with(Words arguments) {
  arguments.insert(arguments.begin(), AIVSIM_PROGRAM);
  return arguments;
}

Words compilation_of(const std::string& source, const char* program, Words flags) {
  flags.insert(flags.begin(),
               {scratch_file("aivsim-c++"), AIVSIM_SOURCE_DIR "/" + source, "-o", scratch_file(program)});
  return flags;
}

}  // namespace aivsim
