#include "tools/cli/progress.h"

#include <cmath>
#include <utility>

#include <spdlog/logger.h>

namespace aivsim {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";
constexpr std::chrono::milliseconds kRedrawPause{200};
constexpr std::chrono::milliseconds kLogPause{10'000};

}  // namespace

bool StatusLine::is_due(Clock::duration pause) {
  const Clock::time_point now = Clock::now();
  if (now < next_) return false;
  next_ = now + pause;
  return true;
}

void StatusLine::draw(double share, std::string_view text) {
  constexpr size_t kWidth = 30;
  *terminal_ << fmt::format("{}[{:{}}] {:3.0f}%  {}", kClearLine,
                            std::string(static_cast<size_t>(share * kWidth), '#'), kWidth, 100 * share, text)
             << std::flush;
  drawn_ = true;
}

void StatusLine::clear() {
  if (std::exchange(drawn_, false)) *terminal_ << kClearLine << std::flush;
}

ProgressBar::ProgressBar(std::ostream* terminal, LaunchOptions& options, Clock::duration delay)
    : StatusLine(terminal, delay) {
  if (terminal == nullptr) return;
  options.progress = [this](const LaunchResult& so_far, double share) {
    if (is_due(kRedrawPause))
      draw(share, fmt::format("{:.1f} M instructions in {:.0f} s",
                              static_cast<double>(so_far.instructions) / 1e6, seconds()));
  };
}

PointsProgress::PointsProgress(std::ostream* terminal, spdlog::logger& log)
    : StatusLine(terminal, terminal != nullptr ? kRedrawPause : kLogPause), log_(log) {}

void PointsProgress::update(size_t done, size_t total) {
  if (!is_due(has_terminal() ? kRedrawPause : kLogPause)) return;
  const double share = static_cast<double>(done) / static_cast<double>(total);
  std::string text = fmt::format("{} of {} points", done, total);
  if (done != 0) {
    const int64_t left = std::llround(seconds() / share - seconds());
    text += fmt::format(", about {}:{:02}:{:02} left", left / 3600, left / 60 % 60, left % 60);
  }
  has_terminal() ? draw(share, text) : log_.info("{}", text);
}

}  // namespace aivsim
