// One block's part in global memory as the others see it: its signals, its data cache, and what it has
// touched between the signals that it has seen.
#pragma once

#include "sim/check/data_cache.h"
#include "sim/check/shared_memory.h"

namespace aivsim {

/// What one accessor has touched.
struct Tracker {
  Accessor accessor;
  AccessHistory history{};
  uint64_t reported_at = 0;  ///< So that the rows of one access count once.
};
using Trackers = std::unordered_map<uint64_t, Tracker>;  ///< By Accessor::key().

/// The data caches of all cores.
struct DataCaches {
  std::deque<DataCache> all;
  ByteRange hull;
};

class BlockSharing {
 public:
  /// `trackers` has the block's accesses of this round, and `clocks` their order.
  BlockSharing(SharedMemory& shared, DataCaches& caches, Races& races, Trackers& trackers, PipeClocks& clocks)
      : shared_(shared),
        caches_(caches),
        cache_(caches.all.emplace_back(races)),
        trackers_(trackers),
        clocks_(clocks) {}

  void set_block(uint64_t block) { block_ = block; }

  /// Call with each access to GM, as the trackers get it.
  void record(const Accessor& accessor, std::span<const Rows> touched);
  /// Call then with the spans of an instruction outside a vector function.
  void follow(const Event& event, std::span<const Span> spans);
  void follow_warp(const Accessor& accessor, const Rows& rows);
  void flush(std::span<const Span> line);

  /// Takes the histories in GM from the trackers.
  void end_round();
  /// The block's end, which flushes the cache. Call end_round() first.
  void finish();

 private:
  /// A small read, which counts once the scalar unit has its value.
  struct Read {
    Accessor accessor;
    Time time = 0;
    ByteRange in_ub;
    /// The block's last access to GM was the same one.
    bool repeats = false;
    std::vector<Signals::Word> words;
    bool is_seen = false;
  };

  void access(const Accessor& accessor, const Span& span, const ByteRange& in_ub);
  void use_caches(const Accessor& accessor, const Rows& rows);
  void outdate(const Accessor& writer, const Rows& rows, bool is_cached);
  void look_at_reads(const Span& scalar_load);
  void see(const Read& read, bool is_direct);
  void add(const Accessor& accessor, const Rows& rows, Time time);
  DataCache::WriteBackLine write_back(WriteBack kind);
  void end_stretch();

  SharedMemory& shared_;
  DataCaches& caches_;
  DataCache& cache_;
  Trackers& trackers_;
  PipeClocks& clocks_;
  uint64_t block_ = 0;
  uint64_t round_ = 0;  ///< Barriers across cores that it has passed.
  Knowledge known_;
  /// Whether it has learnt anything in this round. Until then, `trackers_` serves for its plain accesses.
  bool is_cut_ = false;
  Trackers stretch_;
  std::vector<Read> reads_;
  /// The instruction and the address of the last access to GM, if the scalar unit has had its value.
  std::pair<const Inst*, uint64_t> last_access_{};
  bool is_last_seen_ = false;
  Time last_signal_ = 0;  ///< On the scalar unit.
  /// Whether its threads have looked at a word that may be another block's signal.
  bool has_acquired_ = false;
};

}  // namespace aivsim
