#include "isa/lower/addressing.h"

#include <algorithm>
#include <utility>

namespace aivsim {
namespace {

bool is_access(const Operation& op) {
  return op.info().role == Role::kLoad || op.info().role == Role::kStore;
}

}  // namespace

Addressing::Addressing(const Region& body, const Function& function) : function_(function) {
  visit(body, true, nullptr);
}

Addressing::Degree Addressing::degree(ValueId value) const {
  const auto found = degrees_.find(value);
  return found == degrees_.end() ? Degree::kInvariant : found->second;
}

Addressing::Degree Addressing::degree_of_result(const Operation& op) const {
  if (op.is(Structure::kConstant)) return Degree::kInvariant;
  if (op.info().role != Role::kScalar)
    return op.info().role == Role::kScalarMemory ? Degree::kOther : Degree::kLinear;
  Degree highest = Degree::kInvariant;
  size_t linear = 0;
  for (const ValueId operand : op.operands) {
    highest = std::max(highest, degree(operand));
    linear += degree(operand) == Degree::kLinear ? 1 : 0;
  }
  if (highest != Degree::kLinear) return highest;
  switch (op.info().algebra) {
    case Algebra::kRename:
    case Algebra::kLinear:
    case Algebra::kAdvance: return Degree::kLinear;
    case Algebra::kProduct: return linear == 1 ? Degree::kLinear : Degree::kOther;
    case Algebra::kShift:
      return degree(op.operands[1]) == Degree::kInvariant ? Degree::kLinear : Degree::kOther;
    default: return Degree::kOther;
  }
}

void Addressing::visit(const Region& region, bool outermost, const Operation* loop) {
  for (const ValueId argument : region.arguments) degrees_[argument] = Degree::kLinear;
  for (const Operation& op : region.ops) {
    if (op.is(Structure::kFor)) count_starts(op, loop);
    for (const Region& inner : op.regions) visit(inner, false, op.is(Structure::kFor) ? &op : loop);
    for (const ValueId result : op.results) degrees_[result] = degree_of_result(op);
    link_carried(op);
  }
  find_post_updates(region, outermost);
}

void Addressing::count_starts(const Operation& loop, const Operation* outer) {
  LoopScalars& own = loops_[&loop] = {loop.hints.moves, loop.hints.pointers};
  for (size_t i = 0; i < loop.results.size(); ++i) {
    if (file_of(function_.type_of(loop.results[i]).kind) != RegFile::kScalar) continue;
    carried_.insert({loop.regions[0].arguments[i + 1], loop.results[i]});
    const ValueId start = loop.operands[i + 3];
    if (carried_.contains(start)) continue;
    ++(outer != nullptr && degree(start) == Degree::kLinear ? loops_[outer].pointers : own.moves);
  }
}

LoopScalars Addressing::scalars_of(const Operation& loop) const {
  LoopScalars scalars = loops_.at(&loop);
  const std::vector<Operation>& body = loop.regions[0].ops;
  const auto is_indexed = [&](const Operation& op) {
    return is_access(op) && !op.info().indexed && !post_updates_.contains(&op);
  };
  scalars.is_indexed =
      std::any_of(body.begin(), body.end(), is_indexed) &&
      std::all_of(body.begin(), body.end(), [](const Operation& op) { return op.regions.empty(); });
  return scalars;
}

/// Joins the names that one pointer or one stream goes by as it advances.
void Addressing::link_carried(const Operation& op) {
  if (is_access(op)) {
    for (const ValueId result : op.results) {
      const TypeKind kind = function_.type_of(result).kind;
      const auto old = std::find_if(op.operands.begin(), op.operands.end(),
                                    [&](ValueId v) { return function_.type_of(v).is(kind); });
      if (old == op.operands.end() || kind == TypeKind::kVector || kind == TypeKind::kMask) continue;
      link(*old, result);
      if (kind != TypeKind::kAlign) post_updates_.insert(&op);
    }
  }
  if (!op.is(Structure::kFor)) return;
  for (size_t i = 0; i < op.results.size(); ++i) {
    const ValueId argument = op.regions[0].arguments[i + 1];
    link(argument, op.regions[0].ops.back().operands[i]);
    link(argument, op.results[i]);
    // Two pointers may start from one base, but two streams cannot share a state.
    if (function_.type_of(argument).is(TypeKind::kAlign)) link(argument, op.operands[i + 3]);
  }
}

/// An access and an addptr are one instruction if they are the last two users of a pointer.
void Addressing::find_post_updates(const Region& region, bool outermost) {
  std::unordered_set<ValueId> local(region.arguments.begin(), region.arguments.end());
  std::unordered_map<ValueId, std::pair<const Operation*, const Operation*>> last_users;
  for (const Operation& op : region.ops) {
    const auto note = [&](const Operation& user) {
      for (const ValueId operand : user.operands) {
        if (!function_.type_of(operand).is(TypeKind::kPointer)) continue;
        auto& users = last_users[operand];
        users = {users.second, &op};
      }
    };
    note(op);
    for (const Region& inner : op.regions) walk(inner, note);
    local.insert(op.results.begin(), op.results.end());
  }
  for (const auto& [pointer, users] : last_users) {
    const auto& [access, advance] = users;
    if (access == nullptr || !is_access(*access) || advance->info().algebra != Algebra::kAdvance) continue;
    if ((!outermost && !local.contains(pointer)) || degree(advance->operands[1]) != Degree::kInvariant)
      continue;
    post_updates_.insert(access);
    link(pointer, advance->results[0]);
  }
}

ValueId Addressing::root(ValueId value) {
  ValueId top = value;
  for (auto up = parents_.find(top); up != parents_.end(); up = parents_.find(top)) top = up->second;
  while (value != top) value = std::exchange(parents_[value], top);
  return top;
}

void Addressing::link(ValueId a, ValueId b) {
  a = root(a);
  b = root(b);
  if (a != b) parents_[b] = a;
}

uint32_t Addressing::chain_of(ValueId value) {
  return chains_.emplace(root(value), chain_count()).first->second;
}

void Addressing::annotate(const Operation& access, Inst& inst) {
  if (!is_access(access)) return;
  inst.post_update = post_updates_.contains(&access);
  ValueId mask = kNoChain;
  for (const auto* values : {&access.operands, &access.results}) {
    for (const ValueId value : *values) {
      const TypeKind kind = function_.type_of(value).kind;
      if (kind == TypeKind::kAlign) inst.stream_chain = chain_of(value);
      if (kind == TypeKind::kAddress || (kind == TypeKind::kPointer && inst.pointer_chain == kNoChain))
        inst.pointer_chain = chain_of(value);
      if (kind == TypeKind::kVector && inst.value == kNoChain) inst.value = value;
      if (kind == TypeKind::kMask) mask = value;
    }
  }
  constexpr uint32_t kAr = kNoChain - 1;
  if (inst.value == kNoChain)
    inst.value = mask == kNoChain && (access.info().reads & state::kAr) != 0 ? kAr : mask;
  // Counting down keeps the variables apart from the values.
  if (access.hints.pointer != Hints::kNone) inst.pointer_chain = chain_of(kNoChain - access.hints.pointer);
  if (access.hints.data != Hints::kNone) inst.value = access.hints.data;
}

}  // namespace aivsim
