// Finds the scalar work of a vector function that the hardware's address generation absorbs.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "isa/lower/code.h"

namespace aivsim {

class Addressing {
 public:
  Addressing(const Region& body, const Function& function);

  /// Whether a scalar operation is the same in every trip, or linear in the loop counters.
  bool is_folded(const Operation& op) const {
    return !op.results.empty() && degree(op.results[0]) != Degree::kOther;
  }
  /// Sets the post-update mark and the chains of an access.
  void annotate(const Operation& access, Inst& inst);
  LoopScalars scalars_of(const Operation& loop) const;
  uint32_t chain_count() const { return static_cast<uint32_t>(chains_.size()); }

 private:
  enum class Degree : uint8_t { kInvariant, kLinear, kOther };

  Degree degree(ValueId value) const;
  Degree degree_of_result(const Operation& op) const;
  void visit(const Region& region, bool outermost, const Operation* loop);
  void link_carried(const Operation& op);
  void find_post_updates(const Region& region, bool outermost);
  /// Counts the values that `loop` carries by where they start from.
  void count_starts(const Operation& loop, const Operation* outer);
  ValueId root(ValueId value);
  void link(ValueId a, ValueId b);
  uint32_t chain_of(ValueId value);

  const Function& function_;
  std::unordered_map<ValueId, Degree> degrees_;
  std::unordered_map<ValueId, ValueId> parents_;
  std::unordered_map<ValueId, uint32_t> chains_;
  std::unordered_set<const Operation*> post_updates_;
  /// The values that loops carry, inside them and after them.
  std::unordered_set<ValueId> carried_;
  std::unordered_map<const Operation*, LoopScalars> loops_;
};

}  // namespace aivsim
