#include "isa/text/printer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "isa/base/strings.h"
#include "isa/numerics/convert.h"
#include "isa/ops/scalar/print.h"

namespace aivsim {
namespace {

using Strings = std::vector<std::string>;

class FunctionPrinter {
 public:
  FunctionPrinter(const Function& function, std::string& out)
      : function_(function), out_(out), names_(function.values.size()) {}

  void print() {
    out_ += fmt::format("  func.func {}@\"{}\"({})", function_.is_private ? "private " : "", function_.name,
                        declared(function_.body.arguments));
    if (!function_.result_types.empty()) out_ += " -> (" + join(spelled(function_.result_types)) + ")";
    if (function_.marked_entry) out_ += " attributes {pto.kernel}";
    if (function_.unsupported.empty()) region(function_.body, 1);
    out_ += '\n';
  }

 private:
  static Strings spelled(const std::vector<Type>& types) {
    Strings text;
    for (const Type& type : types) text.push_back(to_string(type));
    return text;
  }

  /// Values are numbered as they first appear, so that equal programs print alike.
  Strings named(const std::vector<ValueId>& values, size_t skipped = 0) {
    Strings text;
    for (size_t i = skipped; i < values.size(); ++i) {
      if (names_[values[i]].empty()) names_[values[i]] = fmt::format("%{}", next_name_++);
      text.push_back(names_[values[i]]);
    }
    return text;
  }

  std::string types(const std::vector<ValueId>& values) const {
    return join(spelled(function_.types_of(values)));
  }

  std::string paired(const Strings& left, std::string_view link, const Strings& right) const {
    Strings pairs;
    for (size_t i = 0; i < left.size(); ++i) pairs.push_back(fmt::format("{}{}{}", left[i], link, right[i]));
    return join(pairs);
  }

  std::string declared(const std::vector<ValueId>& values) {
    return paired(named(values), ": ", spelled(function_.types_of(values)));
  }
  std::string signature(const Operation& op) const {
    return fmt::format(" : ({}) -> ({})", types(op.operands), types(op.results));
  }

  void region(const Region& body, size_t depth, bool with_label = false) {
    out_ += " {\n";
    if (with_label && !body.arguments.empty())
      out_ += fmt::format("{:{}}^bb0({}):\n", "", 2 * depth, declared(body.arguments));
    for (const Operation& op : body.ops) {
      out_ += fmt::format("{:{}}{}{}{}", "", 2 * depth + 2, join(named(op.results)),
                          op.results.empty() ? "" : " = ", op.info().name);
      if (op.info().role == Role::kStructure) {
        structure(op, depth + 1);
      } else {
        instruction(op);
      }
      out_ += '\n';
    }
    out_ += fmt::format("{:{}}}}", "", 2 * depth);
  }

  void instruction(const Operation& op) {
    const Syntax& syntax = op.info().syntax;
    if (op.info().name == kPrintOp) {
      out_ += print_operands(op.form, {named(op.operands)[0] + " : " + types(op.operands)});
      return;
    }
    out_ += print_operands(op.form, named(op.operands));
    Strings inputs;
    Strings outputs;
    for (size_t i = 0; i < op.operands.size(); ++i) {
      const OperandSpec& spec = syntax.operands[op.form.slots[i]];
      const bool labelled = spec.opens_group && (spec.group == "loop" || spec.group == "pad");
      if (spec.shown)
        inputs.push_back((labelled ? spec.group + " " : "") + to_string(function_.type_of(op.operands[i])));
    }
    for (size_t i = 0; i < op.results.size(); ++i) {
      if (syntax.results[i].shown) outputs.push_back(to_string(function_.type_of(op.results[i])));
    }
    if (op.info().role == Role::kScalarMemory) std::reverse(inputs.begin(), inputs.end());
    if (inputs.empty() && outputs.empty()) return;
    const char* arrow = op.info().name.starts_with("arith.") ? " to " : " -> ";
    if (outputs.size() < op.results.size()) arrow = ", ";
    out_ += " : " + join(inputs) + (inputs.empty() || outputs.empty() ? "" : arrow) + join(outputs);
  }

  void structure(const Operation& op, size_t depth) {
    const Strings operands = named(op.operands);
    const std::string results = op.results.empty() ? "" : " -> (" + types(op.results) + ")";
    switch (op.info().structure) {
      case Structure::kConstant:
        out_ += fmt::format(" {} : {}", print_scalar(static_cast<uint64_t>(op.form.attrs[0]), op.form.type),
                            types(op.results));
        return;
      case Structure::kFor: {
        const std::vector<ValueId>& arguments = op.regions[0].arguments;
        out_ +=
            fmt::format(" {} = {} to {} step {}", named(arguments)[0], operands[0], operands[1], operands[2]);
        if (!op.results.empty())
          out_ += " iter_args(" + paired(named(arguments, 1), " = ", named(op.operands, 3)) + ")" + results;
        if (!function_.type_of(arguments[0]).is(TypeKind::kIndex)) out_ += " : " + types({arguments[0]});
        return region(op.regions[0], depth);
      }
      case Structure::kIf:
      case Structure::kWhile:
        out_ += op.is(Structure::kIf)
                    ? " " + operands[0] + results
                    : " (" + paired(named(op.regions[0].arguments), " = ", operands) + ")" + signature(op);
        region(op.regions[0], depth);
        out_ += op.is(Structure::kIf) ? " else" : " do";
        return region(op.regions[1], depth, true);
      case Structure::kVecScope:
      case Structure::kSection: {
        const bool strict = !operands.empty() || op.info().name == "pto.strict_vecscope";
        if (strict) out_ += "(" + join(operands) + ")";
        region(op.regions[0], depth, true);
        if (strict) out_ += signature(op);
        return;
      }
      case Structure::kCall:
        out_ += fmt::format(" @\"{}\"({}){}", op.callee, join(operands), signature(op));
        return;
      default: {
        const size_t skipped = op.is(Structure::kCondition) ? 1 : 0;
        const std::vector<ValueId> rest(op.operands.begin() + static_cast<ptrdiff_t>(skipped),
                                        op.operands.end());
        if (skipped != 0) out_ += "(" + operands[0] + ")";
        if (!rest.empty()) out_ += " " + join(named(rest)) + " : " + types(rest);
      }
    }
  }

  const Function& function_;
  std::string& out_;
  Strings names_;
  size_t next_name_ = 0;
};

}  // namespace

std::string print_program(const Program& program) {
  std::string out =
      "module attributes {pto.target_arch = \"a5\", pto.kernel_kind = #pto.kernel_kind<vector>} {\n";
  for (const Function& function : program.functions) FunctionPrinter(function, out).print();
  return out + "}\n";
}

std::string print_operands(const Form& form, const std::vector<std::string>& operands) {
  const OpInfo& info = *form.info;
  if (info.name == kPrintOp) return fmt::format(" ins(\"{}\", {})", print_format(form), operands[0]);
  const auto spec_of = [&](size_t i) -> const OperandSpec& { return info.syntax.operands[form.slots[i]]; };
  const size_t count = std::min(operands.size(), form.slots.size());
  std::array<int64_t, 3> attrs = form.attrs;
  std::string text;
  size_t next = 0;
  for (const SyntaxPiece& piece : info.syntax.pieces) {
    std::string item;
    if (piece.sigil == '%' && next < count && spec_of(next).group.empty()) item = operands[next++];
    for (size_t i = 0; piece.sigil != '%' && i < info.attrs.size(); ++i) {
      if (info.attrs[i].name != piece.name || attrs[i] == kAbsent) continue;
      item = tokens_of(info.attrs[i])[std::exchange(attrs[i], kAbsent)];
      if (piece.sigil == '@') item = fmt::format("\"{}\"", item);
    }
    if (!item.empty() || piece.sigil == 0) text += piece.before + item;
  }
  for (; next < count; ++next) {
    text += spec_of(next).opens_group ? " " + spec_of(next).group + "(" : ", ";
    text += operands[next];
    if (next + 1 == count || spec_of(next + 1).opens_group) text += ")";
  }
  Strings dictionary;
  for (size_t i = 0; i < info.attrs.size(); ++i) {
    const AttrSpec& spec = info.attrs[i];
    if (attrs[i] != kAbsent && attrs[i] != spec.fallback)
      dictionary.push_back(fmt::format("{} = \"{}\"", spec.name, tokens_of(spec)[attrs[i]]));
  }
  if (!dictionary.empty()) text += (text.empty() ? "{" : " {") + join(dictionary) + "}";
  return text.empty() || text.front() == '[' || text.front() == ' ' ? text : " " + text;
}

std::string print_scalar(uint64_t bits, DType type) {
  if (type == DType::kBool) return bits != 0 ? "true" : "false";
  if (!is_float(type))
    return is_signed(type) ? std::to_string(static_cast<int64_t>(bits)) : std::to_string(bits);
  const bool decimal =
      contains(sets::kFloats | set_of(DType::kF64), type) && std::isfinite(to_double(bits, type));
  return decimal ? fmt::format("{:.{}e}", to_double(bits, type), type == DType::kF64 ? 16 : 8)
                 : fmt::format("{:#x}", bits);
}

}  // namespace aivsim
