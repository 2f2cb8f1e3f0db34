// Writes to GM that a piece has made ahead of its turn, and that take effect when its turn comes.
#pragma once

#include <span>
#include <vector>

#include "isa/ops/context.h"
#include "sim/stream/written_bytes.h"

namespace aivsim {

class StagedWrites {
 public:
  /// `to` is the host's address of `dest`, whose rows come from `from`, `stride` apart.
  void add(uint8_t* to, const Span& dest, const uint8_t* from, uint64_t stride) {
    copies_.push_back({to, dest.stride, dest.bytes, dest.rows});
    for (size_t row = 0; row < dest.rows; ++row, from += stride)
      data_.insert(data_.end(), from, from + dest.bytes);
  }
  /// Stands for `written.add(offset, count)`.
  void add_written(WrittenBytes& written, uint64_t offset, uint64_t count) {
    marks_.push_back({&written, offset, count});
  }
  size_t bytes() const { return data_.size() + std::span(marks_).size_bytes(); }

  /// Leaves it empty.
  void commit() {
    const uint8_t* from = data_.data();
    for (const Copy& copy : copies_) {
      for (size_t row = 0; row < copy.rows; ++row, from += copy.bytes)
        std::memcpy(copy.to + row * copy.stride, from, copy.bytes);
    }
    for (const Mark& mark : marks_) mark.written->add(mark.offset, mark.count);
    data_.clear();
    copies_.clear();
    marks_.clear();
  }

 private:
  struct Copy {
    uint8_t* to;
    uint64_t stride;
    uint32_t bytes;
    uint32_t rows;
  };
  struct Mark {
    WrittenBytes* written;
    uint64_t offset;
    uint64_t count;
  };

  std::vector<uint8_t> data_;
  std::vector<Copy> copies_;
  std::vector<Mark> marks_;
};

}  // namespace aivsim
