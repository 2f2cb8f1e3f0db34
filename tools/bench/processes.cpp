#include "tools/bench/processes.h"

#include <chrono>
#include <sstream>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "isa/base/strings.h"
#include "sim/io/files.h"

namespace aivsim {

std::string scratch_file(const char* name) {
  return std::filesystem::path(AIVSIM_PROGRAM).replace_filename(name);
}

double wall_seconds_of(const Words& command) {
  std::vector<char*> argv;
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  int status = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (status != 0 || waitpid(child, &status, 0) != child || status != 0)
    throw InputError({}, "failed: {}", join(command, " "));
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

Words compilation_of(const std::string& source, const char* program) {
  return {scratch_file("aivsim-c++"), AIVSIM_SOURCE_DIR "/" + source, "-o", scratch_file(program)};
}

}  // namespace aivsim
