// Which lines of GM are in L2. The oldest line makes room for a new one, and is written back if dirty.
#pragma once

#include <array>
#include <cstdint>
#include <span>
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
  struct Page {
    /// For each line, the number of the allocation that last brought it in, from 1.
    std::array<uint64_t, kPageLines> numbers{};
    uint64_t newest = 0;  ///< None of them is greater.
  };

  /// Returns the hits, and adds only the write-backs to `traffic`.
  uint64_t touch(std::span<uint64_t> lines, bool write, bool allocate, Traffic& traffic);

  uint64_t capacity_;
  uint64_t allocations_ = 0;
  std::unordered_map<uint64_t, Page> pages_;
  uint64_t pages_kept_ = 0;  ///< When those that hold nothing were last dropped.
  /// By allocation number, modulo the capacity.
  std::vector<uint8_t> dirty_;
};

}  // namespace aivsim
