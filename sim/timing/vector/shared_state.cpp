#include "sim/timing/vector/shared_state.h"

namespace aivsim {

[[gnu::noinline]] uint64_t EventTimes::add(const Times& times) {
  if (waiting_.empty() && times.issue != kUntimed) {
    sink_->add(kFunctionTrack, times);
    return sent_++;
  }
  waiting_.push_back(times);
  return sent_ + waiting_.size() - 1;
}

[[gnu::noinline]] void EventTimes::complete(uint64_t event, Cycle issue, Cycle retire, int64_t port) {
  Times& times = waiting_[event - sent_];
  times = {times.dispatch, issue, retire, port};
  for (; !waiting_.empty() && waiting_.front().issue != kUntimed; ++sent_) {
    sink_->add(kFunctionTrack, waiting_.front());
    waiting_.pop_front();
  }
}

}  // namespace aivsim
