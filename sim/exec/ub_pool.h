// The UBs of a launch's cores and their shadows, side by side, so that the host can give them huge pages.
#pragma once

#include <span>

#include "sim/io/pages.h"

namespace aivsim {

/// The last one's memory is kept for the next, since the host takes as long to clear it as a small launch
/// runs.
class UbPool {
 public:
  UbPool(size_t count, size_t ub_bytes);
  UbPool(const UbPool&) = delete;
  UbPool& operator=(const UbPool&) = delete;
  ~UbPool();

  /// It may hold anything, and lasts as long as the pool.
  std::span<uint8_t> take() { return std::span(bytes_).subspan(taken_++ * ub_bytes_, ub_bytes_); }

 private:
  size_t ub_bytes_;
  SparseVector<uint8_t> bytes_;
  size_t taken_ = 0;
};

}  // namespace aivsim
