// Which lines of GM are in L2. The oldest line makes room for a new one, and is written back if dirty.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace aivsim {

class L2Cache {
 public:
  explicit L2Cache(uint64_t lines) : capacity_(lines) {}

  /// In lines.
  struct Traffic {
    uint64_t hits = 0;
    uint64_t memory_reads = 0;
    uint64_t memory_writes = 0;
  };

  /// Adds what touching lines `first` to `last` costs. Without `allocate`, misses go straight to memory.
  void access(uint64_t first, uint64_t last, bool write, bool allocate, Traffic& traffic);

 private:
  static constexpr uint64_t kPageLines = 1024;
  /// Lines of a page that came in one after another.
  struct Run {
    uint32_t first = 0;
    uint32_t end = 0;
    /// Of the allocation that brought in the first, from 1.
    uint64_t number = 0;
  };
  struct Page {
    /// In the order of their lines. They do not overlap, but may have been evicted since.
    std::vector<Run> runs;
    uint64_t newest = 0;  ///< No line's number is greater.
  };

  /// Returns the hits, and adds only the write-backs to `traffic`.
  uint64_t touch(Page& page, uint32_t first, uint32_t end, bool write, bool allocate, Traffic& traffic);
  /// Gives how many of those allocations' lines were dirty.
  uint64_t set_dirty(uint64_t number, uint64_t count, bool dirty);

  uint64_t capacity_;
  uint64_t allocations_ = 0;
  std::unordered_map<uint64_t, Page> pages_;
  uint64_t pages_kept_ = 0;  ///< When those that hold nothing were last dropped.
  /// A bit for each allocation number, modulo the capacity.
  std::vector<uint64_t> dirty_;
};

}  // namespace aivsim
