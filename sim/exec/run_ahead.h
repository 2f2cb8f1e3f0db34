// Makes the cores' pieces, on worker threads where it can, and hands each over in its turn.
//
// Threads only change when a piece is made. Between two flushes it is the same piece whenever that is, and a
// flush takes each core to a place that depends on nothing but the pulls so far.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "sim/exec/buffer_uses.h"
#include "sim/exec/write_queue.h"

namespace aivsim {

/// What the launch's thread would otherwise have to go through all of a piece for.
struct PieceTotals {
  StreamCounts counts;
  std::vector<Span> gm_accesses;
  double share_done = 0;
};

class RunAhead {
 public:
  struct Made {
    Piece piece;
    PieceTotals totals;
    StagedWrites writes;
    std::thread::id maker;
    std::exception_ptr error;
    size_t bytes = 0;  ///< As counted against the budget.
    uint64_t weight = 0;
  };
  using MakeSource = std::function<std::unique_ptr<BlockSource>()>;
  /// Runs on the thread that made the piece, and fills in its totals.
  using Finish = std::function<void(Piece&, PieceTotals&, const BlockSource&)>;

  /// `threads` counts the caller's.
  RunAhead(size_t cores, size_t threads, const Buffers& memory, MakeSource make_source, Finish finish);
  RunAhead(const RunAhead&) = delete;
  RunAhead& operator=(const RunAhead&) = delete;
  ~RunAhead();

  void start(size_t core, uint64_t block);
  /// Later turns see its writes. It is valid until the next call. Throws what the source threw.
  Made& pull(size_t core);
  void set_cycle(size_t core, uint64_t cycle);
  /// As for Stream.
  void expect_pull(size_t core);
  /// Ends the threads, and completes the writes. What they have made and nobody has pulled has no effect.
  void stop();

 private:
  class Core;
  using Lock = std::unique_lock<std::mutex>;

  /// Each unlocks for as long as the source runs.
  void make_piece(Core& core, bool is_ahead, Lock& lock);
  bool run_next_job(Lock& lock);
  void offer(Core& core);
  void withdraw(Core& core);
  bool has_job() const;
  void wake_worker();
  void work();
  void hold(bool flushes);
  void release();

  size_t most_workers_;
  size_t budget_bytes_;
  MakeSource make_source_;
  Finish finish_;
  const Buffers& memory_;
  BufferUses uses_;
  WriteQueue writes_;
  std::vector<std::unique_ptr<Core>> cores_;
  std::unique_ptr<Made> pulled_;
  uint64_t pulled_steps_ = 0;

  /// Guards what follows, and the cores but for their sources.
  std::mutex mutex_;
  std::condition_variable job_offered_;
  std::condition_variable piece_made_;
  std::vector<std::thread> workers_;
  size_t idle_workers_ = 0;
  /// Cores that may be able to run ahead, in about the order of their next turns.
  std::deque<Core*> offered_;
  /// So many of the first have their turns soon, and may run ahead beyond the budget.
  size_t urgent_ = 0;
  size_t running_ahead_ = 0;
  size_t bytes_ahead_ = 0;
  std::vector<std::unique_ptr<Made>> spare_;
  size_t spare_bytes_ = 0;
  bool is_held_ = false;
  bool has_flushed_ = false;
  bool is_stopped_ = false;
};

}  // namespace aivsim
