// Finds the loads whose upper lanes are all masked off before anything comes of them.
//
// A load has no mask, so the last one of a buffer reads on into whatever lies next. That is no race if the
// kernel drops those lanes. They are followed through one stretch of code without loops or branches, and
// beyond it only where every later use is under one mask that exists by then.
#pragma once

#include <map>

#include "isa/lower/code.h"
#include "sim/stream/piece.h"

namespace aivsim {

/// A piece never ends within a stretch, so all the executors of a launch can share one of these.
class DroppedLanes {
 public:
  explicit DroppedLanes(const Code& code);

  /// Call before each Step::kRun of a vector function. It is about to become the piece's next event.
  void before(const Inst& inst, const Mask* masks, const uint64_t* scalars, const Piece& piece) {
    const Use use = uses_[inst.id];
    if (use.mask != kNoMask) {
      if (is_short(masks[use.mask]))
        short_masks_.push_back({piece.events.size(), active_bytes(masks[use.mask])});
    } else if (use.rule == Rule::kSlice) {
      const uint64_t end = (scalars[inst.in[1].index] + 1) * (kVectorBytes / inst.form.width / 8);
      short_masks_.push_back(
          {piece.events.size(), static_cast<uint32_t>(std::min<uint64_t>(end, kVectorBytes))});
    }
  }

  /// Call before each other step, which ends a stretch that began with event `first`. Adds to `piece.tails`.
  void settle(const Inst& end, size_t first, const Mask* masks, Piece& piece) {
    bool any_short = !short_masks_.empty();
    for (const auto& [reg, mask] : handed_on_[end.id])
      any_short = any_short || (mask != kNoMask && is_short(masks[mask]));
    if (any_short) trace_back(end, first, masks, piece);
  }

 private:
  /// Lanes are counted in bytes, rounded up to the widest lane.
  static constexpr uint32_t kGrain = 8;
  static constexpr uint32_t kNoMask = UINT32_MAX;

  /// How much of its vector operands an instruction uses.
  enum class Rule : uint8_t {
    kAll,
    kLanewise,  ///< The lanes that are active and whose results are used.
    kActive,    ///< The active lanes.
    kSelect,    ///< As kLanewise for the first operand; for the second, the mask does not count.
    kSlice,     ///< Up to the end of the slice that its scalar names.
    kLoad,      ///< None, and its lanes come from consecutive bytes in order.
  };
  struct Use {
    Rule rule = Rule::kAll;
    uint32_t mask = kNoMask;
  };
  struct ShortMask {
    size_t event;
    uint32_t bytes;
  };

  /// Vector registers and stack slots that will be read, each with the mask that all those reads are under.
  using Live = std::map<uint32_t, uint32_t>;

  static bool is_short(const Mask& mask) { return (mask.words[3] >> (64 - kGrain)) == 0; }
  static uint32_t active_bytes(const Mask& mask);
  static Rule rule_of(const Inst& inst);
  static void add_read(Live& live, uint32_t reg, uint32_t mask);
  void find_live_registers(std::span<const Inst> body);
  void make_live_before(const Inst& inst, Live& live) const;
  void trace_back(const Inst& end, size_t first, const Mask* masks, Piece& piece);
  /// Returns how much of the instruction's results is used.
  uint32_t step_back(const Inst& inst, uint32_t active);

  std::vector<Use> uses_;  ///< By Inst::id.
  /// By the Inst::id of a step that ends a stretch: what is live there among the stretch's own results.
  std::vector<std::vector<std::pair<uint32_t, uint32_t>>> handed_on_;
  std::vector<ShortMask> short_masks_;
  std::vector<uint32_t> used_;  ///< By vector register or stack slot.
};

}  // namespace aivsim
