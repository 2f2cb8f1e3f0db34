#include "tools/cli/progress.h"

#include <utility>

namespace aivsim {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";

}  // namespace

ProgressBar::ProgressBar(std::ostream* terminal, LaunchOptions& options, Clock::duration delay)
    : terminal_(terminal), next_(began_ + delay) {
  if (terminal == nullptr) return;
  options.progress = [this](const LaunchResult& so_far, double share) {
    if (Clock::now() >= next_) draw(so_far, share);
  };
}

void ProgressBar::draw(const LaunchResult& so_far, double share) {
  constexpr size_t kWidth = 30;
  const Clock::time_point now = Clock::now();
  next_ = now + std::chrono::milliseconds(200);
  *terminal_ << fmt::format("{}[{:{}}] {:3.0f}%  {:.1f} M instructions in {:.0f} s", kClearLine,
                            std::string(static_cast<size_t>(share * kWidth), '#'), kWidth, 100 * share,
                            static_cast<double>(so_far.instructions) / 1e6,
                            std::chrono::duration<double>(now - began_).count())
             << std::flush;
  drawn_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(drawn_, false)) *terminal_ << kClearLine << std::flush;
}

}  // namespace aivsim
