#include "sim/exec/lane_use.h"

#include <utility>

#include "isa/lower/passes.h"
#include "sim/exec/operands.h"

namespace aivsim {
namespace {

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
  if (info.shuffle != Shuffle::kNone) return Rule::kShuffle;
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

/// What each operand must give so that so many bytes of each result are right.
std::array<uint32_t, 2> shuffled_back(const Inst& inst, const std::array<uint32_t, 2>& results,
                                      uint32_t active) {
  constexpr uint32_t kHalf = kVectorBytes / 2;
  const auto halved = [](uint32_t bytes) {
    return static_cast<uint32_t>(round_up(bytes / 2, LaneUse::kGrain));
  };
  const auto beyond = [](uint32_t bytes, uint32_t skipped) { return bytes - std::min(bytes, skipped); };
  switch (inst.form.info->shuffle) {
    case Shuffle::kInterleave: {
      const uint32_t each = results[1] != 0 ? kHalf + halved(results[1]) : halved(results[0]);
      return {each, each};
    }
    case Shuffle::kDeinterleave: {
      const uint32_t both = 2 * std::max(results[0], results[1]);
      return {std::min<uint32_t>(both, kVectorBytes), beyond(both, kVectorBytes)};
    }
    case Shuffle::kPack:
      return {2 * std::min(kHalf, beyond(results[0], inst.form.attrs[0] == 0 ? 0 : kHalf))};
    case Shuffle::kUnpack: return {results[0] == 0 ? 0 : active - kHalf + halved(results[0])};
    case Shuffle::kEndLane:
    case Shuffle::kByIndices: return {results[0] == 0 ? 0 : active, results[0]};
    default: return {active};
  }
}

}  // namespace

uint32_t LaneUse::shuffled_bytes(const Context& x) {
  constexpr uint32_t kBlocks = kVectorBytes / kBlockBytes;
  switch (x.form().info->shuffle) {
    case Shuffle::kBlockOffsets: return kBlocks * sizeof(uint32_t);
    case Shuffle::kUnpack: return x.s(1) == 0 ? kVectorBytes / 2 : kVectorBytes;
    case Shuffle::kEndLane: return x.form().vector_source && x.attr(0) == 0 ? kGrain : kVectorBytes;
    case Shuffle::kByIndices: {
      uint64_t highest = 0;
      for (size_t i = x.lanes(); i-- != 0 && highest + 1 != x.lanes();)
        highest = std::max(highest, x.indices(1).lane(i, x.width()) & (x.lanes() - 1));
      return static_cast<uint32_t>(round_up((highest + 1) * x.width(), kGrain));
    }
    default: return kVectorBytes;
  }
}

LaneUse::LaneUse(const Inst& inst) : rule(rule_of(inst)) {
  const RegId* governing = governing_mask(inst);
  if (governing != nullptr && rule != Rule::kAll && rule != Rule::kShuffle && !inst.from_allocator)
    mask = governing->index;
}

uint32_t LaneUse::active_bytes(const Mask& mask, uint32_t least) {
  size_t bits = 0;
  for (size_t w = 0; w < mask.words.size(); ++w) {
    if (mask.words[w] != 0) bits = 64 * w + std::bit_width(mask.words[w]);
  }
  return std::max(least, static_cast<uint32_t>(round_up(bits, kGrain)));
}

void UsedLanes::clear(bool drops_unread) {
  std::fill(used_.begin(), used_.end(), kUnread);
  unread_bytes_ = drops_unread ? 0 : kVectorBytes;
}

uint32_t UsedLanes::of_live(uint32_t reg) {
  if (used_[reg] == kUnread) used_[reg] = 0;
  return used_[reg];
}

uint32_t UsedLanes::step_back(const Inst& inst, LaneUse::Rule rule, uint32_t active) {
  using Rule = LaneUse::Rule;
  std::array<uint32_t, 2> results{};
  size_t count = 0;
  bool is_read = false;
  for_each_vector(inst, true, [&](uint32_t reg) {
    const uint32_t used = std::exchange(used_[reg], kUnread);
    is_read = is_read || used != kUnread;
    results.at(count++) = used == kUnread ? 0 : used;
  });
  if (!is_read) results.fill(unread_bytes_);
  if (count == 0 || (!inst.out.empty() && inst.out.back().file == RegFile::kMask)) results.fill(kVectorBytes);
  const uint32_t result = std::max(results[0], results[1]);

  std::array<uint32_t, 2> needed{active, active};
  if (rule == Rule::kShuffle) needed = shuffled_back(inst, results, active);
  if (rule == Rule::kLanewise) needed.fill(std::min(result, active));
  if (rule == Rule::kSelect) needed = {std::min(result, active), result};
  size_t operand = 0;
  for_each_vector(inst, false, [&](uint32_t reg) {
    const uint32_t bytes = needed[std::min<size_t>(operand++, 1)];
    used_[reg] = used_[reg] == kUnread ? bytes : std::max(used_[reg], bytes);
  });
  return result;
}

}  // namespace aivsim
