// A front end, as one core sees it, and the rules by which it may run ahead on another thread.
//
// A piece's turn comes when its core pulls it. That is on the launch's own thread, and the turns of all cores
// are in an order that no thread changes. What is made ahead must be what the turn would have made.
#pragma once

#include "sim/stream/piece.h"
#include "sim/stream/staged_writes.h"

namespace aivsim {

class Turn {
 public:
  virtual ~Turn() = default;

  bool is_ahead() const { return staged_ != nullptr; }
  /// Null unless it is ahead.
  StagedWrites* staged() const { return staged_; }

  /// Call before each direct access to GM. False if that must wait for the turn.
  virtual bool admits(const Span& span) = 0;
  /// Whether a plain write to GM may be staged, while it is ahead.
  virtual bool may_stage(const Span& span) const = 0;

  /// In its turn, before it may touch GM in ways that it does not tell of: the writes of earlier turns land.
  virtual void complete_writes() = 0;

  // In its turn a source may change what the sources share, after one of these. They hold until the piece
  // ends.
  /// No other source runs. That is enough for an addition which the others would have waited for.
  virtual void hold_others() = 0;
  /// Before that, each runs as far ahead as it may, also without threads. So the change comes at the same
  /// place in each block, however far the threads had got.
  virtual void flush_others() = 0;

 protected:
  StagedWrites* staged_ = nullptr;
};

class BlockSource {
 public:
  virtual ~BlockSource() = default;
  /// If so, any thread may call start(), pull() and share_done(), though only one at a time.
  virtual bool may_run_ahead() const { return false; }
  virtual void start(uint64_t block) = 0;
  /// Replaces `piece` with the block's next. While it is ahead it may give false instead, for something that
  /// must wait. The next call then goes on with the same piece.
  virtual bool pull(Piece& piece, Turn& turn) = 0;
  /// As for Stream, and so only of use in a piece's turn. Without timing it is never called.
  virtual void set_cycle(uint64_t /*cycle*/) {}
  /// Roughly how much of the block is done, from 0 to 1.
  virtual double share_done() const = 0;
};

}  // namespace aivsim
