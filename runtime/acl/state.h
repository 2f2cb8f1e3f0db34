// All that the runtime knows, behind one lock, and the boundary that turns exceptions into statuses.
#pragma once

#include <mutex>

#include "runtime/acl/ledger.h"
#include "runtime/acl/session.h"
#include "runtime/acl/stream_order.h"

namespace aivsim::rt {

struct Settings {
  RuntimeOptions options;
  Config config;
  Target target;
};

/// Parses the text of AIVSIM_OPTIONS, checks that its outputs can be written, and makes their paths absolute.
/// Throws InputError.
RuntimeOptions options_from(const char* text);

class State {
 public:
  State() = default;
  /// One that does not read AIVSIM_OPTIONS, and prints nothing without a sink.
  State(const RuntimeOptions& options, Config config, MessageSink sink = {});

  /// Read from AIVSIM_OPTIONS when first needed. Throws Refusal if that is wrong.
  const std::shared_ptr<const Settings>& settings();

  /// Prints a diagnostic, unless it repeats a warning, and keeps it for the report.
  void announce(const Diagnostic& diagnostic);
  /// For misuse that a device would let pass. Throws Refusal under --werror.
  void warn(std::string_view call, const std::string& message, const char* kind = kinds::kMisuse);

  aclrtContext create_context();
  void set_device();
  /// This thread's. Throws Refusal if it has none.
  DeviceContext& context() const;

  std::shared_ptr<Queue> create_stream();
  /// Null is the stream of this thread's context.
  std::shared_ptr<Queue> stream(aclrtStream handle) const;
  /// As Queue::push(), after all that the host has waited for.
  uint64_t submit(Queue& queue, Task task);
  /// The host has learnt that these tasks are over.
  void learn(const StreamClock& finished);
  /// Runs what is queued, and throws Refusal for a fault that was not yet returned.
  void synchronize(Queue& queue);
  void synchronize_all();
  /// Such as `aclnnAdd, which uses it as out`; empty if no queued task uses the bytes.
  std::string pending_use(const Range& range);

  /// Lists leaks, and gives the table and the report if they were asked for. `when` is for messages.
  void report(std::string_view when);
  /// Gives what is meant for standard output.
  std::string finish_outputs();
  /// Drops the work that is left, and reports unless aclFinalize has.
  static void at_exit();

  Handles handles;
  Memory memory;
  Ledger ledger;
  StreamOrder stream_order;
  /// Made by the first launch, and completed by finish_outputs().
  std::optional<Outputs> outputs;
  ChipHistory history;
  uint64_t cycle = 0;  ///< The device's clock. Launches never overlap, and nothing else takes time.
  bool initialized = false;
  bool reported = false;  ///< And nothing has run since.
  aclrtContext device_context = nullptr;
  uint64_t device_users = 0;
  int32_t device_id = 0;  ///< The one that the program asked for.

 private:
  void adopt(const RuntimeOptions& options, Config config);
  std::vector<std::shared_ptr<Queue>> streams();
  bool is_silenced(const Diagnostic& diagnostic) const;
  void run_recorded(const Task& task, Queue& queue, const StreamClock& clock);
  void print(const std::string& text) const;

  std::shared_ptr<const Settings> settings_;
  std::optional<MessageSink> sink_;  ///< Without one, stderr.
  bool wants_table_ = false;
  std::vector<std::weak_ptr<Queue>> streams_;
  uint64_t streams_made_ = 0;
};

/// Holds the lock for as long as it lives.
class Locked {
 public:
  Locked();
  State& operator*() const { return state_; }
  State* operator->() const { return &state_; }

 private:
  std::lock_guard<std::mutex> lock_;
  State& state_;
};

/// The calling thread's current context, which may since have been destroyed.
aclrtContext& current_context();

/// The exception that is being handled. One that has no status of its own gets `otherwise`.
Fault current_fault(int otherwise);
/// Names the exception that is being handled, on stderr and for aclGetRecentErrMsg, and returns its status.
int fail(const char* call, int otherwise = ACL_ERROR_INTERNAL_ERROR) noexcept;
const char* take_recent_error() noexcept;
/// What fail() has last returned on this thread, until it is cleared.
int& last_status() noexcept;

/// The body of an API call: runs `body(State&)` under the lock.
template <class Body>
int api_call(const char* call, const Body& body, int otherwise = ACL_ERROR_INTERNAL_ERROR) noexcept {
  try {
    body(*Locked());
    return ACL_SUCCESS;
  } catch (...) {
    return fail(call, otherwise);
  }
}

/// A parameter that must not be null.
template <class T>
T& required(T* pointer, std::string_view name, int status = ACL_ERROR_INVALID_PARAM) {
  if (pointer == nullptr) throw Refusal(status, "{} is null", name);
  return *pointer;
}

}  // namespace aivsim::rt
