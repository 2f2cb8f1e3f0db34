// Keeps a launch's pieces and times until it is over, and then brings them together block by block.
//
// An event's time is known only long after its piece was made, and cores take turns as timing has them, so
// neither could be written down in a stable order as it happens.
#pragma once

#include <deque>
#include <optional>

#include "sim/output/record/spool.h"
#include "sim/stream/listener.h"

namespace aivsim {

class Recording {
 public:
  explicit Recording(size_t cores);

  void add(size_t core, const Piece& piece);
  TimesSink& sink(size_t core) { return cores_[core]; }

  /// Call once.
  void play(const RecordedLaunch& launch, std::span<Listener* const> listeners);

 private:
  /// A queue of times, most of it in the spool.
  struct Track {
    std::deque<Spool::Chunk> spooled;
    std::vector<Times> newest;
    std::vector<Times> oldest;
    /// Where the spool has `oldest`, which a call that comes again need not read again.
    std::optional<uint64_t> oldest_offset;
    size_t taken = 0;
  };

  class CoreTimes final : public TimesSink {
   public:
    explicit CoreTimes(Spool& spool) : spool_(spool) {}
    void add(size_t track, const Times& times) override;
    void add_call(std::span<const Times> all) override;
    Times take(size_t track);
    Times of(const Event& event);

    /// Of the spool. add() is called from a SystemC process, which no exception may leave.
    std::exception_ptr error;

   private:
    void spool_newest(size_t track);

    Spool& spool_;
    std::array<Track, kTracks> tracks_;
    Times function_;
  };

  struct Block {
    size_t core = 0;
    std::vector<Spool::Chunk> pieces;
  };

  Spool spool_;
  std::deque<CoreTimes> cores_;
  std::vector<Block> blocks_;
};

}  // namespace aivsim
