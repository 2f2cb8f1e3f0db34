#include "runtime/native/function/program.h"

#include "isa/lower/recorded.h"
#include "runtime/native/fiber.h"
#include "runtime/native/function/liveness.h"

namespace aivsim::native {
namespace {

Type type_of_variable(Variable variable) {
  if (variable.first == RegFile::kAlign) return Type::align();
  return variable.first == RegFile::kVector ? Type::vector(DType::kU8) : Type::mask(DType::kU8);
}

/// For Hints::data. As for SSA values, it is the first vector, or else the last mask.
uint32_t data_variable_of(const Inst& inst) {
  std::optional<RegId> data;
  for (const std::vector<RegId>* registers : {&inst.in, &inst.out}) {
    for (const RegId reg : *registers) {
      const bool holds_data = reg.file == RegFile::kVector || reg.file == RegFile::kMask;
      if (holds_data && (!data || data->file == RegFile::kMask)) data = reg;
    }
  }
  return data ? 2 * data->index + (data->file == RegFile::kMask ? 1 : 0) : Hints::kNone;
}

class ProgramBuilder {
 public:
  ProgramBuilder(const Statements& statements, const SourceLoc& loc) : liveness_(statements) {
    function_.loc = loc;
    function_.body.arguments = {number_, pointer_};
    Operation scope = make_op("pto.vecscope", loc);
    Values values;
    add_all(scope.regions.emplace_back(), statements, values);
    function_.body.ops.push_back(std::move(scope));
    function_.body.ops.push_back(make_op("func.return", loc));
  }

  Function take() { return std::move(function_); }

 private:
  using Values = std::map<Variable, ValueId>;

  ValueId constant(uint64_t bits) {
    return function_.body.ops
        .emplace_back(make_constant(function_, Type::scalar(DType::kI64), bits, function_.loc))
        .results[0];
  }

  static Operation structure(const char* name, const Vertex& vertex) {
    Operation op = make_op(name, vertex.node->site->loc);
    op.hints.origin = vertex.position;
    return op;
  }

  ValueId read(Region& into, const Values& values, Variable variable, const Vertex& reader) {
    if (const auto found = values.find(variable); found != values.end()) return found->second;
    Operation op = make_op("pto.init_align", reader.node->site->loc);
    if (variable.first != RegFile::kAlign) op.form.info = &undefined_op();
    op.results = {function_.add_value(type_of_variable(variable))};
    return into.ops.emplace_back(std::move(op)).results[0];
  }

  /// Adds `statements`, and then yields the `carried` variables.
  void add_region(Region& region, const Statements& statements, Values values, const Variables& carried,
                  const Vertex& owner) {
    add_all(region, statements, values);
    Operation yield = make_op("scf.yield", owner.node->site->loc);
    for (const Variable& variable : carried) yield.operands.push_back(read(region, values, variable, owner));
    region.ops.push_back(std::move(yield));
  }

  void add_with_results(Region& into, Operation op, const Variables& carried, Values& values) {
    for (const Variable& variable : carried)
      op.results.push_back(values[variable] = function_.add_value(type_of_variable(variable)));
    into.ops.push_back(std::move(op));
  }

  void add_all(Region& into, const Statements& statements, Values& values) {
    for (const Statement& statement : statements) {
      const Vertex& vertex = *statement.vertex;
      if (statement.is_branch) {
        add_branch(into, statement, values);
      } else if (statement.is_loop()) {
        add_loop(into, statement, values);
      } else if (vertex.node->kind == Node::Kind::kCopy) {
        const ValueId source = read(into, values, variable_of(vertex.node->decoded.in[0]), vertex);
        values[variable_of(vertex.node->decoded.out[0])] = source;
      } else {
        add_instruction(into, vertex, values);
      }
    }
  }

  void add_instruction(Region& into, const Vertex& vertex, Values& values) {
    const Node& node = *vertex.node;
    const Inst& inst = node.decoded;
    Operation op{inst.form};
    // A scalar that a loop changes stands for that loop's counter, which keeps the instruction in the loop.
    const ValueId scalar = vertex.varies_in == 0 ? number_ : counters_[vertex.varies_in - 1];
    for (size_t i = 0; i < inst.in.size(); ++i) {
      const bool is_pointer = node.operand_types[i].is(TypeKind::kPointer);
      op.operands.push_back(inst.in[i].file != RegFile::kScalar
                                ? read(into, values, variable_of(inst.in[i]), vertex)
                            : is_pointer ? pointer_
                                         : scalar);
    }
    for (size_t i = 0; i < inst.out.size(); ++i) {
      op.results.push_back(function_.add_value(node.result_types[i]));
      if (inst.out[i].file != RegFile::kScalar) values[variable_of(inst.out[i])] = op.results.back();
    }
    if (node.scalar_result && node.scalar_result->tag.kind == ArgKind::kUbResult)
      op.hints.pointer = node.scalar_result->variable.value & Fiber::kStackMask;
    op.hints.data = data_variable_of(inst);
    op.hints.origin = vertex.position;
    if (vertex.copy != 0)
      op.hints.copy_of = first_copies_.try_emplace(node.site, vertex.position).first->second;
    if (vertex.reset_in && *vertex.reset_in < loops_.size()) {
      const size_t level = *vertex.reset_in;
      ++(level != 0 && op.hints.pointer != Hints::kNone ? loops_[level - 1]->pointers : loops_[level]->moves);
    }
    into.ops.push_back(std::move(op));
  }

  void add_branch(Region& into, const Statement& branch, Values& values) {
    const Variables carried = liveness_.carried_by(branch);
    Operation op = structure("scf.if", *branch.vertex);
    op.operands = {number_};
    for (const Statements* side : {&branch.body, &branch.otherwise})
      add_region(op.regions.emplace_back(), *side, values, carried, *branch.vertex);
    add_with_results(into, std::move(op), carried, values);
  }

  void add_loop(Region& into, const Statement& loop, Values& values) {
    const Vertex& vertex = *loop.vertex;
    const Variables carried = liveness_.carried_by(loop);
    Operation op = structure("scf.for", vertex);
    op.hints.software_loop = !vertex.node->counted;
    op.operands = {constant(0), number_, constant(1)};
    Region& body = op.regions.emplace_back();
    body.arguments = {counters_.emplace_back(function_.add_value(Type::scalar(DType::kI64)))};
    Values inside = values;
    for (const Variable& variable : carried) {
      op.operands.push_back(read(into, values, variable, vertex));
      body.arguments.push_back(inside[variable] = function_.add_value(type_of_variable(variable)));
    }
    loops_.push_back(&op.hints);
    add_region(body, loop.body, std::move(inside), carried, vertex);
    loops_.pop_back();
    counters_.pop_back();
    add_with_results(into, std::move(op), carried, values);
  }

  Liveness liveness_;
  Function function_;
  // Parameters, which stand for all the scalars that no loop changes.
  ValueId number_ = function_.add_value(Type::scalar(DType::kI64));
  ValueId pointer_ = function_.add_value(Type::pointer(DType::kU8, Space::kUb));
  std::vector<ValueId> counters_;
  std::vector<Hints*> loops_;
  std::map<const Site*, uint32_t> first_copies_;
};

}  // namespace

Program program_of(const Statements& statements, const SourceLoc& loc) {
  Program program{loc.file, {}};
  program.functions.push_back(ProgramBuilder(statements, loc).take());
  return program;
}

}  // namespace aivsim::native
