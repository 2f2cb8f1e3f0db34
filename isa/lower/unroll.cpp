#include <algorithm>
#include <iterator>
#include <optional>
#include <unordered_map>
#include <utility>

#include "isa/ir/verify.h"
#include "isa/lower/passes.h"

namespace aivsim {
namespace {

class Unroller {
 public:
  explicit Unroller(Function& function) : function_(function) {}

  void visit(Region& region) {
    for (Operation& op : std::exchange(region.ops, {})) {
      rename(op.operands, replaced_);
      if (op.is(Structure::kConstant)) constants_[op.results[0]] = op.form.attrs[0];
      for (Region& inner : op.regions) visit(inner);
      if (op.hints.unroll > 1 && known(op.operands[0]) == 0 && known(op.operands[2]) == 1) {
        unroll(op, region);
      } else {
        region.ops.push_back(std::move(op));
      }
    }
  }

 private:
  using Values = std::vector<ValueId>;
  using Renaming = std::unordered_map<ValueId, ValueId>;

  static void rename(Values& values, const Renaming& names) {
    for (ValueId& value : values) {
      if (const auto found = names.find(value); found != names.end()) value = found->second;
    }
  }

  std::optional<int64_t> known(ValueId value) const {
    const auto found = constants_.find(value);
    return found == constants_.end() ? std::nullopt : std::optional(found->second);
  }

  ValueId another(ValueId value) {
    const Value old = function_.values[value];
    return function_.add_value(old.type, old.name);
  }

  ValueId number(const Operation& loop, Region& into, int64_t value) {
    const Type type = function_.type_of(loop.operands[1]);
    return into.ops.emplace_back(make_constant(function_, type, value, loop.form.loc)).results[0];
  }

  ValueId compute(const Operation& loop, Region& into, std::string_view name, ValueId left, ValueId right) {
    Operation op = make_op(name, loop.form.loc);
    op.form.slots = {0, 1};
    op.operands = {left, right};
    op.results = {function_.add_value(function_.type_of(loop.operands[1]))};
    verify(op, function_);
    return into.ops.emplace_back(std::move(op)).results[0];
  }

  void give_new_values(Region& region, Renaming& names) {
    for (Operation& op : region.ops) {
      if (++made_ > kMaxOperations)
        throw InputError(op.form.loc, "unrolling makes more than {} operations", kMaxOperations);
      rename(op.operands, names);
      for (Region& inner : op.regions) {
        for (ValueId& argument : inner.arguments) argument = names[argument] = another(argument);
        give_new_values(inner, names);
      }
      for (ValueId& result : op.results) result = names[result] = another(result);
    }
  }

  /// Appends one trip, and gives what it carries to the next.
  Values add_trip(const Operation& loop, Region& into, ValueId counter, const Values& carried) {
    Region trip = loop.regions[0];
    Renaming names{{trip.arguments[0], counter}};
    for (size_t i = 0; i < carried.size(); ++i) names[trip.arguments[i + 1]] = carried[i];
    give_new_values(trip, names);
    std::move(trip.ops.begin(), trip.ops.end() - 1, std::back_inserter(into.ops));
    return trip.ops.back().operands;
  }

  static bool uses_counter(const Operation& loop) {
    const Region& body = loop.regions[0];
    bool used = false;
    walk(body, [&](const Operation& op) {
      used =
          used || std::find(op.operands.begin(), op.operands.end(), body.arguments[0]) != op.operands.end();
    });
    return used;
  }

  /// Appends a loop of `passes` passes, each of `copies` trips, which starts at trip `first` or else at 0.
  Values add_loop(const Operation& loop, Region& into, ValueId passes, int64_t copies,
                  std::optional<ValueId> first, const Values& initial) {
    Operation outer{loop.form, {loop.operands[0], passes, loop.operands[2]}};
    outer.hints.software_loop = loop.hints.software_loop;
    Region& body = outer.regions.emplace_back();
    for (const ValueId argument : loop.regions[0].arguments) body.arguments.push_back(another(argument));
    const bool counts = uses_counter(loop);
    ValueId base = body.arguments[0];
    if (counts && copies > 1) base = compute(loop, body, "arith.muli", base, number(loop, body, copies));
    if (counts && first) base = compute(loop, body, "arith.addi", base, *first);
    Values carried(body.arguments.begin() + 1, body.arguments.end());
    for (int64_t copy = 0; copy < copies; ++copy) {
      const ValueId counter =
          counts && copy > 0 ? compute(loop, body, "arith.addi", base, number(loop, body, copy)) : base;
      carried = add_trip(loop, body, counter, carried);
    }
    body.ops.emplace_back(loop.regions[0].ops.back()).operands = carried;
    outer.operands.insert(outer.operands.end(), initial.begin(), initial.end());
    for (const ValueId result : loop.results) outer.results.push_back(another(result));
    return into.ops.emplace_back(std::move(outer)).results;
  }

  void unroll(const Operation& loop, Region& into) {
    const int64_t copies = std::min(loop.hints.unroll, kMostUnrolled);
    const ValueId limit = loop.operands[1];
    Values carried(loop.operands.begin() + 3, loop.operands.end());
    if (const std::optional<int64_t> trips = known(limit)) {
      const int64_t passes = std::max<int64_t>(*trips, 0) / copies;
      if (passes > 0) carried = add_loop(loop, into, number(loop, into, passes), copies, {}, carried);
      for (int64_t trip = passes * copies; trip < *trips; ++trip)
        carried = add_trip(loop, into, number(loop, into, trip), carried);
    } else {
      const ValueId divisor = number(loop, into, copies);
      carried = add_loop(loop, into, compute(loop, into, "arith.divsi", limit, divisor), copies, {}, carried);
      const ValueId rest = compute(loop, into, "arith.remsi", limit, divisor);
      std::optional<ValueId> first;
      if (uses_counter(loop)) first = compute(loop, into, "arith.subi", limit, rest);
      carried = add_loop(loop, into, rest, 1, first, carried);
    }
    for (size_t i = 0; i < carried.size(); ++i) replaced_[loop.results[i]] = carried[i];
  }

  Function& function_;
  std::unordered_map<ValueId, int64_t> constants_;
  Renaming replaced_;  ///< The results of the loops that are gone.
  size_t made_ = 0;
};

}  // namespace

void unroll_loops(Function& function) { Unroller(function).visit(function.body); }

}  // namespace aivsim
