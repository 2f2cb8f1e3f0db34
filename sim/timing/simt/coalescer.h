// What the lanes of one access need together: passes over the banks of UB, and lines of GM.
#pragma once

#include "isa/ops/context.h"
#include "sim/config/config.h"

namespace aivsim {

struct LineRequest {
  uint64_t line = 0;
  uint32_t bytes = 0;
  /// Of an atomic access: how many updates of the line follow one another.
  uint16_t updates = 0;
  /// Whether each of them takes all the lanes that have different addresses.
  bool are_merged = false;
};

class Coalescer {
 public:
  explicit Coalescer(const Config& config) : config_(config) {}

  /// For an atomic access, the lanes in UB.
  uint32_t ub_passes(std::span<const Span> spans, bool atomic);
  /// Valid until the next call.
  std::span<const LineRequest> lines(std::span<const Span> spans, ThreadWork work);

 private:
  const Config& config_;
  std::vector<uint64_t> words_;
  std::vector<uint32_t> by_bank_;
  std::vector<LineRequest> lines_;
};

}  // namespace aivsim
