#include "isa/text/statement.h"

#include <algorithm>
#include <utility>

#include "isa/base/strings.h"
#include "isa/ops/scalar/print.h"
#include "isa/ops/table.h"

namespace aivsim {
namespace {

struct Alias {
  std::string_view written;
  std::string_view name;
  std::string_view unsigned_name{};
};

constexpr std::array kAliases{
    Alias{"return", "func.return"},
    Alias{"call", "func.call"},
    Alias{"pto.constant", "arith.constant"},
    Alias{"pto.pipe_barrier", "pto.barrier"},
    Alias{"pto.barrier_sync", "pto.barrier"},
    Alias{"pto.record_event", "pto.set_flag"},
    Alias{"pto.wait_event", "pto.wait_flag"},
    Alias{"pto.get_buf_dyn", "pto.get_buf"},
    Alias{"pto.rls_buf_dyn", "pto.rls_buf"},
    Alias{"pto.ptrtoint", "pto.castptr"},
    Alias{"pto.inttoptr", "pto.castptr"},
    Alias{"pto.load", "pto.load_scalar"},
    Alias{"pto.store", "pto.store_scalar"},
    Alias{"pto.addi", "arith.addi"},
    Alias{"pto.subi", "arith.subi"},
    Alias{"pto.muli", "arith.muli"},
    Alias{"pto.and", "arith.andi"},
    Alias{"pto.or", "arith.ori"},
    Alias{"pto.xor", "arith.xori"},
    Alias{"pto.shl", "arith.shli"},
    Alias{"pto.shr", "arith.shrsi", "arith.shrui"},
    Alias{"pto.divi", "arith.divsi", "arith.divui"},
    Alias{"pto.floordiv", "arith.floordivsi", "arith.divui"},
    Alias{"pto.ceildiv", "arith.ceildivsi", "arith.ceildivui"},
    Alias{"pto.remi", "arith.remsi", "arith.remui"},
    Alias{"pto.maxi", "arith.maxsi", "arith.maxui"},
    Alias{"pto.mini", "arith.minsi", "arith.minui"},
    Alias{"pto.absi", "math.absi"},
    Alias{"pto.addui_extended", "arith.addui_extended"},
    Alias{"pto.mul_extended", "arith.mulsi_extended", "arith.mului_extended"},
    Alias{"pto.addf", "arith.addf"},
    Alias{"pto.subf", "arith.subf"},
    Alias{"pto.mulf", "arith.mulf"},
    Alias{"pto.divf", "arith.divf"},
    Alias{"pto.remf", "arith.remf"},
    Alias{"pto.negf", "arith.negf"},
    Alias{"pto.maxf", "arith.maxnumf"},
    Alias{"pto.minf", "arith.minnumf"},
    Alias{"pto.maximum", "arith.maximumf"},
    Alias{"pto.minimum", "arith.minimumf"},
    Alias{"pto.absf", "math.absf"},
    Alias{"pto.exp", "math.exp"},
    Alias{"pto.log", "math.log"},
    Alias{"pto.sqrt", "math.sqrt"},
    Alias{"pto.pow", "math.powf"},
    Alias{"pto.fma", "math.fma"},
    Alias{"pto.cmpi", "arith.cmpi"},
    Alias{"pto.cmpf", "arith.cmpf"},
    Alias{"pto.select", "arith.select"},
    Alias{"pto.exti", "arith.extsi", "arith.extui"},
    Alias{"pto.trunci", "arith.trunci"},
    Alias{"pto.ftoi", "arith.fptosi", "arith.fptoui"},
    Alias{"pto.itof", "arith.sitofp", "arith.uitofp"},
    Alias{"pto.ftof", "arith.truncf"},
    Alias{"pto.bitcast", "arith.bitcast"},
    Alias{"builtin.unrealized_conversion_cast", "arith.bitcast"},
    Alias{"unrealized_conversion_cast", "arith.bitcast"},
    Alias{"pto.index_cast", "arith.index_cast", "arith.index_castui"},
};

bool is_signedness(const Attribute& attribute) {
  return attribute.value.text == "signed" || attribute.value.text == "unsigned";
}

bool says_unsigned(const Attributes& attributes) {
  return std::any_of(attributes.begin(), attributes.end(),
                     [](const Attribute& a) { return a.value.text == "unsigned"; });
}

[[noreturn]] void wrong_operands(const Form& form) {
  throw InputError(form.loc, "{}: the operands do not fit '{}'", form.info->name, form.info->syntax.text);
}

/// The generic form gives the rounding of arith.truncf by number.
std::string_view rounding_by_number(std::string_view number) {
  constexpr std::array<std::string_view, 5> kModes{"r", "f", "c", "z", "a"};
  const size_t index = parse_number<size_t>(number).value_or(kModes.size());
  return index < kModes.size() ? kModes[index] : number;
}

/// Some spellings stand for another instruction, depending on their operand or signedness.
void resolve_overloads(Statement& statement, Form& form, const Function& function) {
  if (statement.operands.size() != 1) return;
  const Type& input = function.type_of(statement.operands[0].value);
  if (form.info->name == "math.absi" && says_unsigned(statement.attributes)) {
    form.info = &op_named("arith.maxui");
    statement.operands.push_back(statement.operands[0]);
  } else if (form.info->name == "arith.bitcast") {
    if (input.is(TypeKind::kVector)) form.info = &op_named("pto.vbitcast");
    if (input.is(TypeKind::kMask)) form.info = &op_named("pto.pbitcast");
    if (input.is(TypeKind::kPointer)) form.info = &op_named("pto.castptr");
  }
}

std::vector<uint8_t> fit_operands(const std::vector<WrittenOperand>& operands, const Form& form) {
  const std::vector<OperandSpec>& specs = form.info->syntax.operands;
  std::vector<uint8_t> slots;
  for (size_t slot = 0; slot < specs.size();) {
    const OperandSpec& head = specs[slot];
    size_t end = slot + 1;
    while (end < specs.size() && specs[end].group == head.group && !specs[end].opens_group) ++end;
    const auto next_fits = [&](bool opens) {
      return slots.size() < operands.size() && operands[slots.size()].group == head.group &&
             operands[slots.size()].opens_group == opens;
    };
    for (bool first = true;
         first ? !head.optional_group || next_fits(true) : head.repeated && next_fits(true); first = false) {
      for (size_t i = slot; i < end; ++i) {
        if (next_fits(specs[i].opens_group)) {
          slots.push_back(static_cast<uint8_t>(i));
        } else if (!specs[i].optional) {
          wrong_operands(form);
        }
      }
    }
    slot = end;
  }
  if (slots.size() != operands.size()) wrong_operands(form);
  return slots;
}

}  // namespace

std::string_view canonical_name(std::string_view name, const Attributes& attributes) {
  const auto* alias =
      std::find_if(kAliases.begin(), kAliases.end(), [&](const Alias& a) { return a.written == name; });
  if (alias == kAliases.end()) return name;
  return !alias->unsigned_name.empty() && says_unsigned(attributes) ? alias->unsigned_name : alias->name;
}

void regroup_generic(Statement& statement, const Form& form) {
  const std::vector<WrittenOperand> flat = statement.operands;
  const std::string& name = form.info->name;
  if ((name == "pto.store_scalar" || name == "pto.st_dev") && flat.size() == 3)
    statement.operands = {flat[2], flat[0], flat[1]};
  if (!form.info->syntax.has_group("nburst")) return;
  statement.operands.clear();
  const auto add = [&](std::string_view group, std::initializer_list<size_t> positions) {
    bool opens = !group.empty();
    for (const size_t position : positions) {
      if (position >= flat.size()) wrong_operands(form);
      statement.operands.push_back({flat[position].value, group, std::exchange(opens, false)});
    }
  };
  if (name == "pto.mte_ub_ub") {
    add("", {0, 1, 3});
    return add("nburst", {2, 4, 5});
  }
  const bool inward = name == "pto.mte_gm_ub";
  const Attribute* sizes = find_attribute(statement.attributes, "operandSegmentSizes");
  const bool sized = sizes != nullptr && sizes->numbers.size() == (inward ? 13 : 10);
  const auto size_of = [&](size_t segment) {
    return sized ? static_cast<size_t>(sizes->numbers[segment]) : 0;
  };
  const size_t bursts = inward ? 4 : 3;
  const size_t loops = std::min(size_of(7), flat.size());
  const size_t first_loop = inward ? 7 : 6 + std::min<size_t>(size_of(6), 1);
  const size_t rest = first_loop + 3 * loops;
  add("", {0, 1, 2});
  if (inward) add("", {3});
  add("nburst", {bursts, bursts + 1, bursts + 2});
  if (!inward && first_loop == 7) add("l2_cache_ctl", {6});
  for (size_t i = first_loop; i < first_loop + loops; ++i) add("loop", {i, i + loops, i + 2 * loops});
  for (size_t i = rest; i < flat.size(); ++i) statement.operands.push_back({flat[i].value, "pad", i == rest});
}

void fit_attribute(const Attribute& attribute, Form& form) {
  const std::vector<AttrSpec>& specs = form.info->attrs;
  const bool placed = attribute.name.empty();
  const SourceLoc loc{form.loc.file, attribute.value.line, attribute.value.column};
  const AttrSpec* meant = nullptr;
  for (size_t i = 0; i < specs.size(); ++i) {
    const bool named =
        attribute.name == specs[i].name || (attribute.name == "round_mode" && specs[i].name == "rnd");
    if (placed ? form.attrs[i] != kAbsent : !named) continue;
    if (meant == nullptr) meant = &specs[i];
    int64_t value = find_token(specs[i], attribute.value.text);
    // The generic form gives the predicates of arith by number.
    if (specs[i].name == "predicate") value = parse_number<uint8_t>(attribute.value.text).value_or(value);
    if (specs[i].name == "roundingmode" && attribute.value.kind == TokenKind::kNumber)
      value = find_token(specs[i], rounding_by_number(attribute.value.text));
    if (value == kAbsent || value >= static_cast<int64_t>(tokens_of(specs[i]).size())) continue;
    form.attrs[i] = value;
    return;
  }
  if (meant != nullptr) {
    throw InputError(loc, "{}: '{}' is not a valid {}; use one of {}", form.info->name,
                     printable(attribute.value.text), meant->name, join(tokens_of(*meant)));
  }
  if (placed && !is_signedness(attribute))
    throw InputError(loc, "{}: unexpected '{}'", form.info->name, printable(attribute.value.text));
}

void fit_statement(Statement statement, Operation& op, Function& function, Region& region) {
  Form& form = op.form;
  resolve_overloads(statement, form, function);
  for (const Attribute& attribute : statement.attributes) {
    if (form.info->name == kPrintOp && attribute.name == "format")
      set_print_format(form, attribute.value.text);
    fit_attribute(attribute, form);
  }
  constexpr int64_t kFirstSignedOrder = 2;
  if (form.info->name == "arith.cmpi" && says_unsigned(statement.attributes) &&
      form.attrs[0] >= kFirstSignedOrder && form.attrs[0] < 6)
    form.attrs[0] += 4;
  // An integer attribute may stand for the operand of its name.
  const std::vector<OperandSpec>& specs = form.info->syntax.operands;
  for (size_t slot = statement.operands.size(); slot < specs.size(); ++slot) {
    const Attribute* attribute = find_attribute(statement.attributes, specs[slot].name);
    const std::optional<uint64_t> bits =
        attribute == nullptr ? std::nullopt : scalar_bits(attribute->value.text, DType::kI64);
    if (!bits) break;
    region.ops.push_back(make_constant(function, Type::scalar(DType::kI64), *bits, form.loc));
    statement.operands.push_back({region.ops.back().results[0]});
  }
  form.slots = fit_operands(statement.operands, form);
  for (const WrittenOperand& operand : statement.operands) op.operands.push_back(operand.value);
}

}  // namespace aivsim
