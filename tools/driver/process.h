// Runs other programs, without a shell. The text that they exchange lies in memory, so no file can stay
// behind.
#pragma once

#include <memory>

#include "tools/driver/command_line.h"

namespace aivsim::driver {

/// A file without a name in any folder, which child processes can open.
class MemoryFile {
 public:
  /// Throws std::system_error.
  explicit MemoryFile(std::string_view contents = {});
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  int descriptor() const { return descriptor_; }
  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }
  std::string contents() const;

 private:
  int descriptor_;
};

/// Throws std::system_error, or UsageError if it has more than `most_mib` MiB.
std::string read_whole(const std::string& path, size_t most_mib = 1024);

/// A program that has been started. It is killed with this object, unless it was waited for.
class Process {
 public:
  struct Setup {
    /// Descriptors for its streams. By default they are those of this process.
    int input = 0;
    int output = 1;
    int errors = 2;
    /// Whether it leads a process group of its own, and starts with no signal blocked.
    bool is_apart = false;
  };

  /// Throws std::system_error.
  Process(const Words& command, const Setup& setup);
  ~Process();

  int id() const;
  /// Gives its exit status, or 128 plus the signal that ended it. Throws std::system_error.
  int wait();

 private:
  struct Child;
  std::unique_ptr<Child> child_;
};

/// Gives what Process::wait() does. Without a file, a stream is this process's. Throws std::system_error.
int run_program(const Words& command, const MemoryFile* output = nullptr, const MemoryFile* errors = nullptr);

/// Replaces this process, so that signals reach the program itself. Throws std::system_error.
[[noreturn]] void become(const Words& command);

}  // namespace aivsim::driver
