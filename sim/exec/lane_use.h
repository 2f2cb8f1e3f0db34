// How much of its vector operands an instruction uses, given its mask and the use of its results.
//
// A load has no mask, so the last one of a buffer reads on into whatever lies next. That is no race if the
// kernel drops those lanes. Going backwards through what ran shows which loads those are.
#pragma once

#include <vector>

#include "isa/ops/context.h"

namespace aivsim {

struct LaneUse {
  static constexpr uint32_t kNoMask = UINT32_MAX;
  /// Lanes are counted in bytes, rounded up to the widest lane.
  static constexpr uint32_t kGrain = 8;

  enum class Rule : uint8_t {
    kAll,
    kLanewise,  ///< The lanes that are active and whose results are used.
    kActive,    ///< The active lanes.
    kSelect,    ///< As kLanewise for the first operand; for the second, the mask does not count.
    kSlice,     ///< Up to the end of the slice that its scalar names.
    kLoad,      ///< None, and its lanes come from consecutive bytes in order.
    kShuffle,   ///< Those that its Shuffle takes to the results that are used.
  };

  LaneUse() = default;
  explicit LaneUse(const Inst& inst);

  static bool is_short(const Mask& mask) { return (mask.words[3] >> (64 - kGrain)) == 0; }
  /// A 1PT store takes lane 0 whatever its mask says.
  static uint32_t active_bytes(const Mask& mask, uint32_t least = kGrain);

  static uint32_t shuffled_bytes(const Context& x);

  /// Up to the last lane that takes part, for `x.inst` as it is about to run.
  uint32_t active_bytes(const Context& x) const {
    if (mask != kNoMask)
      return is_short(x.masks[mask]) ? active_bytes(x.masks[mask], rule == Rule::kActive ? kGrain : 0)
                                     : kVectorBytes;
    if (rule == Rule::kShuffle) return shuffled_bytes(x);
    if (rule != Rule::kSlice) return kVectorBytes;
    const uint64_t end = (x.s(1) + 1) * (x.lanes() / 8);
    return static_cast<uint32_t>(std::min<uint64_t>(end, kVectorBytes));
  }

  Rule rule = Rule::kAll;
  uint32_t mask = kNoMask;
};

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

/// For each vector register or stack slot, how many of its bytes are used after the point reached.
class UsedLanes {
 public:
  explicit UsedLanes(size_t slots) : used_(slots) {}

  /// Goes to the end, where nothing is read any more. A value that nothing reads counts as wholly used,
  /// unless `drops_unread` says that a compiler would leave it out.
  void clear(bool drops_unread = false);
  void set(uint32_t reg, uint32_t bytes) { used_[reg] = bytes; }
  /// Of one that some path reads: 0 if none that was taken has.
  uint32_t of_live(uint32_t reg);
  /// Goes back over an instruction, and returns how much of its results is used.
  uint32_t step_back(const Inst& inst, LaneUse::Rule rule, uint32_t active);

 private:
  std::vector<uint32_t> used_;
  uint32_t unread_bytes_ = kVectorBytes;
};

}  // namespace aivsim
