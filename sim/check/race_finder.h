// Finds the races of one launch from the pieces of its blocks, however they are interleaved.
#pragma once

#include <memory>

#include "sim/check/block_order.h"

namespace aivsim {

class RaceFinder {
 public:
  /// LaunchOrder describes the last three.
  explicit RaceFinder(FunctionPlans& plans, const Inst* ignored = nullptr, FlagPairs* flag_pairs = nullptr,
                      BufferBounds* bounds = nullptr)
      : launch_{plans, ignored, flag_pairs, bounds} {}

  void consume(const Piece& piece);
  /// Call once after the last piece. Blocks that a fault cut short count as far as they came.
  void finish();
  size_t count() const { return launch_.races.size(); }
  std::vector<Diagnostic> describe(const Code& code, const Buffers& memory) const {
    return launch_.races.describe(code, memory, launch_.used_flags);
  }
  const Inst* ignored() const { return launch_.ignored; }

 private:
  LaunchOrder launch_;
  std::map<uint64_t, std::unique_ptr<BlockOrder>> running_;
  std::vector<std::unique_ptr<BlockOrder>> idle_;
};

}  // namespace aivsim
