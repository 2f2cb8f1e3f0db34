// The geometry of accesses: ranges of bytes, and evenly spaced rows of them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "isa/ops/context.h"

namespace aivsim {

/// Starts out empty.
struct ByteRange {
  uint64_t begin = UINT64_MAX;
  uint64_t end = 0;

  bool empty() const { return begin >= end; }
  bool meets(const ByteRange& other) const { return begin < other.end && other.begin < end; }
  void include(const ByteRange& other) {
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }
};

/// `count` rows of `bytes` bytes, `stride` apart. There is a gap between each two.
struct Rows {
  uint64_t address = 0;
  uint64_t bytes = 0;
  uint64_t stride = 0;
  uint64_t count = 1;

  /// Rows that touch or overlap become one.
  static Rows of(uint64_t address, uint64_t bytes, uint64_t stride, uint64_t count) {
    if (count > 1 && stride > bytes) return {address, bytes, stride, count};
    return {address, stride * (count - 1) + bytes};
  }
  static Rows of(const Span& span) { return of(span.address, span.bytes, span.stride, span.rows); }

  ByteRange row(uint64_t index) const { return {address + index * stride, address + index * stride + bytes}; }
  ByteRange hull() const { return {address, row(count - 1).end}; }

  /// Takes in `next` if that lies alongside or below, as the next tile of a matrix does, or within.
  bool absorb(const Rows& next) {
    if (count > 1 && next.bytes == bytes && next.stride == stride && next.address == row(count).begin) {
      count += next.count;
      return true;
    }
    if (next.count != count || next.stride != stride || next.address - address > bytes) return false;
    *this = of(address, std::max(bytes, next.address - address + next.bytes), stride, count);
    return true;
  }
};

/// The first run of bytes that both hold; empty if there is none.
ByteRange first_overlap(const Rows& a, const Rows& b);

}  // namespace aivsim
