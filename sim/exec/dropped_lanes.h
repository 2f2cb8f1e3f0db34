// Finds the loads of lowered code whose upper lanes are all masked off before anything comes of them.
//
// Lanes are followed through one basic block, and beyond it only where every later use is under one mask that
// exists by then.
#pragma once

#include <map>

#include "isa/lower/code.h"
#include "sim/exec/lane_use.h"
#include "sim/stream/piece.h"

namespace aivsim {

/// A piece never ends within a basic block, so all the executors of a launch can share one of these.
class DroppedLanes {
 public:
  explicit DroppedLanes(const Code& code);

  /// Call before each Step::kRun of a vector function. It is about to become the piece's next event.
  void before(const Inst& inst, const Mask* masks, const uint64_t* scalars, const Piece& piece) {
    const uint32_t active = uses_[inst.id].active_bytes(inst, masks, scalars);
    if (active < kVectorBytes) short_masks_.push_back({piece.events.size(), active});
  }

  /// Call before each other step, which ends a basic block that began with event `first`. Adds to
  /// `piece.tails`.
  void settle(const Inst& end, size_t first, const Mask* masks, Piece& piece) {
    bool any_short = !short_masks_.empty();
    for (const auto& [reg, mask] : handed_on_[end.id])
      any_short = any_short || (mask != kNoMask && LaneUse::is_short(masks[mask]));
    if (any_short) trace_back(end, first, masks, piece);
  }

 private:
  static constexpr uint32_t kNoMask = LaneUse::kNoMask;

  struct ShortMask {
    size_t event;
    uint32_t bytes;
  };

  /// Vector registers and stack slots that will be read, each with the mask that all those reads are under.
  using Live = std::map<uint32_t, uint32_t>;

  static void add_read(Live& live, uint32_t reg, uint32_t mask);
  void find_live_registers(std::span<const Inst> body);
  void make_live_before(const Inst& inst, Live& live) const;
  void trace_back(const Inst& end, size_t first, const Mask* masks, Piece& piece);

  std::vector<LaneUse> uses_;  ///< By Inst::id.
  /// By the Inst::id of a step that ends a basic block: what is live there among the block's own results.
  std::vector<std::vector<std::pair<uint32_t, uint32_t>>> handed_on_;
  std::vector<ShortMask> short_masks_;
  UsedLanes used_;
};

}  // namespace aivsim
