// Finds the loads of lowered code whose upper lanes are all masked off before anything comes of them.
//
// Lanes are followed back through all of a call that lies in one piece. Beyond its end they count as used,
// unless every later use is under one mask that exists by then.
#pragma once

#include "isa/lower/code.h"
#include "sim/exec/lane_use.h"
#include "sim/stream/piece.h"

namespace aivsim {

/// What the executors of a launch share of this.
struct LiveLanes {
  explicit LiveLanes(const Code& code);

  std::vector<LaneUse> uses;  ///< By Inst::id.
  /// By the Inst::id of a step that ends a basic block: the vector registers and stack slots that will be
  /// read, each with the mask that all those reads are under.
  std::vector<std::vector<std::pair<uint32_t, uint32_t>>> live;
};

class DroppedLanes {
 public:
  DroppedLanes(const LiveLanes& lanes, size_t vector_slots)
      : uses_(lanes.uses), live_(lanes.live), used_(vector_slots) {}

  /// Call before each Step::kRun of a vector function. It is about to become the piece's next event.
  void before(const Context& x, const Piece& piece) {
    const uint32_t active = uses_[x.inst->id].active_bytes(x);
    if (active < kVectorBytes) short_masks_.push_back({piece.events.size(), active});
  }

  /// Call before each other step, which ends a basic block that began with event `first`.
  void end_block(const Inst& end, size_t first, const Piece& piece) {
    blocks_.push_back({end.id, first, piece.events.size(), piece.spans.size()});
  }
  /// Call after the last basic block of a call or a piece. Adds to `piece.tails`.
  void settle(const Mask* masks, Piece& piece);
  /// For a piece that a fault has cut short.
  void forget() {
    blocks_.clear();
    short_masks_.clear();
  }

 private:
  struct ShortMask {
    size_t event;
    uint32_t bytes;
  };
  struct BasicBlock {
    uint32_t end;  ///< The Inst::id of the step after it.
    size_t first_event;
    size_t end_event;
    size_t end_span;
  };

  void trace_back(const BasicBlock& block, Piece& piece);

  std::span<const LaneUse> uses_;
  std::span<const std::vector<std::pair<uint32_t, uint32_t>>> live_;
  std::vector<ShortMask> short_masks_;
  std::vector<BasicBlock> blocks_;
  UsedLanes used_;
};

}  // namespace aivsim
