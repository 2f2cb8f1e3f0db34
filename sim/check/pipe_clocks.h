// What each pipe of a core knows to be finished on the others: a vector clock for each.
#pragma once

#include <array>
#include <vector>

#include "sim/check/access_history.h"
#include "sim/stream/piece.h"

namespace aivsim {

/// A time for each pipe of one core.
using Clock = std::array<Time, kPipeCount>;

void join(Clock& into, const Clock& from);

class PipeClocks {
 public:
  /// The time of the pipe's next access. It advances whenever the pipe tells anyone that its work is done.
  Time now(Pipe pipe) const { return now_[index_of(pipe)]; }
  /// The accesses of `other` up to this time end before the next one of `pipe` starts.
  Time finished(Pipe pipe, Pipe other) const { return known_[index_of(pipe)][index_of(other)]; }

  /// All that ends before the next access of `pipe` starts, as far as the pipe has waited for it.
  const Clock& known(Pipe pipe) const { return known_[index_of(pipe)]; }
  /// The same with all of the pipe's own accesses so far.
  Clock publish(Pipe pipe);

  /// The pipe waits for all of its own work so far.
  void drain(Pipe pipe);

  /// The scalar unit hands `pipe` a command, which therefore follows whatever that unit has waited for.
  void enqueue(Pipe pipe) { enqueued_[index_of(pipe)].push({known_[index_of(Pipe::kScalar)]}); }
  /// The pipe takes up its oldest command.
  void dequeue(Pipe pipe);

  /// If `orders` is false, a wait or barrier is gone through to no effect. For a wait, returns its set.
  const Inst* synchronize(const Inst& inst, const Sync& sync, bool orders);
  void reset();

 private:
  struct Message {
    Clock clock{};
    const Inst* sender = nullptr;
    uint64_t copies = 1;
  };

  /// First in, first out. It allocates only while it grows.
  class Mailbox {
   public:
    void push(const Message& message);
    Message pop();
    void clear();

   private:
    std::vector<Message> messages_;
    size_t first_ = 0;
  };

  Clock now_{1, 1, 1, 1};
  std::array<Clock, kPipeCount> known_{};
  std::array<Mailbox, kPipeCount> enqueued_;
  std::array<Mailbox, kSyncSubjects - kBufferIds> flags_;
  /// For each buffer id, the latest release by each pipe.
  std::array<std::array<Clock, kPipeCount>, kBufferIds> releases_{};
};

}  // namespace aivsim
