#include <algorithm>
#include <unordered_map>

#include "isa/lower/passes.h"

namespace aivsim {
namespace {

constexpr size_t kMaxDepth = 400;

class Flattener {
 public:
  Flattener(const Program& program, const Target& target) : target_(target) {
    for (const Function& function : program.functions) named_.emplace(function.name, &function);
  }

  Function run(const Function& entry) {
    out_.name = entry.name;
    out_.loc = entry.loc;
    for (const ValueId argument : entry.body.arguments) {
      const Value& value = entry.values[argument];
      if (value.type.is_vector_state())
        throw InputError(entry.loc, "a kernel cannot take a parameter of type {}", to_string(value.type));
      require_on_chip(value.type, entry.loc, target_);
      out_.body.arguments.push_back(out_.add_value(value.type, value.name));
    }
    inline_function(entry, out_.body.arguments, out_.body, entry.loc);
    return std::move(out_);
  }

 private:
  struct Frame {
    const Function& function;
    std::vector<ValueId> renamed;
  };

  std::vector<ValueId> inline_function(const Function& function, const std::vector<ValueId>& arguments,
                                       Region& into, const SourceLoc& call) {
    if (!function.unsupported.empty())
      throw InputError(call, "@{} cannot be called: {}", function.name, function.unsupported);
    if (std::find(active_.begin(), active_.end(), &function) != active_.end())
      throw InputError(call, "@{} calls itself, and the core has no recursion", function.name);
    active_.push_back(&function);
    Frame frame{function, std::vector<ValueId>(function.values.size())};
    bind(frame, function.body.arguments, arguments);
    copy_ops(frame, function.body, into);
    active_.pop_back();
    return mapped(frame, function.body.ops.back().operands);
  }

  static void bind(Frame& frame, const std::vector<ValueId>& old_ids, const std::vector<ValueId>& new_ids) {
    for (size_t i = 0; i < old_ids.size(); ++i) frame.renamed[old_ids[i]] = new_ids[i];
  }

  static std::vector<ValueId> mapped(const Frame& frame, std::vector<ValueId> ids) {
    for (ValueId& id : ids) id = frame.renamed[id];
    return ids;
  }

  std::vector<ValueId> fresh(Frame& frame, std::vector<ValueId> ids) {
    for (ValueId& id : ids)
      id = frame.renamed[id] = out_.add_value(frame.function.type_of(id), frame.function.values[id].name);
    return ids;
  }

  /// No instruction picks a whole register by a scalar, so that takes a branch.
  Operation branch_for_select(Frame& frame, const Operation& op, const std::vector<ValueId>& operands) {
    Operation branch = make_op("scf.if", op.form.loc);
    branch.operands = {operands[0]};
    for (const ValueId choice : {operands[1], operands[2]})
      branch.regions.emplace_back().ops.emplace_back(make_op("scf.yield", op.form.loc)).operands = {choice};
    branch.results = fresh(frame, op.results);
    return branch;
  }

  void copy_ops(Frame& frame, const Region& from, Region& into) {
    ++depth_;
    for (const Operation& op : from.ops) {
      if (depth_ > kMaxDepth)
        throw InputError(op.form.loc, "calls and regions nest more than {} deep", kMaxDepth);
      if (++count_ > kMaxOperations)
        throw InputError(op.form.loc, "the kernel has more than {} operations once its calls are inlined",
                         kMaxOperations);
      require_on_chip(op.form, target_);
      for (const ValueId result : op.results)
        require_on_chip(frame.function.type_of(result), op.form.loc, target_);
      const std::vector<ValueId> operands = mapped(frame, op.operands);
      if (op.info().role == Role::kAlias) {
        bind(frame, op.results, operands);
      } else if (op.is(Structure::kCall)) {
        bind(frame, op.results, inline_function(*named_.at(op.callee), operands, into, op.form.loc));
      } else if (op.is(Structure::kSection) || (op.is(Structure::kVecScope) && in_scope_)) {
        bind(frame, op.regions[0].arguments, operands);
        copy_ops(frame, op.regions[0], into);
      } else if (op.info().algebra == Algebra::kSelect &&
                 file_of(out_.type_of(operands[1]).kind) != RegFile::kScalar) {
        into.ops.push_back(branch_for_select(frame, op, operands));
      } else if (!op.is(Structure::kReturn)) {
        into.ops.push_back(copy_op(frame, op, operands));
      }
    }
    --depth_;
  }

  Operation copy_op(Frame& frame, const Operation& op, const std::vector<ValueId>& operands) {
    const bool scope = op.is(Structure::kVecScope);
    Operation copy{op.form, scope ? std::vector<ValueId>() : operands};
    copy.hints = op.hints;
    if (op.is(Structure::kLoopOffset)) {
      if (counters_.size() < operands.size())
        throw InputError(op.form.loc, "pto.vag has {} strides but stands in {} scf.for loops",
                         operands.size(), counters_.size());
      copy.operands.insert(copy.operands.end(), counters_.rbegin(),
                           counters_.rbegin() + static_cast<ptrdiff_t>(operands.size()));
    }
    in_scope_ = in_scope_ || scope;
    for (const Region& region : op.regions) {
      Region& inner = copy.regions.emplace_back();
      if (scope) {
        bind(frame, region.arguments, operands);
      } else {
        inner.arguments = fresh(frame, region.arguments);
      }
      if (op.is(Structure::kFor)) counters_.push_back(inner.arguments[0]);
      copy_ops(frame, region, inner);
      if (op.is(Structure::kFor)) counters_.pop_back();
    }
    in_scope_ = in_scope_ && !scope;
    copy.results = fresh(frame, op.results);
    return copy;
  }

  std::unordered_map<std::string_view, const Function*> named_;
  const Target& target_;
  Function out_;
  std::vector<const Function*> active_;
  std::vector<ValueId> counters_;
  bool in_scope_ = false;
  size_t depth_ = 0;
  size_t count_ = 0;
};

}  // namespace

void require_on_chip(const Form& form, const Target& target) {
  if (std::find(target.missing_ops.begin(), target.missing_ops.end(), form.info) != target.missing_ops.end())
    throw InputError(form.loc, "{} lacks the instruction {}", target.name, form.info->name);
}

void require_on_chip(const Type& type, const SourceLoc& loc, const Target& target) {
  if (!type.is(TypeKind::kVector) && !type.is(TypeKind::kPointer)) return;
  if ((target.missing_types & set_of(type.element, unpacked(type.element))) != 0)
    throw InputError(loc, "{} lacks the type {}", target.name, name_of(type.element));
}

Function flatten(const Program& program, const Function& entry, const Target& target) {
  return Flattener(program, target).run(entry);
}

}  // namespace aivsim
