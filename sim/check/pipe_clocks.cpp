#include "sim/check/pipe_clocks.h"

namespace aivsim {
namespace {

/// Sets that pile up beyond this count as copies of the last one kept, so that a loop which only sets a flag
/// takes no more memory as it goes on. No pipe's queue gets this long.
constexpr size_t kMostMessages = (1 << 16) + 1;

}  // namespace

void PipeClocks::Mailbox::push(const Message& message) {
  if (messages_.size() - first_ < kMostMessages) return messages_.push_back(message);
  ++messages_.back().copies;
}

PipeClocks::Message PipeClocks::Mailbox::pop() {
  if (messages_.empty()) return {};
  const Message message = messages_[first_];
  if (--messages_[first_].copies == 0 && ++first_ * 2 >= messages_.size()) {
    messages_.erase(messages_.begin(), messages_.begin() + static_cast<ptrdiff_t>(first_));
    first_ = 0;
  }
  return message;
}

void PipeClocks::Mailbox::clear() {
  messages_.clear();
  first_ = 0;
}

void PipeClocks::reset() {
  now_.fill(1);
  known_ = {};
  releases_ = {};
  for (Mailbox& mailbox : enqueued_) mailbox.clear();
  for (Mailbox& mailbox : flags_) mailbox.clear();
}

void join(Clock& into, const Clock& from) {
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe) into[pipe] = std::max(into[pipe], from[pipe]);
}

Clock PipeClocks::publish(Pipe pipe) {
  const size_t index = index_of(pipe);
  Clock clock = known_[index];
  clock[index] = now_[index];
  now_[index] = next_time(now_[index]);
  return clock;
}

void PipeClocks::drain(Pipe pipe) { join(known_[index_of(pipe)], publish(pipe)); }

void PipeClocks::dequeue(Pipe pipe) { join(known_[index_of(pipe)], enqueued_[index_of(pipe)].pop().clock); }

const Inst* PipeClocks::synchronize(const Inst& inst, const Sync& sync, bool orders) {
  Clock unused{};
  Clock& known = orders ? known_[index_of(sync.pipe)] : unused;
  switch (sync.kind) {
    case SyncKind::kSet: flags_[subject_index(sync)].push({publish(sync.pipe), &inst}); break;
    case SyncKind::kWait: {
      const Message set = flags_[subject_index(sync)].pop();
      join(known, set.clock);
      return set.sender;
    }
    case SyncKind::kRelease: releases_[sync.id][index_of(sync.pipe)] = publish(sync.pipe); break;
    case SyncKind::kAcquire:
      // A pipe is not held up by its own release.
      for (const Pipe pipe : kPipes) {
        if (pipe != sync.pipe) join(known, releases_[sync.id][index_of(pipe)]);
      }
      break;
    case SyncKind::kTryAcquire: break;
    case SyncKind::kBarrier:
      // The scalar unit has no barrier of its own.
      if (sync.pipe != Pipe::kScalar) join(known, publish(sync.pipe));
      break;
    case SyncKind::kBarrierAll:
    case SyncKind::kAllCores:
      for (const Pipe pipe : kPipes) join(known, publish(pipe));
  }
  return nullptr;
}

}  // namespace aivsim
