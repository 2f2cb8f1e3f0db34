#include <algorithm>
#include <unordered_set>

#include "isa/lower/passes.h"

namespace aivsim {
namespace {

bool may_move(const Operation& op, const Function& function, Hoisting what) {
  if (op.is(Structure::kConstant)) return true;
  if (op.info().pinned) return false;
  if (op.info().role != Role::kCompute) return op.info().role == Role::kScalar;
  const bool makes_vector = std::any_of(op.results.begin(), op.results.end(),
                                        [&](ValueId v) { return function.type_of(v).is(TypeKind::kVector); });
  return what >= (makes_vector ? Hoisting::kEverything : Hoisting::kScalarsAndMasks);
}

void hoist_from(Region& body, std::vector<Operation>& before, const Function& function, Hoisting what) {
  std::unordered_set<ValueId> varying(body.arguments.begin(), body.arguments.end());
  // An inner loop overwrites its initial registers, so hoisting one would only put a copy in its place.
  std::unordered_set<ValueId> initial;
  for (const Operation& op : body.ops) {
    for (const ValueId operand : op.operands) {
      if (!op.regions.empty() && function.type_of(operand).is_vector_state()) initial.insert(operand);
    }
  }
  const auto any_in = [](const std::vector<ValueId>& values, const std::unordered_set<ValueId>& set) {
    return std::any_of(values.begin(), values.end(), [&](ValueId v) { return set.contains(v); });
  };
  std::vector<Operation> kept;
  for (Operation& op : body.ops) {
    const bool moves =
        may_move(op, function, what) && !any_in(op.operands, varying) && !any_in(op.results, initial);
    if (!moves) varying.insert(op.results.begin(), op.results.end());
    (moves ? before : kept).push_back(std::move(op));
  }
  body.ops = std::move(kept);
}

}  // namespace

void hoist_invariants(Region& region, const Function& function, Hoisting what) {
  std::vector<Operation> ops;
  for (Operation& op : region.ops) {
    for (Region& inner : op.regions) hoist_invariants(inner, function, what);
    if (op.is(Structure::kFor)) hoist_from(op.regions[0], ops, function, what);
    ops.push_back(std::move(op));
  }
  region.ops = std::move(ops);
}

}  // namespace aivsim
