#include "sim/output/record/recording.h"

#include <utility>

namespace aivsim {
namespace {

constexpr size_t kTimesPerChunk = 1024;

}  // namespace

Recording::Recording(size_t cores) {
  while (cores_.size() < cores) cores_.emplace_back(spool_);
}

void Recording::add(size_t core, const Piece& piece) {
  if (piece.block >= blocks_.size()) blocks_.resize(piece.block + 1);
  blocks_[piece.block].core = core;
  blocks_[piece.block].pieces.push_back(spool_.write(piece));
}

void Recording::CoreTimes::add(size_t track, const Times& times) {
  std::vector<Times>& newest = tracks_[track].newest;
  newest.push_back(times);
  if (newest.size() >= kTimesPerChunk) spool_newest(track);
}

/// One that is long enough has a chunk to itself, which the spool then has only once.
void Recording::CoreTimes::add_call(std::span<const Times> all) {
  if (all.size() < kTimesPerChunk / 4) return TimesSink::add_call(all);
  spool_newest(kFunctionTrack);
  tracks_[kFunctionTrack].newest.assign(all.begin(), all.end());
  spool_newest(kFunctionTrack);
}

void Recording::CoreTimes::spool_newest(size_t track) {
  std::vector<Times>& newest = tracks_[track].newest;
  try {
    if (!error && !newest.empty())
      tracks_[track].spooled.push_back(spool_.write_once(std::as_bytes(std::span(newest))));
  } catch (const InputError&) {
    error = std::current_exception();
  }
  newest.clear();
}

Times Recording::CoreTimes::take(size_t track) {
  Track& queue = tracks_[track];
  if (queue.taken == queue.oldest.size()) {
    queue.taken = 0;
    if (queue.spooled.empty()) {
      queue.oldest = std::exchange(queue.newest, {});
    } else {
      const Spool::Chunk& chunk = queue.spooled.front();
      queue.oldest.resize(chunk.bytes / sizeof(Times));
      if (std::exchange(queue.oldest_offset, chunk.offset) != chunk.offset)
        spool_.read(chunk, queue.oldest.data());
      queue.spooled.pop_front();
    }
  }
  return queue.oldest.empty() ? Times{} : queue.oldest[queue.taken++];
}

Times Recording::CoreTimes::of(const Event& event) {
  const Pipe pipe = event.kind >= EventKind::kEnqueue ? Pipe::kScalar : event.on.pipe;
  if (event.kind == EventKind::kBeginFunction || event.kind == EventKind::kBeginThreads)
    return function_ = take(index_of(pipe));
  if (event.kind == EventKind::kEndFunction || event.kind == EventKind::kEndThreads)
    return {function_.retire, function_.retire, function_.retire};
  if (is_of_warp(event.kind)) return take(kWarpTrack);
  if (pipe != Pipe::kVector || event.kind == EventKind::kSync || event.kind == EventKind::kTransfer)
    return take(index_of(pipe));
  const Times inside = take(kFunctionTrack);
  const Cycle launched = function_.issue;
  if (launched == kUntimed || inside.issue == kUntimed) return {};
  return {launched + inside.dispatch, launched + inside.issue, launched + inside.retire, inside.port};
}

void Recording::play(const RecordedLaunch& launch, std::span<Listener* const> listeners) {
  for (const CoreTimes& core : cores_) {
    if (core.error) std::rethrow_exception(core.error);
  }
  for (Listener* listener : listeners) listener->begin_launch(launch);
  Piece piece;
  std::vector<Times> times;
  for (const Block& block : blocks_) {
    for (const Spool::Chunk& chunk : block.pieces) {
      spool_.read(chunk, piece);
      times.clear();
      for (const Event& event : piece.events) times.push_back(cores_[block.core].of(event));
      for (Listener* listener : listeners) listener->piece(block.core, piece, times);
    }
  }
  for (Listener* listener : listeners) listener->end_launch();
}

}  // namespace aivsim
