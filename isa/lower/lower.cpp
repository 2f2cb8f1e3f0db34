// Turns the tree of operations into a list of instructions with jumps.
#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "isa/lower/addressing.h"
#include "isa/lower/fusion.h"
#include "isa/lower/passes.h"

namespace aivsim {
namespace {

class Emitter {
 public:
  Emitter(Function function, const Target& target) : function_(std::move(function)), target_(target) {}

  Code run() {
    walk(function_.body, [&](const Operation& op) {
      if (!op.is(Structure::kConstant)) return;
      constants_[op.results[0]] = op.form.attrs[0];
      code_.constants.push_back({op.results[0], static_cast<uint64_t>(op.form.attrs[0])});
    });
    std::sort(code_.constants.begin(), code_.constants.end(),
              [](const Constant& a, const Constant& b) { return a.slot < b.slot; });
    emit_ops(function_.body);
    resolve_labels();
    code_.name = function_.name;
    code_.loc = function_.loc;
    code_.parameters = function_.body.arguments;
    code_.values = std::move(function_.values);
    code_.align_slots = static_cast<uint32_t>(align_slots_.size());
    return std::move(code_);
  }

 private:
  RegId reg_of(ValueId value) {
    if (const auto shared = shared_.find(value); shared != shared_.end()) value = shared->second;
    const RegFile file = file_of(function_.type_of(value).kind);
    if (file != RegFile::kAlign) return {value, file};
    return {align_slots_.emplace(value, align_slots_.size()).first->second, file};
  }

  std::vector<RegId> regs_of(std::span<const ValueId> values) {
    std::vector<RegId> regs;
    for (const ValueId value : values) regs.push_back(reg_of(value));
    return regs;
  }

  std::optional<int64_t> constant(ValueId value) const {
    const auto found = constants_.find(value);
    return found == constants_.end() ? std::nullopt : std::optional(found->second);
  }

  Line& add(Step step, const Operation& op, uint32_t label = 0) {
    Line& line = lines_.emplace_back();
    line.inst.step = step;
    line.inst.form = op.form;
    line.inst.folded = op.hints.folded;
    line.inst.origin = op.hints.origin;
    line.inst.copy_of = op.hints.copy_of;
    line.inst.in_while = open_whiles_ != 0;
    line.inst.target = label;
    return line;
  }

  void add_label(uint32_t label, std::span<const ValueId> entering) {
    Line& line = lines_.emplace_back();
    line.is_label = true;
    line.inst.target = label;
    line.entering = regs_of(entering);
  }

  /// All of `from` are read before any of `to` is written.
  void copy_all(std::span<const ValueId> to, std::span<const ValueId> from, const Operation& op) {
    const std::set<ValueId> written(to.begin(), to.end());
    std::vector<ValueId> sources(from.begin(), from.end());
    const auto copy = [&](ValueId a, ValueId b) {
      lines_.push_back({.inst = make_copy(reg_of(a), reg_of(b), op.form.loc), .is_copy = true});
    };
    for (size_t i = 0; i < to.size(); ++i) {
      if (!written.contains(from[i]) || from[i] == to[i]) continue;
      const Value value = function_.values[from[i]];
      sources[i] = function_.add_value(value.type, value.name);
      copy(sources[i], from[i]);
    }
    for (size_t i = 0; i < to.size(); ++i) {
      if (sources[i] != to[i]) copy(to[i], sources[i]);
    }
  }

  void share(std::span<const ValueId> results, std::span<const ValueId> arguments) {
    for (size_t i = 0; i < results.size(); ++i) shared_[results[i]] = arguments[i];
  }

  void emit_ops(const Region& region) {
    for (const Operation& op : region.ops) {
      switch (op.info().structure) {
        case Structure::kFor: emit_for(op); break;
        case Structure::kIf: emit_if(op); break;
        case Structure::kWhile: emit_while(op); break;
        case Structure::kVecScope: emit_function(op); break;
        default:
          if (op.info().role != Role::kStructure) emit_instruction(op);
      }
    }
  }

  void declare_buffer(const Operation& op) {
    const auto operand = [&](size_t at) {
      const int64_t number = constant(op.operands[at]).value_or(-1);
      if (number < 0 || number > UINT32_MAX)
        throw InputError(op.form.loc, "{} takes constants from 0 to {}", op.info().name, UINT32_MAX);
      return static_cast<uint64_t>(number);
    };
    code_.ub_buffers.push_back({operand(0), operand(1), op.form.loc});
  }

  void emit_instruction(const Operation& op) {
    const OpInfo& info = op.info();
    if (info.declares_buffer) return declare_buffer(op);
    const Step other = info.role == Role::kSync ? Step::kSync : Step::kRun;
    Inst& inst = add(info.role == Role::kTransfer ? Step::kQueue : other, op).inst;
    inst.binding = bind(op.form);
    inst.in = regs_of(op.operands);
    inst.out = regs_of(op.results);
    const bool renames = info.algebra == Algebra::kRename;
    inst.folded = inst.folded || renames || (info.role == Role::kCompute && timing_row(op.form).empty());
    if (!addressing_) return;
    inst.folded = inst.folded || (info.role == Role::kScalar && addressing_->is_folded(op));
    addressing_->annotate(op, inst);
  }

  /// How many loops deep `op` is, itself included; too many for the hardware if there is a branch in it.
  uint32_t loop_height(const Operation& op) const {
    if (op.is(Structure::kIf) || op.is(Structure::kWhile)) return target_.hardware_loop_depth + 1;
    if (!op.is(Structure::kFor)) return 0;
    uint32_t inner = 0;
    for (const Operation& nested : op.regions[0].ops) inner = std::max(inner, loop_height(nested));
    return inner + 1;
  }

  void emit_for(const Operation& op) {
    const Region& body = op.regions[0];
    const std::span<const ValueId> carried = std::span(body.arguments).subspan(1);
    const std::optional<int64_t> limit = constant(op.operands[1]);
    const bool counts_trips = constant(op.operands[0]) == 0 && constant(op.operands[2]) == 1;
    const bool hardware = addressing_ && counts_trips && !op.hints.software_loop &&
                          limit.value_or(0) <= UINT16_MAX && loop_height(op) <= target_.hardware_loop_depth;
    const auto add_edge = [&](Step step, uint32_t label, ValueId counter) {
      Line& line = add(step, op, label);
      line.inst.in = regs_of(std::array{counter, op.operands[1], op.operands[2]});
      line.inst.out = {reg_of(body.arguments[0])};
      line.inst.hardware_loop = hardware;
      line.inst.folded = counts_trips && limit == 1;
      line.leaving = regs_of(carried);
    };
    const uint32_t head = labels_++;
    const uint32_t exit = labels_++;
    copy_all(carried, std::span(op.operands).subspan(3), op);
    add_edge(Step::kLoopEnter, exit, op.operands[0]);
    if (addressing_) lines_.back().inst.scalars = addressing_->scalars_of(op);
    add_label(head, carried);
    emit_ops(body);
    copy_all(carried, body.ops.back().operands, body.ops.back());
    add_edge(Step::kLoopNext, head, body.arguments[0]);
    add_label(exit, carried);
    share(op.results, carried);
  }

  void emit_if(const Operation& op) {
    const uint32_t otherwise = labels_++;
    const uint32_t end = labels_++;
    add(Step::kBranchUnless, op, otherwise).inst.in = regs_of(op.operands);
    for (const Region& branch : op.regions) {
      emit_ops(branch);
      copy_all(op.results, branch.ops.back().operands, branch.ops.back());
      Line& jump = add(Step::kJump, op, end);
      jump.leaving = regs_of(op.results);
      jump.inst.folded = true;
      if (&branch == &op.regions.front()) add_label(otherwise, {});
    }
    add_label(end, op.results);
  }

  void emit_while(const Operation& op) {
    const Region& before = op.regions[0];
    const Region& after = op.regions[1];
    const Operation& condition = before.ops.back();
    const uint32_t head = labels_++;
    const uint32_t exit = labels_++;
    copy_all(before.arguments, op.operands, op);
    Line& entry = add(Step::kJump, op, head);
    entry.leaving = regs_of(before.arguments);
    entry.inst.folded = true;
    add_label(head, before.arguments);
    ++open_whiles_;
    emit_ops(before);
    copy_all(after.arguments, std::span(condition.operands).subspan(1), condition);
    Line& branch = add(Step::kBranchUnless, op, exit);
    branch.inst.in = {reg_of(condition.operands[0])};
    branch.leaving = regs_of(after.arguments);
    emit_ops(after);
    --open_whiles_;
    copy_all(before.arguments, after.ops.back().operands, after.ops.back());
    add(Step::kJump, op, head).leaving = regs_of(before.arguments);
    add_label(exit, after.arguments);
    share(op.results, after.arguments);
  }

  /// Hoisted values hold registers through the whole loop, so less is hoisted where that saves spills.
  void emit_function(const Operation& op) {
    std::vector<Line> outer = std::exchange(lines_, {});
    std::vector<Line> best;
    std::optional<VectorFunction> chosen;
    for (const Hoisting hoisting : {Hoisting::kEverything, Hoisting::kScalarsAndMasks, Hoisting::kScalars}) {
      Region body = op.regions[0];
      hoist_invariants(body, function_, hoisting);
      Addressing& addressing = addressing_.emplace(body, function_);
      emit_ops(body);
      code_.chains = std::max(code_.chains, addressing.chain_count());
      VectorFunction function{op.form.loc};
      allocate_registers(lines_, target_, function);
      if (!chosen || function.spills + function.reloads < chosen->spills + chosen->reloads) {
        chosen = function;
        best.swap(lines_);
      }
      lines_.clear();
      if (function.spills == 0) break;
    }
    addressing_.reset();
    code_.functions.push_back(chosen.value_or(VectorFunction{}));
    lines_ = std::move(outer);
    const uint32_t end = labels_++;
    add(Step::kBeginFunction, op, end).inst.in = captured_by(best);
    lines_.insert(lines_.end(), std::make_move_iterator(best.begin()), std::make_move_iterator(best.end()));
    add(Step::kEndFunction, op);
    add_label(end, {});
  }

  std::vector<RegId> captured_by(const std::vector<Line>& lines) const {
    std::set<uint32_t> known;
    std::vector<RegId> captured;
    for (const Line& line : lines) {
      for (const RegId reg : line.inst.in) {
        if (reg.file == RegFile::kScalar && !constants_.contains(reg.index) && known.insert(reg.index).second)
          captured.push_back(reg);
      }
      for (const RegId reg : line.inst.out) {
        if (reg.file == RegFile::kScalar) known.insert(reg.index);
      }
    }
    return captured;
  }

  void resolve_labels() {
    std::vector<uint32_t> places(labels_);
    size_t functions = 0;
    for (Line& line : lines_) {
      line.inst.id = static_cast<uint32_t>(code_.insts.size());
      if (line.inst.step == Step::kBeginFunction) code_.functions[functions++].begin = line.inst.id;
      if (line.is_label) {
        places[line.inst.target] = line.inst.id;
      } else {
        code_.insts.push_back(std::move(line.inst));
      }
    }
    code_.vector_slots = target_.vector_registers;
    code_.mask_slots = target_.mask_registers;
    for (Inst& inst : code_.insts) {
      if (inst.step >= Step::kBeginFunction && inst.step != Step::kEndFunction)
        inst.target = places[inst.target];
      inst.has_constant_divisor = inst.form.info->work == ScalarWork::kDivide && !is_float(inst.form.type) &&
                                  constants_.contains(inst.in.back().index);
      if (!inst.from_allocator || inst.in.empty()) continue;
      uint32_t& slots = inst.in[0].file == RegFile::kVector ? code_.vector_slots : code_.mask_slots;
      slots = std::max(slots, static_cast<uint32_t>(inst.form.attrs[0] + 1));
    }
  }

  Function function_;
  const Target& target_;
  Code code_;
  std::vector<Line> lines_;
  uint32_t labels_ = 0;
  uint32_t open_whiles_ = 0;
  std::optional<Addressing> addressing_;  ///< Set inside a vector function.
  std::unordered_map<ValueId, int64_t> constants_;
  std::unordered_map<ValueId, uint32_t> align_slots_;
  /// A loop's results stay where its arguments are.
  std::unordered_map<ValueId, ValueId> shared_;
};

}  // namespace

Code lower(const Program& program, const Function& entry, const Target& target) {
  Function function = flatten(program, entry, target);
  form_vector_scopes(function);
  hoist_invariants(function.body, function, Hoisting::kScalars);
  Code code = Emitter(std::move(function), target).run();
  if (target.allows_fusion) mark_fusable(code);
  code.sources = program.sources;
  code.ub_buffers.insert(code.ub_buffers.end(), entry.ub_buffers.begin(), entry.ub_buffers.end());
  return code;
}

}  // namespace aivsim
