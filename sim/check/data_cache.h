// The lines of GM that a block's scalar unit holds. Nothing keeps them coherent with memory but a flush.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "sim/check/races.h"
#include "sim/check/time_map.h"

namespace aivsim {

class DataCache {
 public:
  /// Each mask has a bit for each byte.
  struct Line {
    uint64_t dirty = 0;
    Accessor store{};
    Time stored_at = 0;
    uint64_t stale = 0;
    Accessor writer{};  ///< Of the stale bytes.
    uint64_t writer_block = 0;
  };
  /// Takes the address of a dirty line.
  using WriteBackLine = std::function<void(uint64_t, const Line&)>;

  explicit DataCache(Races& races) : races_(races) {}

  const ByteRange& hull() const { return hull_; }

  /// A scalar load or store by `block`, whose cache this is.
  void access(uint64_t block, const Accessor& accessor, const ByteRange& bytes, Time time,
              const WriteBackLine& evict);
  /// An access of that block which goes past the cache.
  void bypass(uint64_t block, const Accessor& accessor, const Rows& rows);
  /// A write to memory by any block.
  void outdate(uint64_t block, const Accessor& writer, const Rows& rows);

  void for_each_dirty(const WriteBackLine& visit) const;
  /// Drops the lines that these bytes lie in.
  void flush(const ByteRange& bytes, const WriteBackLine& write_back);

  /// The first run of bytes that a mask has in the line at `address`.
  static ByteRange first_run(uint64_t address, uint64_t mask);
  /// The bytes of the line at `address` that are among the rows.
  static uint64_t mask_of(uint64_t address, const Rows& rows);

 private:
  using Lines = std::map<uint64_t, Line>;

  /// Calls `visit(address, line, mask)` for each line that the rows touch.
  template <class Visitor>
  void for_each_in(const Rows& rows, const Visitor& visit);

  Races& races_;
  Lines lines_;
  std::deque<uint64_t> oldest_first_;
  ByteRange hull_;
};

}  // namespace aivsim
