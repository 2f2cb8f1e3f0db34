// Finds the tasks of different streams that touch the same bytes, when nothing orders them.
#pragma once

#include <optional>

#include "runtime/acl/streams.h"
#include "sim/check/range_map.h"

namespace aivsim::rt {

class StreamOrder {
 public:
  /// As a Span, but of any size.
  struct Access {
    uint64_t stride = 0;
    uint64_t bytes = 0;
    uint64_t rows = 1;
    bool write = false;
    bool atomic = false;
  };

  /// What the host has waited for, and so precedes whatever it submits next.
  const StreamClock& known_to_host() const { return host_; }
  /// If `is_idle`, no stream has work left.
  void learn(const StreamClock& finished, bool is_idle);

  bool has_records() const { return !records_.empty(); }
  bool is_recording() const { return current_.has_value(); }
  /// Around the run of a task of `stream`. `clock` has the task itself and all that precedes it.
  void begin(const Task& task, uint64_t stream, const StreamClock& clock);
  void touch(const uint8_t* first, const Access& access);
  /// Describes a race with a task that has run, or gives nothing.
  std::string end();
  void abandon() { current_.reset(); }

 private:
  enum Use : uint8_t { kRead = 1, kWritten = 2, kUpdated = 4 };

  struct Record {
    std::string name;
    std::vector<Range> uses;
    uint64_t stream = 0;
    StreamClock clock;
    RangeMap<uint8_t> bytes{};  ///< By the host's addresses.

    bool is_among(const StreamClock& finished) const;
  };

  static std::string race_between(const Record& other, const Record& own);

  StreamClock host_;
  std::optional<Record> current_;
  std::deque<Record> records_;
};

}  // namespace aivsim::rt
