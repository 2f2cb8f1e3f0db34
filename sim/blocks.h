// The stream of one launch: hands out its blocks, has them run, and shows each piece to its consumers.
#pragma once

#include "sim/check/checker.h"
#include "sim/exec/run_ahead.h"
#include "sim/launch.h"
#include "sim/output/record/recording.h"

namespace aivsim {

/// Keeps the pieces, since which flags and barriers there are is known only when all have been made.
class NeedlessSyncSearch {
 public:
  void add(const Piece& piece);
  void report(const Code& code, bool shortcuts, Findings& findings);

 private:
  Spool spool_;
  std::vector<Spool::Chunk> chunks_;
  bool faulted_ = false;
};

/// Who sees each piece on its way to the timing model. Each may be null.
struct Consumers {
  Checker* checker = nullptr;
  NeedlessSyncSearch* needless_sync = nullptr;
  Recording* recording = nullptr;
};

class Blocks final : public Stream {
 public:
  Blocks(const Code& code, const Config& config, const Buffers& memory,
         const RunAhead::MakeSource& make_source, const LaunchOptions& options, Consumers consumers,
         Findings& findings, LaunchResult& result);

  bool start_block(size_t core) override;
  const Piece& pull(size_t core) override;
  void set_cycle(size_t core, uint64_t cycle) override { cores_.set_cycle(core, cycle); }
  void expect_pull(size_t core) override { cores_.expect_pull(core); }
  /// Call after the last pull.
  void stop() { cores_.stop(); }
  bool has_stopped() const { return faulted_; }

 private:
  /// On the thread that made the piece.
  void finish(Piece& piece, PieceTotals& totals, const BlockSource& source) const;
  void add_new_costs();
  void add_totals(const PieceTotals& totals);
  void spend(Piece& piece);
  void report_progress(size_t core, const RunAhead::Made& made);
  bool is_interrupted();
  bool barrier_can_open(const Piece& piece);

  const Code& code_;
  uint64_t usable_ub_bytes_;
  const Buffers& memory_;
  const LaunchOptions& options_;
  Consumers consumers_;
  Findings& findings_;
  LaunchResult& result_;
  std::vector<double> shares_;
  double done_ = 0;  ///< In blocks.
  uint64_t steps_ = 0;
  uint64_t started_ = 0;
  uint64_t finished_ = 0;
  uint64_t waiting_ = 0;
  SourceLoc barrier_;
  bool faulted_ = false;
  Piece after_fault_;
  /// Last, since its threads use the rest.
  RunAhead cores_;
};

/// Pulls all of a stream, in place of the timing model.
void run_untimed(Stream& stream, size_t cores);

}  // namespace aivsim
