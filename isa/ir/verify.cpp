#include "isa/ir/verify.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "isa/base/strings.h"

namespace aivsim {
namespace {

std::optional<Type> fixed_type(Class kind) {
  switch (kind) {
    case Class::kBool: return Type::scalar(DType::kBool);
    case Class::kInt16: return Type::scalar(DType::kI16);
    case Class::kInt32: return Type::scalar(DType::kI32);
    case Class::kInt64: return Type::scalar(DType::kI64);
    case Class::kAlign: return Type::align();
    default: return std::nullopt;
  }
}

/// An operand or result with its place in the syntax.
struct Use {
  const OperandSpec* spec;
  Type type;
};

class InstructionCheck {
 public:
  InstructionCheck(Form& form, const Signature& types) : form_(form), types_(types) {
    const Syntax& syntax = form.info->syntax;
    const auto required = static_cast<size_t>(std::count_if(
        syntax.results.begin(), syntax.results.end(), [](const OperandSpec& r) { return !r.optional; }));
    if (types.results.size() < required || types.results.size() > syntax.results.size()) {
      fail(fmt::format("has {} result{}, not {}", required, required == 1 ? "" : "s", types.results.size()));
    }
    for (size_t i = 0; i < types.operands.size(); ++i)
      uses_.push_back({&syntax.operands[form.slots[i]], types.operands[i]});
    for (size_t i = 0; i < types.results.size(); ++i) uses_.push_back({&syntax.results[i], types.results[i]});
  }

  void run() {
    complete_attributes();
    complete_types();
    for (const Use& use : uses_) {
      const std::string wanted = expectation(use);
      if (wanted.empty()) continue;
      fail(fmt::format("{} must be {}, not {}", use.spec->name.empty() ? "the result" : "%" + use.spec->name,
                       wanted, to_string(use.type)));
    }
    const OpInfo& info = *form_.info;
    if (info.types != 0 && !contains(info.types, form_.type)) {
      if (first_of({Class::kVector, Class::kNumber, Class::kElementPointer}) == nullptr)
        fail("does not take " + to_string(Type::mask(form_.type)));
      fail(fmt::format("does not take {}; it takes {}", name_of(form_.type), to_string(info.types)));
    }
    if (info.check == nullptr) return;
    if (const std::string problem = info.check(form_, types_); !problem.empty()) fail(problem);
  }

 private:
  [[noreturn]] void fail(const std::string& problem) const {
    throw InputError(form_.loc, "{}: {}", form_.info->name, problem);
  }

  /// The first use of the earliest of these classes that has one.
  const Use* first_of(std::initializer_list<Class> kinds) const {
    for (const Class kind : kinds) {
      const auto found =
          std::find_if(uses_.begin(), uses_.end(), [&](const Use& use) { return use.spec->kind == kind; });
      if (found != uses_.end()) return &*found;
    }
    return nullptr;
  }

  void complete_attributes() {
    for (size_t i = 0; i < form_.info->attrs.size(); ++i) {
      const AttrSpec& spec = form_.info->attrs[i];
      if (form_.attrs[i] != kAbsent) continue;
      if (spec.fallback == kRequired)
        fail(fmt::format("needs its {}: one of {}", spec.name, join(tokens_of(spec))));
      form_.attrs[i] = spec.fallback;
    }
  }

  void complete_types() {
    if (const Use* use = first_of({Class::kVector, Class::kNumber, Class::kElementPointer, Class::kMask}))
      form_.type = use->type.element;
    if (const Use* use = first_of({Class::kOtherVector, Class::kOtherNumber}))
      form_.type2 = use->type.element;
    form_.width = static_cast<uint8_t>(bytes_of(form_.type));
    form_.vector_source = !types_.operands.empty() && types_.operands[0].is(TypeKind::kVector);
    const auto pointer = std::find_if(uses_.begin(), uses_.end(),
                                      [](const Use& use) { return use.type.is(TypeKind::kPointer); });
    if (pointer == uses_.end()) return;
    form_.space = pointer->type.space;
    form_.scale =
        static_cast<uint8_t>(first_of({Class::kAddress}) != nullptr ? 1 : bytes_of(pointer->type.element));
  }

  /// What `use` should have been; empty if it is right.
  std::string expectation(const Use& use) const {
    const Type& type = use.type;
    const Class kind = use.spec->kind;
    const auto unless = [](bool fits, std::string wanted) {
      return fits ? std::string() : std::move(wanted);
    };
    const auto like_first = [&](bool right_kind, const char* noun) {
      const Type& first = first_of({kind})->type;
      return right_kind ? unless(type.kind == first.kind && type.element == first.element, to_string(first))
                        : noun;
    };
    const bool pointer = type.is(TypeKind::kPointer);
    switch (kind) {
      case Class::kVector:
      case Class::kOtherVector: return like_first(type.is(TypeKind::kVector), "a vector");
      case Class::kNumber:
      case Class::kOtherNumber: return like_first(type.is_number(), "a scalar");
      case Class::kSame: return unless(type == first_of({kind})->type, to_string(first_of({kind})->type));
      case Class::kMask: return unless(type == Type::mask(form_.type), to_string(Type::mask(form_.type)));
      case Class::kAnyMask: return unless(type.is(TypeKind::kMask), "a mask");
      case Class::kLaneScalar:
        if (is_float(form_.type) && form_.width > 1)
          return unless(type == Type::scalar(form_.type), std::string(name_of(form_.type)));
        return unless(type.is_number() && (type.element == form_.type ||
                                           (type.is_integer() && bytes_of(type.element) >= form_.width)),
                      fmt::format("an integer of at least {} bits", 8 * form_.width));
      case Class::kAnyNumber: return unless(type.is_number(), "a scalar");
      case Class::kInteger: return unless(type.is_integer(), "an integer");
      case Class::kUbPointer:
      case Class::kElementPointer: return unless(pointer && type.space == Space::kUb, "a UB pointer");
      case Class::kGmPointer: return unless(pointer && type.space == Space::kGm, "a GM pointer");
      case Class::kPointer: return unless(pointer, "a pointer");
      case Class::kAddress: return unless(type.is(TypeKind::kAddress), "a !pto.vaddr");
      case Class::kAny: return {};
      default: {
        const Type wanted = fixed_type(kind).value_or(type);
        const bool same_width = type.is(TypeKind::kScalar) && wanted.is_integer() && type.is_integer() &&
                                kind != Class::kBool && bits_of(type.element) == bits_of(wanted.element);
        return unless(type == wanted || same_width, to_string(wanted));
      }
    }
  }

  Form& form_;
  Signature types_;
  std::vector<Use> uses_;
};

std::string listed(const std::vector<Type>& types) {
  std::vector<std::string> names;
  names.reserve(types.size());
  for (const Type& type : types) names.push_back(to_string(type));
  return "(" + join(names) + ")";
}

void require_types(const Operation& op, const char* what, const std::vector<Type>& actual,
                   const std::vector<Type>& wanted) {
  if (actual != wanted)
    throw InputError(op.form.loc, "{}: {} must be {}, not {}", op.info().name, what, listed(wanted),
                     listed(actual));
}

bool ends_a_region(const Operation& op) {
  return op.is(Structure::kYield) || op.is(Structure::kCondition) || op.is(Structure::kReturn);
}

void require_ending(const Region& region, Structure ending, const SourceLoc& owner) {
  for (const Operation& op : region.ops) {
    if (ends_a_region(op) && (&op != &region.ops.back() || !op.is(ending)))
      throw InputError(op.form.loc, "{} cannot stand here", op.info().name);
  }
  if (ending != Structure::kNone && (region.ops.empty() || !region.ops.back().is(ending))) {
    throw InputError(owner, "the region must end with {}",
                     ending == Structure::kCondition ? "scf.condition"
                     : ending == Structure::kYield   ? "scf.yield"
                                                     : "return");
  }
}

void verify_structure(const Operation& op, const Function& function) {
  const std::vector<Type> operands = function.types_of(op.operands);
  const std::vector<Type> results = function.types_of(op.results);
  const auto require_regions = [&](size_t count) {
    if (op.regions.size() != count)
      throw InputError(op.form.loc, "{}: expected {} region{}", op.info().name, count, count == 1 ? "" : "s");
  };
  const auto require_region = [&](size_t i, const std::vector<Type>& arguments, Structure ending,
                                  const std::vector<Type>& yielded) {
    require_types(op, "the region's arguments", function.types_of(op.regions[i].arguments), arguments);
    require_ending(op.regions[i], ending, op.form.loc);
    if (ending != Structure::kNone)
      require_types(op.regions[i].ops.back(), "the operands",
                    function.types_of(op.regions[i].ops.back().operands), yielded);
  };
  const auto with_first = [](const Type& first, std::vector<Type> rest) {
    rest.insert(rest.begin(), first);
    return rest;
  };
  const Type boolean = Type::scalar(DType::kBool);
  switch (op.info().structure) {
    case Structure::kFor: {
      require_regions(1);
      const Type counter = !operands.empty() && operands[0].is_integer() ? operands[0] : Type::index();
      require_types(op, "the bounds, step and initial values", operands,
                    with_first(counter, with_first(counter, with_first(counter, results))));
      return require_region(0, with_first(counter, results), Structure::kYield, results);
    }
    case Structure::kIf:
      require_regions(2);
      require_types(op, "the condition", operands, {boolean});
      require_region(0, {}, Structure::kYield, results);
      return require_region(1, {}, Structure::kYield, results);
    case Structure::kWhile:
      require_regions(2);
      require_region(0, operands, Structure::kCondition, with_first(boolean, results));
      return require_region(1, results, Structure::kYield, operands);
    case Structure::kVecScope:
    case Structure::kSection:
      require_regions(1);
      require_types(op, "the results", results, {});
      return require_region(0, operands, Structure::kNone, {});
    case Structure::kCall: return require_regions(0);
    case Structure::kConstant:
      if (results.size() != 1 || !results[0].is_number())
        throw InputError(op.form.loc, "a constant must be one scalar");
      return require_regions(0);
    default: require_types(op, "the results", results, {}); return require_regions(0);
  }
}

}  // namespace

std::vector<Type> infer_results(const Form& form, const std::vector<Type>& operands) {
  std::vector<Type> results;
  for (const OperandSpec& spec : form.info->syntax.results) {
    if (spec.optional) break;
    std::optional<Type> type = fixed_type(spec.kind);
    for (size_t i = 0; i < operands.size() && !type; ++i) {
      if (form.info->syntax.operands[form.slots[i]].kind == spec.kind) type = operands[i];
    }
    if (!type) return {};
    results.push_back(*type);
  }
  return results;
}

void verify(Operation& op, const Function& function) {
  if (op.info().role == Role::kStructure) return verify_structure(op, function);
  if (!op.regions.empty()) throw InputError(op.form.loc, "{} takes no region", op.info().name);
  const std::vector<Type> operands = function.types_of(op.operands);
  const std::vector<Type> results = function.types_of(op.results);
  InstructionCheck(op.form, {operands, results}).run();
}

void verify_calls(const Program& program) {
  std::unordered_map<std::string_view, const Function*> named;
  for (const Function& function : program.functions) named.emplace(function.name, &function);
  for (const Function& function : program.functions) {
    if (!function.unsupported.empty()) continue;
    require_ending(function.body, Structure::kReturn, function.loc);
    require_types(function.body.ops.back(), "the operands",
                  function.types_of(function.body.ops.back().operands), function.result_types);
    walk(function.body, [&](const Operation& op) {
      if (!op.is(Structure::kCall)) return;
      const Function* callee = named[op.callee];
      if (callee == nullptr) throw InputError(op.form.loc, "there is no function @{}", printable(op.callee));
      require_types(op, "the arguments", function.types_of(op.operands),
                    callee->types_of(callee->body.arguments));
      require_types(op, "the results", function.types_of(op.results), callee->result_types);
    });
  }
}

}  // namespace aivsim
