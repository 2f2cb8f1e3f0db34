// Collects races, one for each pair of source lines, and words them with their cures.
#pragma once

#include <bitset>
#include <map>

#include "isa/lower/code.h"
#include "sim/check/rows.h"
#include "sim/stream/buffers.h"
#include "sim/stream/piece.h"

namespace aivsim {

inline constexpr uint64_t kCacheLineBytes = 64;

/// A scalar store to GM reaches memory when its line of the data cache is written back, which may be at any
/// time until the line is flushed.
enum class WriteBack : uint8_t {
  kNone,
  kFlushed,    ///< Of the store's bytes, up to a flush.
  kUnflushed,  ///< The same, up to a barrier across cores or the block's end.
  kWholeLine   ///< Of the line's other bytes too, which are as they were loaded.
};

/// One way in which one instruction touches memory.
struct Accessor {
  const Inst* inst = nullptr;
  /// What the scalar unit ran or handed over: the instruction itself, or the start of its vector function.
  const Inst* command = nullptr;
  Pipe pipe = Pipe::kScalar;
  Space space = Space::kUb;
  bool write = false;
  bool atomic = false;
  WriteBack write_back = WriteBack::kNone;

  /// Differs between any two accessors of a kernel.
  uint64_t key() const {
    return uint64_t{inst->id} << 5U | static_cast<unsigned>(write_back) << 3U |
           (space == Space::kGm ? 4U : 0U) | (write ? 2U : 0U) | (atomic ? 1U : 0U);
  }
  bool conflicts_with(const Accessor& other) const {
    const bool by_line = write_back == WriteBack::kWholeLine || other.write_back == WriteBack::kWholeLine;
    return space == other.space && (by_line ? write && other.write : write || other.write) &&
           !(atomic && other.atomic);
  }
};

struct Race {
  Accessor earlier;
  Accessor later;
  ByteRange bytes;
  uint64_t earlier_block = 0;
  uint64_t later_block = 0;
  /// The later accessor had to wait for a set that comes after it in the program.
  bool deferred = false;
  /// The earlier of two copies into UB starts below the later and runs on into it. That is only a warning,
  /// because kernels of the PTO conformance suite count on the later copy landing last.
  bool overrun = false;
  uint64_t count = 1;
  /// The later accessor finds in the data cache what was there before the earlier one wrote.
  bool stale = false;
};

/// What is wrong in a race. Of two lines, only the first of these is reported.
enum class Hazard : uint8_t { kUnordered, kUnflushed, kStale, kSharedLine };

/// The flags that a kernel uses, by subject_index(). A cure must keep clear of them.
using UsedFlags = std::bitset<kSyncSubjects>;

class Races {
 public:
  void add(const Race& found);
  size_t size() const { return by_lines_.size(); }
  uint64_t added() const { return added_; }
  /// Unrolled code can have millions of pairs of lines that race. After this many errors, no more are kept.
  static constexpr size_t kMostErrors = 1000;
  bool is_full() const { return errors_ == kMostErrors; }
  std::vector<Diagnostic> describe(const Code& code, const Buffers& memory, const UsedFlags& used) const;

 private:
  using Line = std::pair<uint32_t, std::string_view>;
  struct Entry {
    /// An example of each way in which the two lines race, from the lowest block that shows it. Two lines
    /// in a loop can race in both directions, and each direction needs its own cure.
    std::map<std::tuple<Hazard, bool, bool, uint64_t, uint64_t>, Race> examples;
    std::map<Hazard, uint64_t> counts;
  };
  std::map<std::pair<Line, Line>, Entry> by_lines_;
  uint64_t added_ = 0;
  size_t errors_ = 0;
};

}  // namespace aivsim
