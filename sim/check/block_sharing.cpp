#include "sim/check/block_sharing.h"

#include <utility>

namespace aivsim {
namespace {

constexpr size_t kMostOpenReads = 4;
constexpr ByteRange kAllBytes{0, UINT64_MAX};

}  // namespace

void BlockSharing::add(const Accessor& accessor, const Rows& rows, Time time) {
  AccessHistory& history = stretch_.try_emplace(accessor.key(), Tracker{accessor}).first->second.history;
  history.add(rows, std::max(time, history.latest()));
}

void BlockSharing::record(const Accessor& accessor, std::span<const Rows> touched) {
  if (!is_cut_) return;
  for (const Rows& rows : touched) add(accessor, rows, clocks_.now(accessor.pipe));
}

void BlockSharing::follow(const Event& event, std::span<const Span> spans) {
  const Pipe pipe = event.on.pipe;
  for (const Span& span : spans) {
    if (span.space == Space::kGm) {
      const ByteRange in_ub =
          pipe == Pipe::kMte2 ? ByteRange{spans.back().address, spans.back().end()} : ByteRange{};
      access({event.inst, event.inst, pipe, span.space, span.write, span.atomic}, span, in_ub);
    } else if (pipe == Pipe::kScalar && !span.write && !reads_.empty()) {
      look_at_reads(span);
    }
  }
}

void BlockSharing::access(const Accessor& accessor, const Span& span, const ByteRange& in_ub) {
  shared_.enter(round_);
  const Rows rows = Rows::of(span);
  use_caches(accessor, rows);
  const std::pair here(accessor.inst, span.address);
  const bool repeats = std::exchange(last_access_, here) == here && is_last_seen_;
  is_last_seen_ = false;
  if (block_ >= Signals::kMostBlocks) return;
  Signals& signals = shared_.signals();
  const bool is_scalar = accessor.pipe == Pipe::kScalar;
  const uint64_t extent = span.end() - span.address;
  if (span.write ? span.atomic && is_scalar : extent <= Signals::kMostReadBytes) {
    Read read{accessor, clocks_.now(accessor.pipe), in_ub, repeats, signals.words_in(rows.hull(), block_)};
    if (is_scalar) {
      see(read, true);
    } else {
      if (reads_.size() == kMostOpenReads) reads_.erase(reads_.begin());
      reads_.push_back(std::move(read));
    }
  }
  if (!span.write || extent > Signals::kMostWrittenBytes || !signals.may_signal(*accessor.inst)) return;
  if (is_scalar) last_signal_ = clocks_.now(Pipe::kScalar);
  const Clock complete = is_scalar ? clocks_.publish(Pipe::kScalar) : clocks_.known(accessor.pipe);
  signals.write(span.address, {span.end(), accessor.inst, block_, complete, known_, span.atomic});
}

void BlockSharing::follow_warp(const Accessor& accessor, const Rows& rows) {
  shared_.enter(round_);
  use_caches(accessor, rows);
  const Inst& inst = *accessor.inst;
  if (has_acquired_) shared_.signals().add_acquired(inst);
  if (inst.in_while) shared_.signals().add_poll(inst);
  const ThreadWork work = inst.form.info->thread_work;
  has_acquired_ = has_acquired_ || work == ThreadWork::kUncachedLoad || work == ThreadWork::kAtomic;
}

void BlockSharing::use_caches(const Accessor& accessor, const Rows& rows) {
  const bool is_cached = accessor.inst->form.info->caching == Caching::kCached;
  if (is_cached) {
    cache_.access(block_, accessor, rows.hull(), clocks_.now(Pipe::kScalar), write_back(WriteBack::kFlushed));
    caches_.hull.include(cache_.hull());
  } else {
    cache_.bypass(block_, accessor, rows);
  }
  if (accessor.write) outdate(accessor, rows, is_cached);
}

void BlockSharing::outdate(const Accessor& writer, const Rows& rows, bool is_cached) {
  if (!caches_.hull.meets(rows.hull())) return;
  for (DataCache& cache : caches_.all) {
    if (cache.hull().meets(rows.hull()) && (&cache != &cache_ || !is_cached))
      cache.outdate(block_, writer, rows);
  }
}

void BlockSharing::look_at_reads(const Span& scalar_load) {
  const Time finished = clocks_.finished(Pipe::kScalar, Pipe::kMte2);
  for (auto read = reads_.begin(); read != reads_.end() && read->time <= finished;) {
    const bool is_direct = read->in_ub.meets({scalar_load.address, scalar_load.end()});
    if (is_direct || !std::exchange(read->is_seen, true)) see(*read, is_direct);
    read = is_direct ? reads_.erase(read) : read + 1;
  }
}

/// If it is not direct, the scalar unit may have had the value by way of a vector function.
void BlockSharing::see(const Read& read, bool is_direct) {
  Signals& signals = shared_.signals();
  const Inst& reader = *read.accessor.inst;
  is_last_seen_ = is_last_seen_ || last_access_.first == &reader;
  if (read.repeats || (is_direct && reader.in_while)) signals.add_poll(reader);
  Knowledge known = known_;
  bool is_news = false;
  for (const Signals::Word& word : read.words) {
    signals.add_seen(reader, *word.writer);
    is_news = known.learn(word.known) || is_news;
    is_news = (word.block != block_ && known.learn(word.block, word.clock)) || is_news;
  }
  if (!is_news) return;
  // Without room, the open stretch is taken to have known it all along, which can only hide a race.
  if (signals.has_room()) end_stretch();
  known_ = std::move(known);
}

DataCache::WriteBackLine BlockSharing::write_back(WriteBack kind) {
  return [this, kind](uint64_t address, const DataCache::Line& line) {
    // Whoever sees a signal has seen its line come back.
    const bool is_signal = kind == WriteBack::kFlushed && line.stored_at == last_signal_;
    const Time time = is_signal ? line.stored_at : clocks_.now(Pipe::kScalar);
    Accessor store = line.store;
    store.write_back = kind;
    for (uint64_t rest = line.dirty; rest != 0;) {
      const ByteRange run = DataCache::first_run(address, rest);
      const Rows rows{run.begin, run.end - run.begin};
      add(store, rows, time);
      // Another core may have fetched the line since the store.
      if (kind == WriteBack::kFlushed) outdate(line.store, rows, true);
      rest &= ~DataCache::mask_of(address, rows);
    }
    store.write_back = WriteBack::kWholeLine;
    add(store, {address, kCacheLineBytes}, time);
  };
}

void BlockSharing::flush(std::span<const Span> line) {
  cache_.flush(line.empty() ? kAllBytes : ByteRange{line[0].address, line[0].end()},
               write_back(WriteBack::kFlushed));
}

void BlockSharing::end_stretch() {
  for (const auto& [key, tracker] : trackers_) {
    if (!is_cut_ && !tracker.history.empty() && tracker.accessor.space == Space::kGm)
      shared_.add(block_, tracker.accessor, tracker.history, known_);
  }
  for (auto& [key, tracker] : stretch_)
    shared_.add(block_, tracker.accessor, std::move(tracker.history), known_);
  stretch_.clear();
  is_cut_ = true;
}

void BlockSharing::end_round() {
  shared_.enter(round_++);
  cache_.for_each_dirty(write_back(WriteBack::kUnflushed));
  for (auto& [key, tracker] : trackers_) {
    if (!is_cut_ && !tracker.history.empty() && tracker.accessor.space == Space::kGm)
      shared_.add(block_, tracker.accessor, std::exchange(tracker.history, {}), known_);
  }
  end_stretch();
  is_cut_ = has_acquired_ = false;
  known_ = {};
  reads_.clear();
}

void BlockSharing::finish() {
  cache_.flush(kAllBytes, [](uint64_t /*address*/, const DataCache::Line& /*line*/) {});
  round_ = 0;
  last_access_ = {};
  last_signal_ = 0;
}

}  // namespace aivsim
