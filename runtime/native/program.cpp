#include "runtime/native/program.h"

#include <functional>

#include "isa/ir/verify.h"
#include "isa/lower/recorded.h"
#include "runtime/native/decode.h"
#include "runtime/native/liveness.h"

namespace aivsim::native {
namespace {

/// A larger `#pragma unroll` counts as this.
constexpr uint64_t kMostUnrolled = 64;

using Values = std::map<Variable, ValueId>;
using Results = std::vector<ValueId>;

Type type_of(Variable variable) {
  if (variable.first == RegFile::kAlign) return Type::align();
  return variable.first == RegFile::kVector ? Type::vector(DType::kU8) : Type::mask(DType::kU8);
}

Variables common(const Variables& a, const Variables& b) {
  Variables both;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::inserter(both, both.end()));
  return both;
}

bool does_anything(const Straight& path) {
  const auto does = [](const Node* node) {
    return node->kind == Node::Kind::kLoop ? does_anything(Straight(node->body->entry))
                                           : node->kind != Node::Kind::kEnd;
  };
  return std::any_of(path.nodes.begin(), path.nodes.end(), does) ||
         (path.fork != nullptr && std::any_of(path.fork->ways.begin(), path.fork->ways.end(),
                                              [](const Node* way) { return does_anything(Straight(*way)); }));
}

Operation with_info(const OpInfo& info, const SourceLoc& loc) {
  Operation op;
  op.form.info = &info;
  op.form.loc = loc;
  return op;
}

class Builder {
 public:
  explicit Builder(Playback& playback) : playback_(playback) {}

  Function build(const Recording& recording, const SourceLoc& loc, size_t parameters) {
    function_.loc = loc_ = loc;
    for (size_t i = 0; i < parameters; ++i) function_.body.arguments.push_back(add_number());
    Operation loop = structure("scf.while");
    loop.regions.resize(2);
    Operation& next = loop.regions[0].ops.emplace_back(with_info(recall_op(), loc));
    next.form.attrs[0] = Playback::kNextCommand;
    next.hints.folded = true;
    const Results recalled = next.results = {function_.add_value(Type::scalar(DType::kBool)), add_number()};
    loop.regions[0].ops.emplace_back(structure("scf.condition")).operands = recalled;
    loop.results = {add_number()};
    Region& body = loop.regions[1];
    body.arguments = {add_number()};
    if (!recording.commands.empty()) {
      choose(body, body.arguments[0], 0, recording.commands.size(), [&](Region& into, size_t command) {
        add_command(into, recording.commands[command]);
        return Results();
      });
    }
    body.ops.push_back(structure("scf.yield"));
    function_.body.ops.push_back(std::move(loop));
    function_.body.ops.push_back(structure("func.return"));
    return std::move(function_);
  }

 private:
  /// The scalars that change with the trips of one body.
  struct Level {
    std::vector<const Series*> series;
    Results values;
  };

  ValueId add_number() { return function_.add_value(Type::scalar(DType::kI64)); }

  /// Control flow outside the vector functions is ours, not the kernel's.
  Operation structure(const char* name) const {
    Operation op = make_op(name, loc_);
    op.hints.folded = !in_function_;
    return op;
  }

  ValueId constant(uint64_t bits, const Type& type = Type::scalar(DType::kI64)) {
    return function_.body.ops.emplace_back(make_constant(function_, type, bits, loc_)).results[0];
  }

  ValueId arithmetic(Region& into, const char* name, ValueId lhs, uint64_t rhs,
                     const char* predicate = nullptr) {
    Operation op = make_op(name, loc_);
    op.hints.folded = true;
    op.operands = {lhs, constant(rhs)};
    op.form.slots = {0, 1};
    op.results = {predicate != nullptr ? function_.add_value(Type::scalar(DType::kBool)) : add_number()};
    if (predicate != nullptr) set_attribute(op.form, "predicate", predicate);
    verify(op, function_);
    return into.ops.emplace_back(std::move(op)).results[0];
  }

  ValueId host_scalar(Region& into, ValueId value, bool folded) {
    Operation& op = into.ops.emplace_back(with_info(host_scalar_op(), loc_));
    op.hints.folded = folded;
    op.form.slots = {0};
    op.operands = {value};
    op.results = {function_.add_value(Type(function_.type_of(value)))};
    return op.results[0];
  }

  ValueId scalar(const Varying& varying, const Type& type = Type::scalar(DType::kI64)) {
    if (varying.series.empty()) return constant(varying.last, type);
    Level& level = levels_[varying.level];
    level.series.push_back(&varying.series[varying.level]);
    return level.values.emplace_back(function_.add_value(type));
  }

  /// Adds what `add_trip` does, after the recall of the scalars that it turns out to need.
  void add_level(Region& into, const Body& body, const std::function<void(Region&)>& add_trip) {
    const SourceLoc loc = loc_;
    Region trip;
    levels_.emplace_back();
    add_trip(trip);
    const Level level = std::move(levels_.back());
    levels_.pop_back();
    loc_ = loc;
    if (!level.values.empty()) {
      Operation recall = with_info(recall_op(), loc);
      recall.form.attrs[0] = playback_.plan(body, level.series);
      recall.hints.folded = true;
      recall.results = level.values;
      // What the scalar unit computed cannot be seen, so each value that changes counts as one instruction.
      for (size_t i = 0; levels_.empty() && i < level.values.size(); ++i) recall.results[i] = add_number();
      const Results recalled = into.ops.emplace_back(std::move(recall)).results;
      for (size_t i = 0; levels_.empty() && i < recalled.size(); ++i) {
        host_scalar(into, recalled[i], false);
        into.ops.back().results = {level.values[i]};
      }
    }
    std::move(trip.ops.begin(), trip.ops.end(), std::back_inserter(into.ops));
  }

  /// Branches to the case from `first` to before `end` that `which` names.
  Results choose(Region& into, ValueId which, size_t first, size_t end,
                 const std::function<Results(Region&, size_t)>& add_case) {
    if (end - first == 1) return add_case(into, first);
    const size_t middle = (first + end) / 2;
    Operation branch = structure("scf.if");
    branch.operands = {arithmetic(into, "arith.cmpi", which, middle, "ult")};
    for (const auto& [from, to] : {std::pair(first, middle), std::pair(middle, end)}) {
      Region& side = branch.regions.emplace_back();
      loc_ = branch.form.loc;
      const Results yielded = choose(side, which, from, to, add_case);
      side.ops.emplace_back(structure("scf.yield")).operands = yielded;
    }
    for (const ValueId value : branch.regions[0].ops.back().operands)
      branch.results.push_back(function_.add_value(Type(function_.type_of(value))));
    return into.ops.emplace_back(std::move(branch)).results;
  }

  void add_command(Region& into, const Command& command) {
    loc_ = loc_of(command.site);
    add_level(into, *command.body, [&](Region& region) {
      Values values;
      const Straight path(command.body->entry);
      if (!command.is_function) return add_path(region, path, values, {});
      Operation scope = make_op("pto.vecscope", loc_);
      in_function_ = true;
      add_path(scope.regions.emplace_back(), path, values, {});
      in_function_ = false;
      region.ops.push_back(std::move(scope));
    });
  }

  ValueId read(Region& into, const Values& values, Variable variable) {
    if (const auto found = values.find(variable); found != values.end()) return found->second;
    Operation op =
        variable.first == RegFile::kAlign ? make_op("pto.init_align", loc_) : with_info(undefined_op(), loc_);
    op.results = {function_.add_value(type_of(variable))};
    return into.ops.emplace_back(std::move(op)).results[0];
  }

  Results read(Region& into, const Values& values, const Variables& variables) {
    Results results;
    for (const Variable& variable : variables) results.push_back(read(into, values, variable));
    return results;
  }

  static void write(Values& values, const Variables& variables, const Results& results) {
    auto result = results.begin();
    for (const Variable& variable : variables) values[variable] = *result++;
  }

  void add_path(Region& into, const Straight& path, Values& values, const Variables& live) {
    liveness_.before(path, live);
    for (const Node* node : path.nodes) {
      if (node->kind == Node::Kind::kInstruction) add_instruction(into, *node, values);
      if (node->kind == Node::Kind::kLoop) add_loop(into, *node, values);
      if (node->kind != Node::Kind::kCopy) continue;
      const ValueId source = read(into, values, variable_of(node->inst.in[0]));
      values[variable_of(node->inst.out[0])] = source;
    }
    if (path.fork == nullptr) return;
    const std::vector<Node*>& ways = path.fork->ways;
    Variables joined;
    for (const Node* way : ways) joined.merge(common(Liveness::written_by(Straight(*way)), live));
    write(values, joined, choose(into, scalar(path.fork->way), 0, ways.size(), [&](Region& side, size_t way) {
            Values own = values;
            add_path(side, Straight(*ways[way]), own, live);
            return read(side, own, joined);
          }));
  }

  void add_instruction(Region& into, const Node& node, Values& values) {
    const Inst& inst = node.inst;
    loc_ = inst.form.loc;
    Operation op{inst.form};
    for (size_t i = 0; i < inst.in.size(); ++i) {
      const RegId reg = inst.in[i];
      op.operands.push_back(reg.file == RegFile::kScalar
                                ? scalar(node.scalars[reg.index].value, node.operand_types[i])
                                : read(into, values, variable_of(reg)));
    }
    for (size_t i = 0; i < inst.out.size(); ++i) {
      op.results.push_back(function_.add_value(node.result_types[i]));
      if (inst.out[i].file != RegFile::kScalar) values[variable_of(inst.out[i])] = op.results.back();
      if (node.result_types[i].is(TypeKind::kPointer))
        op.hints.pointer = node.scalar_result->value & Fiber::kStackMask;
    }
    // As for SSA values: the first vector, or else the last mask.
    std::optional<RegId> data;
    for (const std::vector<RegId>* registers : {&inst.in, &inst.out}) {
      for (const RegId reg : *registers) {
        const bool holds_data = reg.file == RegFile::kVector || reg.file == RegFile::kMask;
        if (holds_data && (!data || data->file == RegFile::kMask)) data = reg;
      }
    }
    if (data) op.hints.data = 2 * data->index + (data->file == RegFile::kMask ? 1 : 0);
    into.ops.push_back(std::move(op));
  }

  void add_loop(Region& into, const Node& loop, Values& values) {
    const Straight path(loop.body->entry);
    if (!does_anything(path)) return;
    loc_ = loc_of(loop.site);
    Variables live = liveness_.after(loop);
    live.insert(liveness_.read_by(loop).begin(), liveness_.read_by(loop).end());
    const Variables carried = common(Liveness::written_by(path), live);
    const auto add_trips = [&](Region& region, Values& own, uint64_t trips) {
      for (uint64_t i = 0; i < trips; ++i)
        add_level(region, *loop.body, [&](Region& trip) { add_path(trip, path, own, live); });
    };
    const auto add_for = [&](ValueId count, uint64_t trips_in_one) {
      Operation op = structure("scf.for");
      op.hints.software_loop = !loop.counted;
      op.operands = {constant(0), count, constant(1)};
      Region& body = op.regions.emplace_back();
      body.arguments = {add_number()};
      Values own = values;
      for (const Variable& variable : carried) {
        op.operands.push_back(read(into, values, variable));
        body.arguments.push_back(own[variable] = function_.add_value(type_of(variable)));
        op.results.push_back(function_.add_value(type_of(variable)));
      }
      add_trips(body, own, trips_in_one);
      const Results yielded = read(body, own, carried);
      body.ops.emplace_back(structure("scf.yield")).operands = yielded;
      write(values, carried, op.results);
      into.ops.push_back(std::move(op));
    };
    const Varying& trips = loop.scalars[0].value;
    const uint64_t unroll = std::min<uint64_t>(loop.unroll, kMostUnrolled);
    // A bound that happens to be always 1 is no constant to the compiler, which would drop the loop.
    if (unroll <= 1) return add_for(host_scalar(into, scalar(trips), true), 1);
    if (trips.series.empty()) {
      if (trips.last >= unroll) add_for(constant(trips.last / unroll), unroll);
      return add_trips(into, values, trips.last % unroll);
    }
    const ValueId count = scalar(trips);
    add_for(arithmetic(into, "arith.divui", count, unroll), unroll);
    add_for(arithmetic(into, "arith.remui", count, unroll), 1);
  }

  Playback& playback_;
  Function function_;
  SourceLoc loc_;
  bool in_function_ = false;
  std::vector<Level> levels_;
  Liveness liveness_;
};

}  // namespace

Program program_of(const Recording& recording, Playback& playback, std::string name, Site launch,
                   size_t parameters) {
  Program program{loc_of(launch).file, {}};
  program.functions.push_back(Builder(playback).build(recording, loc_of(launch), parameters));
  program.functions[0].name = std::move(name);
  return program;
}

}  // namespace aivsim::native
