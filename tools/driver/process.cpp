#include "tools/driver/process.h"

#include <array>
#include <system_error>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace aivsim::driver {
namespace {

[[noreturn]] void fail(const std::string& action, int error = errno) {
  throw std::system_error(error, std::generic_category(), "cannot " + action);
}

std::vector<char*> pointers_to(const Words& command) {
  std::vector<char*> pointers;
  for (const std::string& word : command) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

MemoryFile::MemoryFile(std::string_view contents) : descriptor_(memfd_create("aivsim", 0)) {
  if (descriptor_ < 0) fail("make a file in memory");
  while (!contents.empty()) {
    const ssize_t written = write(descriptor_, contents.data(), contents.size());
    if (written < 0) {
      const int error = errno;
      close(descriptor_);
      fail("write a file in memory", error);
    }
    contents.remove_prefix(written);
  }
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::contents() const { return read_whole(path()); }

std::string read_whole(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail("read " + path);
  std::string text;
  std::array<char, 1U << 16U> buffer{};
  ssize_t count = 0;
  while ((count = read(descriptor, buffer.data(), buffer.size())) > 0) text.append(buffer.data(), count);
  const int error = errno;
  close(descriptor);
  if (count < 0) fail("read " + path, error);
  return text;
}

int run_program(const Words& command, const MemoryFile* output, const MemoryFile* errors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output != nullptr) posix_spawn_file_actions_adddup2(&actions, output->descriptor(), STDOUT_FILENO);
  if (errors != nullptr) posix_spawn_file_actions_adddup2(&actions, errors->descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, command.front().c_str(), &actions, nullptr, pointers_to(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail("run " + command.front(), error);
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail("wait for " + command.front());
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void become(const Words& command) {
  execvp(command.front().c_str(), pointers_to(command).data());
  fail("run " + command.front());
}

}  // namespace aivsim::driver
