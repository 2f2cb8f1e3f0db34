// Comparisons, the operators that choose by their results, and the plain fill.
#include "kernels/families/pointwise.h"

namespace aivsim {
namespace {

using Gives = Pointwise::Gives;
using Numbers = Pointwise::Numbers;

constexpr DTypeSet kWithUnsigned = kCommonTypes | sets::kInts;

/// Adds its forms with a tensor and with a scalar.
void add_comparison(OperatorList& operators, const std::string& name, const std::string& sign,
                    vf::Comparison compare, const std::function<bool(Real, Real)>& holds) {
  const Pointwise spec{
      .name = name + "Tensor",
      .summary = "self " + sign + " other",
      .formula =
          [compare](const Terms& x) { return vf::select(vf::full(1, DType::kU8), 0, compare(x[0], x[1])); },
      .reference = [holds](const std::vector<Real>& x, DType) { return exactly(holds(x[0], x[1]) ? 1 : 0); },
      .types = kWithUnsigned,
      .gives = Gives::kBool,
      .numbers = Numbers::kNarrow};
  Pointwise with_scalar = renamed(spec, name + "Scalar");
  with_scalar.summary += ", with other cast to the common type";
  if (name == "Eq") with_scalar.types &= ~set_of(DType::kU16, DType::kU32);
  with_scalar.limits = "No ui64 with a float";
  operators.push_back(pointwise(spec));
  operators.push_back(pointwise(with_scalar));
}

void require_type(const Args& args, const char* name, DTypeSet types) {
  if (const DType type = args.tensor(name).type; !contains(types, type))
    throw Refusal(Refusal::kInvalid, "{} is {}, but must be one of {}", name, name_of(type),
                  to_string(types));
}

Operator where() {
  return pointwise(
      {.name = "SWhere",
       .summary = "self where condition is not zero, and other elsewhere",
       .formula = [](const Terms& x) { return vf::select(x[1], x[2], x.holds(0)); },
       .reference = [](const std::vector<Real>& x, DType) { return exactly(x[0] != 0 ? x[1] : x[2]); },
       .types = kWithUnsigned,
       .check = [](const Args& args,
                   DType) { require_type(args, "condition", set_of(DType::kBool, DType::kU8)); },
       .limits = "out is of no lower kind than the result: bool, then integer, then float"});
}

Operator masked_fill() {
  return pointwise(
      {.name = "InplaceMaskedFillScalar",
       .summary = "value, cast, into selfRef where mask is true",
       .formula = [](const Terms& x) { return vf::select(x[2], x[0], x.holds(1)); },
       .reference = [](const std::vector<Real>& x, DType) { return exactly(x[1] != 0 ? x[2] : x[0]); },
       .types = sets::kFloats | set_of(DType::kI8, DType::kI32, DType::kI64, DType::kBool),
       .gives = Gives::kInputType,
       .numbers = Numbers::kNarrow,
       .check = [](const Args& args, DType) { require_type(args, "mask", set_of(DType::kBool)); }});
}

Real fill_value(const Args& args) { return as_type(args.number("value").value, args.tensor("selfRef").type); }

Operator fill() {
  return {.name = "InplaceFillScalar",
          .summary = "value, cast, into all of selfRef",
          .types = kWithUnsigned,
          .infer =
              [](const Args& args) {
                const View& self = args.tensor("selfRef");
                return std::vector<Result>{{self.type, self.shape}};
              },
          .plan = [](Plan& plan,
                     const Args& args) { fill_elements(plan, args.tensor("selfRef"), fill_value(args)); },
          .reference =
              [](const Args& args) {
                const std::vector<Interval> values(args.array("selfRef").values.size(),
                                                   exactly(args.number("value").value));
                return std::vector<Expected>{{values}};
              },
          .outputs = {"selfRef"}};
}

}  // namespace

OperatorList conditions_operators() {
  OperatorList operators{where(), masked_fill(), fill()};
  add_comparison(operators, "Eq", "==", vf::eq, std::equal_to<>());
  add_comparison(operators, "Ne", "!=", vf::ne, std::not_equal_to<>());
  add_comparison(operators, "Gt", ">", vf::gt, std::greater<>());
  add_comparison(operators, "Ge", ">=", vf::ge, std::greater_equal<>());
  add_comparison(operators, "Lt", "<", vf::lt, std::less<>());
  add_comparison(operators, "Le", "<=", vf::le, std::less_equal<>());
  return operators;
}

}  // namespace aivsim
