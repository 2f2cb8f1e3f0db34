// The UBs of a launch's cores and their shadows, side by side, so that the host can give them huge pages.
#pragma once

#include <span>

#include "isa/types/registers.h"
#include "sim/io/pages.h"

namespace aivsim {

class UbPool {
 public:
  UbPool(size_t count, size_t ub_bytes) : ub_bytes_(ub_bytes), bytes_(count * ub_bytes) {
    prefer_huge_pages(bytes_.data(), bytes_.size());
  }

  /// It lasts as long as the pool.
  std::span<uint8_t> take() { return std::span(bytes_).subspan(taken_++ * ub_bytes_, ub_bytes_); }

 private:
  size_t ub_bytes_;
  SparseVector<uint8_t> bytes_;
  size_t taken_ = 0;
};

}  // namespace aivsim
