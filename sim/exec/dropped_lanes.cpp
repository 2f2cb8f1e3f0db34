#include "sim/exec/dropped_lanes.h"

#include <utility>

namespace aivsim {

DroppedLanes::DroppedLanes(const Code& code)
    : uses_(code.insts.size()), handed_on_(code.insts.size()), used_(code.vector_slots) {
  for (const VectorFunction& function : code.functions) {
    const uint32_t first = function.begin + 1;
    const auto body = std::span(code.insts).subspan(first, code.insts[function.begin].target - first);
    for (const Inst& inst : body) {
      if (inst.step == Step::kRun && !inst.folded) uses_[inst.id] = LaneUse(inst);
    }
    find_live_registers(body);
  }
}

void DroppedLanes::make_live_before(const Inst& inst, Live& live) const {
  for_each_vector(inst, true, [&](uint32_t reg) { live.erase(reg); });
  for (const RegId result : inst.out) {
    for (auto& entry : live) {
      if (result == RegId{entry.second, RegFile::kMask}) entry.second = kNoMask;
    }
  }
  uint32_t mask = uses_[inst.id].mask;
  for_each_vector(inst, false, [&](uint32_t reg) {
    add_read(live, reg, mask);
    if (uses_[inst.id].rule == LaneUse::Rule::kSelect) mask = kNoMask;
  });
}

void DroppedLanes::add_read(Live& live, uint32_t reg, uint32_t mask) {
  uint32_t& known = live.try_emplace(reg, mask).first->second;
  if (known != mask) known = kNoMask;
}

void DroppedLanes::find_live_registers(std::span<const Inst> body) {
  // Every jump lands just after a step that ends a basic block.
  std::map<uint32_t, Live> at_start;
  for (bool changed = true; changed;) {
    changed = false;
    Live live;
    Live at_end;
    uint32_t end = 0;
    for (size_t index = body.size(); index-- != 0;) {
      const Inst& inst = body[index];
      if (inst.step == Step::kRun) {
        for_each_vector(inst, true, [&](uint32_t reg) {
          if (const auto entry = at_end.extract(reg)) handed_on_[end].emplace_back(reg, entry.mapped());
        });
        make_live_before(inst, live);
        continue;
      }
      changed = std::exchange(at_start[inst.id + 1], live) != live || changed;
      if (inst.step == Step::kJump) live.clear();
      if (inst.step != Step::kEndFunction) {
        for (const auto& [reg, mask] : at_start[inst.target]) add_read(live, reg, mask);
      }
      end = inst.id;
      at_end = live;
      handed_on_[end].clear();
    }
  }
}

void DroppedLanes::trace_back(const Inst& end, size_t first, const Mask* masks, Piece& piece) {
  used_.clear();
  for (const auto& [reg, mask] : handed_on_[end.id])
    used_.set(reg, mask == kNoMask ? kVectorBytes : LaneUse::active_bytes(masks[mask]));
  size_t span = piece.spans.size();
  for (size_t index = piece.events.size(); index-- > first;) {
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
  short_masks_.clear();
}

}  // namespace aivsim
