#include "sim/exec/dropped_lanes.h"

#include <utility>

#include "sim/exec/operands.h"

namespace aivsim {
namespace {

/// A value that nothing reads counts as wholly used: only masks excuse a load.
constexpr uint32_t kUnread = UINT32_MAX;

bool has_dist(const Inst& inst, std::initializer_list<std::string_view> prefixes) {
  const std::vector<AttrSpec>& attrs = inst.form.info->attrs;
  if (attrs.empty() || attrs[0].name != "dist") return false;
  const std::string token = tokens_of(attrs[0])[inst.form.attrs[0]];
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](std::string_view prefix) { return token.starts_with(prefix); });
}

/// Calls `visit(index)` for each vector register that `inst` reads, or writes. A stack slot counts as one.
template <class Visitor>
void for_each_vector(const Inst& inst, bool written, const Visitor& visit) {
  const std::vector<RegId>& regs = written ? inst.out : inst.in;
  for (const RegId reg : regs) {
    if (reg.file == RegFile::kVector) visit(reg.index);
  }
  const std::vector<RegId>& others = written ? inst.in : inst.out;
  if (inst.from_allocator && !others.empty() && others[0].file == RegFile::kVector)
    visit(static_cast<uint32_t>(inst.form.attrs[0]));
}

}  // namespace

DroppedLanes::Rule DroppedLanes::rule_of(const Inst& inst) {
  const OpInfo& info = *inst.form.info;
  if (inst.from_allocator || info.flow == Flow::kLanewise || info.name == "pto.vmov") return Rule::kLanewise;
  if (info.timing == "vsel") return Rule::kSelect;
  if (info.timing == "movvp") return Rule::kSlice;
  if (governing_mask(inst) == nullptr) {
    const bool loads_vector = info.role == Role::kLoad && inst.out[0].file == RegFile::kVector;
    const bool in_order = info.attrs.empty() || has_dist(inst, {"NORM", "UNPK", "US_", "DS_", "DINTLV"});
    return loads_vector && in_order ? Rule::kLoad : Rule::kAll;
  }
  // A histogram has a second vector, which its mask does not govern.
  const bool reduces = info.flow == Flow::kReduce && inst.in.size() == 2;
  const bool stores_in_order = has_dist(inst, {"NORM", "PK", "1PT"}) || info.timing == "vsstb";
  const bool indexed = steering_vector(inst) && inst.form.width < 8;
  return reduces || stores_in_order || indexed || info.timing == "vsqz" ? Rule::kActive : Rule::kAll;
}

DroppedLanes::DroppedLanes(const Code& code)
    : uses_(code.insts.size()), handed_on_(code.insts.size()), used_(code.vector_slots) {
  for (const VectorFunction& function : code.functions) {
    const uint32_t first = function.begin + 1;
    const auto body = std::span(code.insts).subspan(first, code.insts[function.begin].target - first);
    for (const Inst& inst : body) {
      if (inst.step != Step::kRun || inst.folded) continue;
      Use& use = uses_[inst.id];
      use.rule = rule_of(inst);
      const RegId* mask = governing_mask(inst);
      if (mask != nullptr && use.rule != Rule::kAll && !inst.from_allocator) use.mask = mask->index;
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
    if (uses_[inst.id].rule == Rule::kSelect) mask = kNoMask;
  });
}

void DroppedLanes::add_read(Live& live, uint32_t reg, uint32_t mask) {
  uint32_t& known = live.try_emplace(reg, mask).first->second;
  if (known != mask) known = kNoMask;
}

void DroppedLanes::find_live_registers(std::span<const Inst> body) {
  // Every jump lands just after a step that ends a stretch.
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

uint32_t DroppedLanes::active_bytes(const Mask& mask) {
  size_t bits = 0;
  for (size_t w = 0; w < mask.words.size(); ++w) {
    if (mask.words[w] != 0) bits = 64 * w + std::bit_width(mask.words[w]);
  }
  // A 1PT store takes lane 0 whatever its mask says.
  return static_cast<uint32_t>(round_up(std::max<size_t>(bits, 1), kGrain));
}

uint32_t DroppedLanes::step_back(const Inst& inst, uint32_t active) {
  uint32_t result = 0;
  for_each_vector(inst, true,
                  [&](uint32_t reg) { result = std::max(result, std::exchange(used_[reg], kUnread)); });
  const bool makes_mask = !inst.out.empty() && inst.out.back().file == RegFile::kMask;
  if (result == 0 || result == kUnread || makes_mask) result = kVectorBytes;
  const Rule rule = uses_[inst.id].rule;
  uint32_t needed = rule == Rule::kLanewise || rule == Rule::kSelect ? std::min(result, active) : active;
  for_each_vector(inst, false, [&](uint32_t reg) {
    used_[reg] = used_[reg] == kUnread ? needed : std::max(used_[reg], needed);
    if (rule == Rule::kSelect) needed = result;
  });
  return result;
}

void DroppedLanes::trace_back(const Inst& end, size_t first, const Mask* masks, Piece& piece) {
  std::fill(used_.begin(), used_.end(), kUnread);
  for (const auto& [reg, mask] : handed_on_[end.id])
    used_[reg] = mask == kNoMask ? kVectorBytes : active_bytes(masks[mask]);
  size_t span = piece.spans.size();
  for (size_t index = piece.events.size(); index-- > first;) {
    const Event& event = piece.events[index];
    span -= event.spans;
    uint32_t active = kVectorBytes;
    if (!short_masks_.empty() && short_masks_.back().event == index) {
      active = short_masks_.back().bytes;
      short_masks_.pop_back();
    }
    const uint32_t used = step_back(*event.inst, active);
    if (uses_[event.inst->id].rule == Rule::kLoad && used < kVectorBytes)
      piece.tails.push_back({span, static_cast<uint32_t>(piece.spans[span].bytes * used / kVectorBytes)});
  }
  short_masks_.clear();
}

}  // namespace aivsim
