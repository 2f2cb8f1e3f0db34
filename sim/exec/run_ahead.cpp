#include "sim/exec/run_ahead.h"

#include <optional>
#include <utility>

namespace aivsim {
namespace {

/// A core that streams data makes pieces of this weight in a row, while its UB is in the host's cache. None
/// is further ahead than a row.
constexpr uint64_t kRowWeight = 1 << 20;
constexpr uint64_t kStreamingAccesses = 256;
/// A piece that has staged this much makes its other writes in its turn.
constexpr size_t kMostStagedBytes = 1 << 20;
/// Of all that is ahead. More would leave the host's cache before its turn.
constexpr size_t kBytesOfThread = 3 << 20;
/// A launch with fewer is over before a thread would be of use.
constexpr uint64_t kStepsBeforeThreads = 2048;

size_t bytes_of(const RunAhead::Made& made) {
  return sizeof made + std::span(made.piece.events).size_bytes() + std::span(made.piece.spans).size_bytes() +
         made.writes.bytes();
}

/// About its bytes, but the same with scripts as without, in its turn as ahead, and in a replay.
uint64_t weight_of(const RunAhead::Made& made) {
  uint64_t written = 0;
  for (const Span& span : made.totals.gm_accesses)
    written += span.write ? uint64_t{span.bytes} * span.rows : 0;
  const StreamCounts& counts = made.totals.counts;
  return std::max(written, (counts.instructions + counts.ub_accesses) * sizeof(Span));
}

bool streams(const RunAhead::Made& made) { return made.totals.counts.ub_accesses >= kStreamingAccesses; }

/// Whether what follows may depend on the other blocks.
bool ends_run(const Piece& piece) { return piece.progress != Progress::kMore || piece.ends_turn; }

}  // namespace

class RunAhead::Core final : public Turn {
 public:
  Core(RunAhead& owner, std::unique_ptr<BlockSource> own) : source(std::move(own)), owner_(owner) {}

  bool admits(const Span& span) override {
    if (is_ahead()) return !span.write && owner_.uses_.is_read_only(span);
    owner_.uses_.add(span, *this);
    if (const uint8_t* const first = owner_.memory_.resolve_overrun(span);
        first != nullptr && !owner_.uses_.is_read_only(span))
      owner_.writes_.complete({first, span.end() - span.address});
    return true;
  }
  bool may_stage(const Span& span) const override {
    return staged_->bytes() + uint64_t{span.bytes} * span.rows <= kMostStagedBytes &&
           owner_.uses_.is_written(span);
  }
  void complete_writes() override { owner_.writes_.complete_all(); }
  void hold_others() override { owner_.hold(false); }
  void flush_others() override { owner_.hold(true); }

  /// Gives false if the piece must wait for its turn.
  bool run(Made& made, bool ahead) {
    staged_ = ahead ? &made.writes : nullptr;
    made.maker = std::this_thread::get_id();
    if (!ahead) owner_.writes_.add(made.writes, made.maker);
    try {
      if (next_block) source->start(*std::exchange(next_block, std::nullopt));
      if (!source->pull(made.piece, *this)) return false;
      owner_.finish_(made.piece, made.totals, *source);
    } catch (...) {
      made.error = std::current_exception();
      made.piece.progress = Progress::kFaulted;
    }
    return true;
  }

  /// A pull never makes this false, so no thread can be further on than a flush would take it.
  bool has_room() const {
    return open || (goes_on && ready_weight < kRowWeight && (ready.size() < 2 || streams(*ready.back())));
  }
  bool can_run_ahead() const { return !is_running && !is_stuck && has_room(); }

  const std::unique_ptr<BlockSource> source;
  std::optional<uint64_t> next_block;
  std::deque<std::unique_ptr<Made>> ready;
  uint64_t ready_weight = 0;
  /// The piece after those, if it has had to wait.
  std::unique_ptr<Made> open;
  /// Whether the next piece may begin ahead of its turn.
  bool goes_on = false;
  bool is_running = false;
  /// Nothing has changed since `open` had to wait.
  bool is_stuck = false;
  bool is_offered = false;
  uint64_t pulled_in_row = 0;  ///< By weight.

 private:
  RunAhead& owner_;
};

RunAhead::RunAhead(size_t cores, size_t threads, const Buffers& memory, MakeSource make_source, Finish finish)
    : most_workers_(std::min(threads - 1, cores)),
      budget_bytes_((most_workers_ + 1) * kBytesOfThread),
      make_source_(std::move(make_source)),
      finish_(std::move(finish)),
      memory_(memory),
      uses_(memory),
      cores_(cores) {}

RunAhead::~RunAhead() { stop(); }

void RunAhead::stop() {
  {
    const Lock lock(mutex_);
    is_stopped_ = true;
  }
  job_offered_.notify_all();
  for (std::thread& worker : workers_) worker.join();
  workers_.clear();
  writes_.complete_all();
}

void RunAhead::start(size_t core, uint64_t block) {
  if (!cores_[core]) {
    cores_[core] = std::make_unique<Core>(*this, make_source_());
    // First rows of all lengths, so that the cores do not all want their next at once.
    cores_[core]->pulled_in_row = (cores_.size() - 1 - core) * kRowWeight / cores_.size();
  }
  Core& own = *cores_[core];
  const Lock lock(mutex_);
  own.next_block = block;
  own.goes_on = own.source->may_run_ahead();
  offer(own);
}

void RunAhead::set_cycle(size_t core, uint64_t cycle) { cores_[core]->source->set_cycle(cycle); }

void RunAhead::expect_pull(size_t core) {
  Core& own = *cores_[core];
  const Lock lock(mutex_);
  if (!own.is_offered) return;
  withdraw(own);
  own.is_offered = true;
  offered_.insert(offered_.begin() + static_cast<ptrdiff_t>(urgent_++), &own);
  wake_worker();
}

RunAhead::Made& RunAhead::pull(size_t core) {
  Core& own = *cores_[core];
  Lock lock(mutex_);
  if (pulled_ && spare_bytes_ < budget_bytes_) {
    spare_bytes_ += pulled_->bytes;
    spare_.push_back(std::move(pulled_));
  }
  while (own.ready.empty()) {
    if (!own.is_running) {
      make_piece(own, false, lock);
      release();
    } else if (!run_next_job(lock)) {
      piece_made_.wait(lock);
    }
  }
  pulled_ = std::move(own.ready.front());
  own.ready.pop_front();
  Made& made = *pulled_;
  own.ready_weight -= made.weight;
  bytes_ahead_ -= made.bytes;
  pulled_steps_ += made.piece.steps;
  made.piece.leads_on =
      !ends_run(made.piece) && streams(made) && own.pulled_in_row + made.weight < kRowWeight;
  own.pulled_in_row = made.piece.leads_on ? own.pulled_in_row + made.weight : 0;
  // Its next turn comes after those of the others, unless there are too few to keep the threads busy.
  withdraw(own);
  if (!made.piece.leads_on || offered_.empty()) offer(own);
  wake_worker();
  lock.unlock();
  writes_.add(made.writes, made.maker);
  if (made.error) std::rethrow_exception(std::exchange(made.error, nullptr));
  return made;
}

void RunAhead::make_piece(Core& core, bool is_ahead, Lock& lock) {
  std::unique_ptr<Made> made = std::move(core.open);
  if (made) {
    bytes_ahead_ -= made->bytes;
  } else if (spare_.empty()) {
    made = std::make_unique<Made>();
  } else {
    made = std::move(spare_.back());
    spare_.pop_back();
    spare_bytes_ -= made->bytes;
  }
  core.is_running = true;
  running_ahead_ += is_ahead ? 1 : 0;
  lock.unlock();
  if (is_ahead) writes_.make_own();
  const bool is_whole = core.run(*made, is_ahead);
  made->bytes = bytes_of(*made);
  if (is_whole) made->weight = weight_of(*made);
  lock.lock();
  running_ahead_ -= is_ahead ? 1 : 0;
  core.is_running = false;
  core.is_stuck = !is_whole;
  bytes_ahead_ += made->bytes;
  if (is_whole) {
    core.goes_on = !ends_run(made->piece) && core.source->may_run_ahead();
    core.ready_weight += made->weight;
    core.ready.push_back(std::move(made));
  } else {
    core.open = std::move(made);
  }
  if (is_ahead) piece_made_.notify_one();
}

void RunAhead::offer(Core& core) {
  if (most_workers_ != 0 && core.can_run_ahead() && !std::exchange(core.is_offered, true))
    offered_.push_back(&core);
}

void RunAhead::withdraw(Core& core) {
  if (!std::exchange(core.is_offered, false)) return;
  const auto place = std::find(offered_.begin(), offered_.end(), &core);
  if (static_cast<size_t>(place - offered_.begin()) < urgent_) --urgent_;
  offered_.erase(place);
}

bool RunAhead::has_job() const {
  return !offered_.empty() && !is_held_ && (urgent_ != 0 || bytes_ahead_ < budget_bytes_);
}

void RunAhead::wake_worker() {
  if (!has_job()) return;
  if (idle_workers_ != 0) return job_offered_.notify_one();
  if (workers_.size() == most_workers_ || pulled_steps_ < kStepsBeforeThreads) return;
  try {
    workers_.emplace_back(&RunAhead::work, this);
  } catch (const std::system_error&) {
    // The host has no more to give, and none is needed.
    most_workers_ = workers_.size();
  }
}

bool RunAhead::run_next_job(Lock& lock) {
  if (!has_job()) return false;
  Core& core = *offered_.front();
  withdraw(core);
  // Only what its next turn will take, unless the threads have nothing else to do.
  const auto is_needed = [&] {
    return core.pulled_in_row + core.ready_weight < kRowWeight || offered_.empty();
  };
  while (core.can_run_ahead() && is_needed() && !is_held_ && !is_stopped_) make_piece(core, true, lock);
  return true;
}

void RunAhead::work() {
  Lock lock(mutex_);
  while (!is_stopped_) {
    if (run_next_job(lock)) continue;
    ++idle_workers_;
    job_offered_.wait(lock);
    --idle_workers_;
  }
}

void RunAhead::hold(bool flushes) {
  // Only this thread writes these two.
  if (flushes ? has_flushed_ : is_held_) return;
  Lock lock(mutex_);
  is_held_ = true;
  has_flushed_ = flushes;
  piece_made_.wait(lock, [&] { return running_ahead_ == 0; });
  if (!flushes) return;
  for (const std::unique_ptr<Core>& core : cores_) {
    if (!core) continue;
    core->is_stuck = false;
    while (core->can_run_ahead()) make_piece(*core, true, lock);
  }
}

void RunAhead::release() {
  if (!is_held_) return;
  is_held_ = has_flushed_ = false;
  for (const std::unique_ptr<Core>& core : cores_) {
    if (!core) continue;
    core->is_stuck = false;
    offer(*core);
  }
}

}  // namespace aivsim
