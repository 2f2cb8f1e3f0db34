#include "sim/exec/dropped_lanes.h"

#include <map>
#include <utility>

namespace aivsim {
namespace {

constexpr uint32_t kNoMask = LaneUse::kNoMask;

using Live = std::map<uint32_t, uint32_t>;

void add_read(Live& live, uint32_t reg, uint32_t mask) {
  uint32_t& known = live.try_emplace(reg, mask).first->second;
  if (known != mask) known = kNoMask;
}

void make_live_before(const Inst& inst, const LaneUse& use, Live& live) {
  for_each_vector(inst, true, [&](uint32_t reg) { live.erase(reg); });
  for (const RegId result : inst.out) {
    for (auto& entry : live) {
      if (result == RegId{entry.second, RegFile::kMask}) entry.second = kNoMask;
    }
  }
  uint32_t mask = use.mask;
  for_each_vector(inst, false, [&](uint32_t reg) {
    add_read(live, reg, mask);
    if (use.rule == LaneUse::Rule::kSelect) mask = kNoMask;
  });
}

void find_live_registers(std::span<const Inst> body, LiveLanes& lanes) {
  // Every jump lands just after a step that ends a basic block.
  std::map<uint32_t, Live> at_start;
  for (bool changed = true; changed;) {
    changed = false;
    Live live;
    for (size_t index = body.size(); index-- != 0;) {
      const Inst& inst = body[index];
      if (inst.step == Step::kRun) {
        make_live_before(inst, lanes.uses[inst.id], live);
        continue;
      }
      changed = std::exchange(at_start[inst.id + 1], live) != live || changed;
      if (inst.step == Step::kJump) live.clear();
      if (inst.step != Step::kEndFunction) {
        for (const auto& [reg, mask] : at_start[inst.target]) add_read(live, reg, mask);
      }
      lanes.live[inst.id].assign(live.begin(), live.end());
    }
  }
}

}  // namespace

LiveLanes::LiveLanes(const Code& code) : uses(code.insts.size()), live(code.insts.size()) {
  for (const VectorFunction& function : code.functions) {
    const uint32_t first = function.begin + 1;
    const auto body = std::span(code.insts).subspan(first, code.insts[function.begin].target - first);
    for (const Inst& inst : body) {
      if (inst.step == Step::kRun && !inst.folded) uses[inst.id] = LaneUse(inst);
    }
    find_live_registers(body, *this);
  }
}

/// A basic block is skipped if it has no short mask and all that it hands on is used.
void DroppedLanes::settle(const Mask* masks, Piece& piece) {
  bool is_following = false;
  for (auto block = blocks_.rbegin(); block != blocks_.rend(); ++block) {
    bool drops = !short_masks_.empty() && short_masks_.back().event >= block->first_event;
    const bool is_last = block == blocks_.rbegin();
    if (!is_following && !drops && !is_last) continue;
    if (!is_following) used_.clear();
    for (const auto& [reg, mask] : live_[block->end]) {
      if (!is_following)
        used_.set(reg, is_last && mask != kNoMask ? LaneUse::active_bytes(masks[mask]) : kVectorBytes);
      drops = used_.of_live(reg) < kVectorBytes || drops;
    }
    is_following = drops || is_last;
    if (is_following) trace_back(*block, piece);
  }
  forget();
}

void DroppedLanes::trace_back(const BasicBlock& block, Piece& piece) {
  size_t span = block.end_span;
  for (size_t index = block.end_event; index-- > block.first_event;) {
    const Event& event = piece.events[index];
    span -= event.spans;
    uint32_t active = kVectorBytes;
    if (!short_masks_.empty() && short_masks_.back().event == index) {
      active = short_masks_.back().bytes;
      short_masks_.pop_back();
    }
    const LaneUse::Rule rule = uses_[event.inst->id].rule;
    const uint32_t used = used_.step_back(*event.inst, rule, active);
    if (rule == LaneUse::Rule::kLoad && used < kVectorBytes)
      piece.tails.push_back({span, static_cast<uint32_t>(piece.spans[span].bytes * used / kVectorBytes)});
  }
}

}  // namespace aivsim
