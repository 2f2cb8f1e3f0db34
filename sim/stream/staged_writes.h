// Writes to GM that a piece has made ahead of its turn, and that take effect when its turn comes.
#pragma once

#include <span>
#include <vector>

#include "sim/stream/written_bytes.h"

namespace aivsim {

/// Where rows go in the host's memory.
struct GmCopy {
  void make(const uint8_t* from, uint64_t from_stride) const;
  /// From its first byte to its last.
  std::span<const uint8_t> hull() const { return {to, stride * (rows - 1) + bytes}; }

  uint8_t* to;
  uint64_t stride;
  uint32_t bytes;
  uint32_t rows;
  /// Of the whole buffer.
  uint64_t buffer_bytes;
};

class StagedWrites {
 public:
  void add(const GmCopy& copy, const uint8_t* from, uint64_t from_stride);
  /// Stands for `written.add(offset, count)`.
  void add_written(WrittenBytes& written, uint64_t offset, uint64_t count) {
    marks_.push_back({&written, offset, count});
  }
  size_t bytes() const { return data_.size() + std::span(marks_).size_bytes(); }
  std::span<const GmCopy> copies() const { return copies_; }
  bool overlaps(std::span<const uint8_t> bytes) const;

  void commit() {
    commit_marks();
    make_copies();
    clear();
  }
  // Its steps. Only the last two change it.
  void make_copies() const;
  void commit_marks();
  void clear();

 private:
  struct Mark {
    WrittenBytes* written;
    uint64_t offset;
    uint64_t count;
  };

  std::vector<uint8_t> data_;
  std::vector<GmCopy> copies_;
  std::vector<Mark> marks_;
};

}  // namespace aivsim
