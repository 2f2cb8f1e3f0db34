// Runs tasks in child processes, so that one that crashes or never ends takes no other with it.
#pragma once

#include <functional>
#include <span>
#include <string>

namespace aivsim::sweep {

struct Work {
  enum class Ending : uint8_t { kDone, kCrashed, kTimedOut };

  size_t workers = 1;
  double timeout_seconds = 0;
  /// Called in a child, which has a copy of this process's memory. Returns one line.
  std::function<std::string(size_t task)> run;
  /// Called here with that line, or with how the child died.
  std::function<void(size_t task, Ending, const std::string& text)> done;
  /// Called here several times a second.
  std::function<void()> tick;
};

/// Returns 0, or the signal (SIGINT or SIGTERM) that stopped it. No child outlives the call, or this process.
/// If `run` throws, so does this, with an InputError.
int run_tasks(std::span<const size_t> tasks, const Work& work);

}  // namespace aivsim::sweep
