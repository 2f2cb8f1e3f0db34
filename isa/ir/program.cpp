#include "isa/ir/program.h"

#include <algorithm>
#include <set>

#include "isa/base/strings.h"
#include "isa/ops/table.h"

namespace aivsim {

ValueId Function::add_value(const Type& type, std::string value_name) {
  values.push_back({type, std::move(value_name)});
  return static_cast<ValueId>(values.size() - 1);
}

std::vector<Type> Function::types_of(const std::vector<ValueId>& ids) const {
  std::vector<Type> types;
  types.reserve(ids.size());
  for (const ValueId id : ids) types.push_back(type_of(id));
  return types;
}

const Function* Program::find(std::string_view name) const {
  const auto found =
      std::find_if(functions.begin(), functions.end(), [&](const Function& f) { return f.name == name; });
  return found == functions.end() ? nullptr : &*found;
}

const Function& Program::entry(std::string_view name) const {
  if (name.starts_with('@')) name.remove_prefix(1);
  std::vector<std::string> names;
  std::set<std::string> called;
  for (const Function& function : functions) {
    names.push_back(function.name);
    walk(function.body, [&](const Operation& op) { called.insert(op.callee); });
  }
  if (functions.empty()) throw InputError({file}, "there is no function in this file");
  if (name.empty()) {
    const bool any_marked = std::any_of(functions.begin(), functions.end(), [](const Function& f) {
      return f.marked_entry && f.unsupported.empty();
    });
    std::vector<std::string> entries;
    for (const Function& f : functions) {
      if (f.unsupported.empty() && (any_marked ? f.marked_entry : !f.is_private && !called.contains(f.name)))
        entries.push_back(f.name);
    }
    if (entries.size() != 1 && functions.size() != 1) {
      throw InputError({file}, "choose a kernel with --entry: {}", join(entries.empty() ? names : entries));
    }
    return entry(entries.empty() ? names.front() : entries.front());
  }
  const Function* function = find(name);
  if (function == nullptr)
    throw InputError({file}, "there is no function '{}'; the file has {}", printable(name), join(names));
  if (!function->unsupported.empty())
    throw InputError(function->loc, "@{} cannot run: {}", name, function->unsupported);
  return *function;
}

Operation make_op(std::string_view name, const SourceLoc& loc) {
  Operation op;
  op.form.info = &op_named(name, loc);
  op.form.loc = loc;
  return op;
}

void set_attribute(Form& form, std::string_view name, std::string_view token) {
  for (size_t i = 0; i < form.info->attrs.size(); ++i) {
    const AttrSpec& spec = form.info->attrs[i];
    if (spec.name != name) continue;
    form.attrs[i] = find_token(spec, token);
    if (form.attrs[i] != kAbsent) return;
    throw InputError(form.loc, "{}: {} must be one of {}, not {}", form.info->name, spec.name,
                     join(tokens_of(spec)), token);
  }
  throw InputError(form.loc, "{} has no attribute {}", form.info->name, name);
}

Operation make_constant(Function& function, const Type& type, uint64_t bits, const SourceLoc& loc) {
  Operation op = make_op("arith.constant", loc);
  op.form.attrs[0] = static_cast<int64_t>(bits);
  op.form.type = type.element;
  op.results = {function.add_value(type)};
  return op;
}

}  // namespace aivsim
