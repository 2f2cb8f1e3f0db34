// Signals through GM: a block that has seen another's word follows all that was complete when that was
// written.
//
// Which write a read has seen follows from the order of the pieces, in which their values were computed.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <unordered_map>

#include "sim/check/pipe_clocks.h"
#include "sim/check/races.h"

namespace aivsim {

/// For each block, the times up to which its accesses are known to be over.
class Knowledge {
 public:
  Time of(uint64_t block, Pipe pipe) const {
    return clocks_ && block < clocks_->size() ? (*clocks_)[block][index_of(pipe)] : 0;
  }
  /// Each gives whether that was news.
  bool learn(uint64_t block, const Clock& clock);
  bool learn(const Knowledge& other);

 private:
  /// Copies share it until one of them learns something.
  std::shared_ptr<std::vector<Clock>> clocks_;
};

/// What the blocks signal between two barriers across cores.
class Signals {
 public:
  /// In a launch of more blocks, no signal orders anything.
  static constexpr uint64_t kMostBlocks = 1024;
  static constexpr uint64_t kMostWrittenBytes = 512;
  static constexpr uint64_t kMostReadBytes = 4096;

  /// A small write, which may turn out to be a signal.
  struct Word {
    uint64_t end = 0;
    const Inst* writer = nullptr;
    uint64_t block = 0;
    /// What was complete before it, in that block and in the others.
    Clock clock{};
    Knowledge known{};
    /// Such an update passes on what the earlier ones did.
    bool is_atomic = false;
  };

  /// False once an instruction has written so many words that they must be data.
  bool may_signal(const Inst& writer) const;
  void write(uint64_t address, Word word);
  /// Those in these bytes that may bring `block` news.
  std::vector<Word> words_in(const ByteRange& bytes, uint64_t block) const;
  void add_seen(const Inst& reader, const Inst& writer) { readers_[&writer].insert(&reader); }
  void add_poll(const Inst& reader) { polls_.insert(&reader); }
  /// Threads are too many to follow one by one. So an instruction of theirs that a fence has followed is
  /// taken to come before one that has followed a volatile or uncached load, or the use of an atomic update's
  /// old value.
  void add_released(const Inst& inst) { released_.insert(&inst); }
  void add_acquired(const Inst& inst) { acquired_.insert(&inst); }

  /// What `block` has touched while it knew just so much. Each block's come in order.
  void add_accesses(uint64_t block, const Accessor& accessor, AccessHistory history, const Knowledge& known);
  /// Whether a block's accesses may be cut into still more such stretches.
  bool has_room() const { return stretch_count_ < kMostStretches; }

  /// Takes a race between blocks that barriers do not rule out. Gives an example that signals do not either.
  std::optional<Race> judge(const Race& race);
  /// For the next round.
  void clear();

 private:
  static constexpr size_t kMostWordsOfOneWriter = 1 << 14;
  static constexpr size_t kMostStretches = 1 << 15;

  struct Stretch {
    AccessHistory history;
    Knowledge known;
  };
  using ByBlock = std::map<uint64_t, std::vector<Stretch>>;

  bool is_excused(const Accessor& accessor, const Accessor& other) const;
  /// For the accessors and the blocks of `race`.
  static ByteRange unordered_bytes(const Race& race, std::vector<Stretch>& earlier, const Stretch& later);

  std::map<uint64_t, Word> words_;  ///< By address.
  std::unordered_map<const Inst*, size_t> word_counts_;
  std::map<const Inst*, std::set<const Inst*>> readers_;  ///< By the writer that they have seen.
  /// Loads and copies that wait for another block. They are meant to race.
  std::set<const Inst*> polls_;
  std::set<const Inst*> released_;
  std::set<const Inst*> acquired_;
  std::map<uint64_t, ByBlock> stretches_;  ///< By Accessor::key().
  size_t stretch_count_ = 0;
  bool has_too_many_blocks_ = false;
};

}  // namespace aivsim
