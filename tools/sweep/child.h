// Runs another program for a worker, which may be killed at any moment.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace aivsim::sweep {

/// A new folder for a child's files, which goes with this object or with a worker that dies in run_child().
class Workspace {
 public:
  /// Throws InputError.
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

struct Ended {
  /// One of the two is 0.
  int status = 0;
  int signal = 0;
  /// The start of what it wrote to both streams.
  std::string output;
};

/// With no input, and with TMPDIR and AIVSIM_OPTIONS set. Neither it nor its own children outlive the call,
/// or this process. Throws InputError.
Ended run_child(const std::vector<std::string>& command, const Workspace& workspace,
                const std::string& options = {});

}  // namespace aivsim::sweep
