// A progress bar for long runs.
#pragma once

#include <chrono>
#include <ostream>

#include "sim/launch.h"

namespace aivsim {

class ProgressBar {
 public:
  using Clock = std::chrono::steady_clock;

  /// Draws nothing if `terminal` is null, or until `delay` has passed.
  ProgressBar(std::ostream* terminal, LaunchOptions& options,
              Clock::duration delay = std::chrono::seconds(1));
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void clear();

 private:
  void draw(const LaunchResult& so_far, double share);

  std::ostream* terminal_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point next_;
  bool drawn_ = false;
};

}  // namespace aivsim
