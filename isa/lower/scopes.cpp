#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "isa/lower/passes.h"

namespace aivsim {
namespace {

template <class Predicate>
bool any_within(const Operation& op, const Predicate& holds) {
  return holds(op) || std::any_of(op.regions.begin(), op.regions.end(), [&](const Region& region) {
           return std::any_of(region.ops.begin(), region.ops.end(),
                              [&](const Operation& inner) { return any_within(inner, holds); });
         });
}

bool is_pure(const Operation& op) {
  const OpInfo& info = op.info();
  const bool computes = info.role == Role::kCompute || info.role == Role::kScalar;
  return op.is(Structure::kConstant) || (computes && (!info.pinned || info.algebra == Algebra::kEmptyStream));
}

bool splits_scopes(const Operation& op) {
  const Role role = op.info().role;
  return op.is(Structure::kVecScope) || role == Role::kScalarMemory || role == Role::kControl ||
         role == Role::kSync || role == Role::kTransfer;
}

bool is_vector(const Operation& op) { return op.info().is_vector(); }

/// Gathers each run of operations that has vector work and nothing for another pipe into one scope.
void gather_runs(Region& region) {
  std::vector<Operation> ops;
  std::vector<Operation> run;
  std::unordered_set<ValueId> made_in_run;
  const auto close_run = [&] {
    if (run.empty()) return;
    ops.push_back(make_op("pto.vecscope", run.front().form.loc));
    ops.back().inferred = true;
    ops.back().regions.emplace_back().ops = std::exchange(run, {});
    made_in_run.clear();
  };
  const auto needs_run = [&](const Operation& op) {
    return is_vector(op) || std::any_of(op.operands.begin(), op.operands.end(),
                                        [&](ValueId v) { return made_in_run.contains(v); });
  };
  for (Operation& op : region.ops) {
    if (any_within(op, splits_scopes) || op.is(Structure::kYield) || op.is(Structure::kCondition)) {
      close_run();
      for (size_t i = 0; i < op.regions.size() && !op.is(Structure::kVecScope); ++i)
        gather_runs(op.regions[i]);
      ops.push_back(std::move(op));
    } else if (any_within(op, needs_run)) {
      made_in_run.insert(op.results.begin(), op.results.end());
      run.push_back(std::move(op));
    } else {
      ops.push_back(std::move(op));
    }
  }
  close_run();
  region.ops = std::move(ops);
}

/// Registers do not outlive their vector function, so a later one computes such a value again.
class Boundaries {
 public:
  explicit Boundaries(Function& function) : function_(function) {
    walk(function.body, [&](const Operation& op) { written_ |= op.info().writes; });
  }

  void check(Region& region) {
    std::vector<Operation> kept;
    for (Operation& op : region.ops) {
      for (const ValueId operand : op.operands) {
        if (finished_.contains(operand)) refuse(operand, op);
      }
      for (Region& inner : op.regions) op.is(Structure::kVecScope) ? check_scope(inner) : check(inner);
      const bool only_defines =
          op.inferred && std::all_of(op.regions[0].ops.begin(), op.regions[0].ops.end(), is_pure);
      if (!only_defines) kept.push_back(std::move(op));
    }
    region.ops = std::move(kept);
  }

 private:
  [[noreturn]] void refuse(ValueId value, const Operation& user) const {
    throw InputError(user.form.loc,
                     "%{} is made in the vector function on line {} and does not outlive it; pass it through "
                     "UB, or put both in one pto.vecscope",
                     function_.values[value].name, finished_.at(value).form.loc.line);
  }

  /// Whether running `op` later is sure to give the same value.
  bool is_repeatable(const Operation& op) const { return is_pure(op) && (op.info().reads & written_) == 0; }

  ValueId recomputed(ValueId value, const Operation& user, size_t depth) {
    constexpr size_t kMaxChain = 64;
    const auto origin = finished_.find(value);
    if (origin == finished_.end()) return value;
    if (!copies_.contains(value)) {
      if (!is_repeatable(origin->second) || depth > kMaxChain) refuse(value, user);
      Operation copy = origin->second;
      for (ValueId& operand : copy.operands) operand = recomputed(operand, user, depth + 1);
      for (ValueId& result : copy.results) {
        const Value old = function_.values[result];
        result = copies_[result] = function_.add_value(old.type, old.name);
      }
      prologue_.push_back(std::move(copy));
    }
    return copies_[value];
  }

  void check_scope(Region& body) {
    copies_.clear();
    walk(body, [&](Operation& op) {
      if (stands_outside_functions(op.info())) {
        throw InputError(op.form.loc,
                         "{} cannot stand inside a vector function; move it out of the pto.vecscope",
                         op.info().name);
      }
      for (ValueId& operand : op.operands) operand = recomputed(operand, op, 0);
    });
    body.ops.insert(body.ops.begin(), prologue_.begin(), prologue_.end());
    prologue_.clear();
    for (const Operation& op : body.ops) {
      for (const ValueId result : op.results)
        finished_.emplace(result, Operation{op.form, op.operands, op.results});
    }
  }

  Function& function_;
  std::unordered_map<ValueId, Operation> finished_;
  std::unordered_map<ValueId, ValueId> copies_;
  std::vector<Operation> prologue_;
  StateSet written_ = 0;  ///< Anywhere in the kernel.
};

}  // namespace

bool stands_outside_functions(const OpInfo& info) {
  const bool writes_special = info.role == Role::kControl && info.writes != 0;
  return info.role == Role::kSync || info.role == Role::kTransfer || writes_special;
}

void form_vector_scopes(Function& function) {
  gather_runs(function.body);
  Boundaries(function).check(function.body);
}

}  // namespace aivsim
