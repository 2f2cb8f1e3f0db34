#include "tests/isa/generic_form.h"

#include "isa/base/strings.h"
#include "isa/ops/scalar/print.h"
#include "isa/text/printer.h"

namespace aivsim::testing {
namespace {

std::vector<std::string> names_of(const std::vector<ValueId>& values) {
  std::vector<std::string> names;
  for (const ValueId value : values) names.push_back(fmt::format("%{}", value));
  return names;
}

std::string spelled(const std::vector<Type>& types) {
  std::vector<std::string> names;
  for (const Type& type : types) names.push_back(to_string(type));
  return "(" + join(names) + ")";
}

std::string properties(const Operation& op, const Function& function) {
  std::vector<std::string> entries;
  if (op.is(Structure::kCall)) entries.push_back("callee = @" + op.callee);
  if (op.is(Structure::kConstant)) {
    entries.push_back(fmt::format("value = {} : {}", print_scalar(op.form.attrs[0], op.form.type),
                                  to_string(function.type_of(op.results[0]))));
  }
  if (op.info().name == kPrintOp) entries.push_back(fmt::format("format = \"{}\"", print_format(op.form)));
  for (size_t i = 0; i < op.info().attrs.size(); ++i) {
    const AttrSpec& spec = op.info().attrs[i];
    if (op.form.attrs[i] == kAbsent) continue;
    entries.push_back(spec.name == "predicate"
                          ? fmt::format("predicate = {} : i64", op.form.attrs[i])
                          : fmt::format("{} = \"{}\"", spec.name, tokens_of(spec)[op.form.attrs[i]]));
  }
  return entries.empty() ? "" : " <{" + join(entries) + "}>";
}

std::string print_region(const Region& region, const Function& function) {
  std::vector<std::string> arguments;
  for (const ValueId value : region.arguments)
    arguments.push_back(fmt::format("%{}: {} loc(unknown)", value, to_string(function.type_of(value))));
  std::string text = arguments.empty() ? "{\n" : "{\n^bb0(" + join(arguments) + "):\n";
  for (const Operation& op : region.ops) {
    const std::vector<std::string> operands = names_of(op.operands);
    if (!op.results.empty()) text += join(names_of(op.results)) + " = ";
    if (op.info().syntax.has_group("nburst") || op.info().syntax.has_group("loop") ||
        (op.info().role == Role::kScalarMemory && op.results.empty())) {
      text += op.info().name + print_operands(op.form, operands) + " loc(#here)\n";
      continue;
    }
    std::vector<std::string> regions;
    for (const Region& inner : op.regions) regions.push_back(print_region(inner, function));
    text += fmt::format("\"{}\"({}){}{} {{some.flag, some.list = [1 : i32, \"}}\"]}} : {} -> {} loc(#here)\n",
                        op.info().name, join(operands), properties(op, function),
                        regions.empty() ? "" : " (" + join(regions) + ")",
                        spelled(function.types_of(op.operands)), spelled(function.types_of(op.results)));
  }
  return text + "}";
}

}  // namespace

std::string print_generic(const Program& program) {
  std::string text = "\"builtin.module\"() ({\n";
  for (const Function& function : program.functions) {
    text += fmt::format(
        "\"func.func\"() <{{function_type = {} -> {}, sym_name = \"{}\"{}}}> ({}) {{{}}} : () -> () "
        "loc(#here)\n",
        spelled(function.types_of(function.body.arguments)), spelled(function.result_types), function.name,
        function.is_private ? ", sym_visibility = \"private\"" : "", print_region(function.body, function),
        function.marked_entry ? "pto.kernel" : "");
  }
  return text + "}) {pto.target_arch = \"a5\"} : () -> ()\n#here = loc(\"kernel.py\":12:3)\n";
}

}  // namespace aivsim::testing
