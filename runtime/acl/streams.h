// Streams hold their work until something waits for it.
#pragma once

#include <deque>
#include <functional>

#include "aivsim/cost.h"
#include "runtime/acl/handles.h"
#include "runtime/acl/memory.h"

namespace aivsim::rt {

/// A full stream runs its oldest task to make room, as a device's would while the host waited.
inline constexpr size_t kStreamDepth = 1024;

struct Fault {
  int status = ACL_SUCCESS;
  std::string message;
};

/// By Queue::id, how many of a stream's tasks come before some point.
using StreamClock = std::map<uint64_t, uint64_t>;

void merge_into(StreamClock& into, const StreamClock& from);

class Queue;

struct Task {
  std::string name;
  std::vector<Range> uses;
  /// Throws Refusal for a fault.
  std::function<void(Queue&)> run;
};

/// What an aclrtStream stands for.
class Queue {
 public:
  static constexpr Kind kKind = Kind::kStream;

  /// Returns the number of tasks that must finish for this one to have run.
  uint64_t push(Task task);
  void run_until(uint64_t count);
  void run_all() { run_until(finished_ + tasks_.size()); }
  void drop_all();

  const std::deque<Task>& pending() const { return tasks_; }

  uint64_t id = 0;
  aclrtStream handle = nullptr;  ///< Null for a context's own stream.
  /// The first since the last synchronisation. Later tasks still run.
  Fault fault;
  Cost cost;
  /// Of its last task.
  StreamClock clock;

 private:
  std::deque<Task> tasks_;
  uint64_t finished_ = 0;
};

/// One recording of an event: a place in a stream.
struct Mark {
  std::weak_ptr<Queue> queue;
  uint64_t count = 0;
  bool reached = false;
  uint64_t cycle = 0;
  StreamClock clock;
  Fault fault;  ///< The stream's, when it got here.

  void reach() const;
};

struct EventState {
  static constexpr Kind kKind = Kind::kEvent;
  std::shared_ptr<Mark> mark;  ///< The latest, if any.
};

struct DeviceContext {
  static constexpr Kind kKind = Kind::kContext;
  std::shared_ptr<Queue> null_stream;
};

}  // namespace aivsim::rt
