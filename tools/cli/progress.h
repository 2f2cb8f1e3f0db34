// Progress bars for long runs and for studies.
#pragma once

#include <chrono>
#include <ostream>

#include <spdlog/fwd.h>

#include "sim/launch.h"

namespace aivsim {

/// One line of a terminal that is redrawn now and then, and wiped at the end.
class StatusLine {
 public:
  using Clock = std::chrono::steady_clock;

  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;

  void clear();

 protected:
  StatusLine(std::ostream* terminal, Clock::duration delay) : terminal_(terminal), next_(began_ + delay) {}
  ~StatusLine() { clear(); }

  /// If so, it will not be again for `pause`.
  bool is_due(Clock::duration pause);
  double seconds() const { return std::chrono::duration<double>(Clock::now() - began_).count(); }
  bool has_terminal() const { return terminal_ != nullptr; }
  void draw(double share, std::string_view text);

 private:
  std::ostream* terminal_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point next_;
  bool drawn_ = false;
};

class ProgressBar : public StatusLine {
 public:
  /// Draws nothing if `terminal` is null, or until `delay` has passed.
  ProgressBar(std::ostream* terminal, LaunchOptions& options,
              Clock::duration delay = std::chrono::seconds(1));
};

/// Without a terminal, it logs a line now and then.
class PointsProgress : public StatusLine {
 public:
  PointsProgress(std::ostream* terminal, spdlog::logger& log);
  void update(size_t done, size_t total);

 private:
  spdlog::logger& log_;
};

}  // namespace aivsim
