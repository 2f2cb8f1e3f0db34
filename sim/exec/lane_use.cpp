#include "sim/exec/lane_use.h"

#include <utility>

#include "isa/lower/passes.h"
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

LaneUse::Rule rule_of(const Inst& inst) {
  using Rule = LaneUse::Rule;
  static const OpInfo& copy = *make_copy({0, RegFile::kVector}, {0, RegFile::kVector}, {}).form.info;
  const OpInfo& info = *inst.form.info;
  if (inst.from_allocator || info.flow == Flow::kLanewise || &info == &copy) return Rule::kLanewise;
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

}  // namespace

LaneUse::LaneUse(const Inst& inst) : rule(rule_of(inst)) {
  const RegId* governing = governing_mask(inst);
  if (governing != nullptr && rule != Rule::kAll && !inst.from_allocator) mask = governing->index;
}

uint32_t LaneUse::active_bytes(const Mask& mask) {
  size_t bits = 0;
  for (size_t w = 0; w < mask.words.size(); ++w) {
    if (mask.words[w] != 0) bits = 64 * w + std::bit_width(mask.words[w]);
  }
  // A 1PT store takes lane 0 whatever its mask says.
  return static_cast<uint32_t>(round_up(std::max<size_t>(bits, 1), kGrain));
}

void UsedLanes::clear() { std::fill(used_.begin(), used_.end(), kUnread); }

uint32_t UsedLanes::step_back(const Inst& inst, LaneUse::Rule rule, uint32_t active) {
  using Rule = LaneUse::Rule;
  uint32_t result = 0;
  for_each_vector(inst, true,
                  [&](uint32_t reg) { result = std::max(result, std::exchange(used_[reg], kUnread)); });
  const bool makes_mask = !inst.out.empty() && inst.out.back().file == RegFile::kMask;
  if (result == 0 || result == kUnread || makes_mask) result = kVectorBytes;
  uint32_t needed = rule == Rule::kLanewise || rule == Rule::kSelect ? std::min(result, active) : active;
  for_each_vector(inst, false, [&](uint32_t reg) {
    used_[reg] = used_[reg] == kUnread ? needed : std::max(used_[reg], needed);
    if (rule == Rule::kSelect) needed = result;
  });
  return result;
}

}  // namespace aivsim
