#include "runtime/acl/streams.h"

#include "runtime/acl/state.h"

namespace aivsim::rt {

void merge_into(StreamClock& into, const StreamClock& from) {
  for (const auto& [stream, count] : from) into[stream] = std::max(into[stream], count);
}

uint64_t Queue::push(Task task) {
  if (tasks_.size() == kStreamDepth) run_until(finished_ + 1);
  tasks_.push_back(std::move(task));
  return finished_ + tasks_.size();
}

// A task may run other streams, but only up to marks that are older than it, so this never re-enters.
void Queue::run_until(uint64_t count) {
  while (finished_ < count) {
    const Task task = std::move(tasks_.front());
    tasks_.pop_front();
    ++finished_;
    try {
      task.run(*this);
    } catch (...) {
      if (fault.status == ACL_SUCCESS) fault = current_fault(ACL_ERROR_RT_INTERNAL_ERROR);
    }
  }
}

void Queue::drop_all() {
  finished_ += tasks_.size();
  tasks_.clear();
}

void Mark::reach() const {
  if (const std::shared_ptr<Queue> stream = queue.lock()) stream->run_until(count);
}

}  // namespace aivsim::rt
