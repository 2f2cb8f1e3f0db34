#include "kernels/families/pointwise.h"

#include <algorithm>
#include <cmath>

namespace aivsim {
namespace {

using Gives = Pointwise::Gives;
using Numbers = Pointwise::Numbers;

bool is_in_place(const Pointwise& spec) { return spec.name.starts_with("Inplace"); }

bool is_condition(const NamedArg& operand) { return operand.name == "condition" || operand.name == "mask"; }

std::vector<NamedArg> operands_of(const Pointwise& spec, const Args& args) {
  return {args.all.begin(), args.all.end() - (is_in_place(spec) ? 0 : 1)};
}

DType common_type(const Pointwise& spec, const std::vector<NamedArg>& operands) {
  std::optional<DType> tensors;
  for (const NamedArg& operand : operands) {
    const auto* view = std::get_if<View>(&operand.value);
    if (view != nullptr && !is_condition(operand))
      tensors = promoted(tensors.value_or(view->type), view->type);
  }
  DType type = tensors.value_or(DType::kBool);
  if (spec.gives == Gives::kInputType) return type;
  for (const NamedArg& operand : operands) {
    const auto* number = std::get_if<Number>(&operand.value);
    if (number != nullptr && operand.name != "alpha") type = promoted_by_scalar(type, number->type);
  }
  return spec.gives == Gives::kFloat && !is_float(type) ? DType::kF32 : type;
}

/// What the formula's value is rounded to, before it is cast to the output's type.
DType result_type(const Pointwise& spec, const std::vector<NamedArg>& operands, DType common) {
  if (spec.gives == Gives::kBool) return DType::kBool;
  if (spec.numbers != Numbers::kWidening || !is_float(common) ||
      !std::holds_alternative<Number>(operands[1].value))
    return common;
  const bool held = std::all_of(operands.begin(), operands.end(), [&](const NamedArg& operand) {
    const auto* number = std::get_if<Number>(&operand.value);
    return number == nullptr || as_type(number->value, common) == as_type(number->value, DType::kF32);
  });
  return held ? common : DType::kF32;
}

/// With the numbers as the formula sees them.
std::vector<NamedArg> with_numbers_cast(const Pointwise& spec, std::vector<NamedArg> operands, DType common) {
  for (NamedArg& operand : operands) {
    auto* const number = std::get_if<Number>(&operand.value);
    if (number == nullptr) continue;
    if (spec.numbers == Numbers::kBounds && !is_float(common)) {
      const Real span = std::ldexp(1.0L, static_cast<int>(bits_of(common)) - (is_signed(common) ? 1 : 0));
      number->value = std::clamp(number->value, is_signed(common) ? -span : 0, span - 1);
    }
    number->value = as_type(number->value, spec.numbers >= Numbers::kNarrow ? common : compute_type(common));
  }
  return operands;
}

DTypeSet output_types(const Pointwise& spec, DType common) {
  if (spec.gives == Gives::kBool) return kCommonTypes | sets::kInts;
  if (spec.gives == Gives::kInputType) return 0;
  if (spec.gives == Gives::kAnyOutput) return kCommonTypes;
  // No instruction casts a ui64 to a float.
  return cast_targets(common) & (common == DType::kU64 ? sets::kInts : sets::kNumbers | kCommonTypes);
}

Result infer(const Pointwise& spec, const std::vector<NamedArg>& operands) {
  for (const NamedArg& operand : operands) {
    if (operand.value.index() == 0 && !spec.optional.contains(operand.name))
      throw Refusal(Refusal::kNull, "{} is null", operand.name);
  }
  const DType common = common_type(spec, operands);
  Result result{spec.gives == Gives::kBool ? DType::kBool : common, {}, output_types(spec, common)};
  for (const NamedArg& operand : operands) {
    if (const auto* view = std::get_if<View>(&operand.value))
      result.shape = broadcast_shapes(result.shape, view->shape);
  }
  return result;
}

void add_launch(const Pointwise& spec, Plan& plan, const std::vector<NamedArg>& given,
                const Plan::Argument& out) {
  const DType common = common_type(spec, given);
  const DType result = result_type(spec, given, common);
  const std::vector<NamedArg> operands = with_numbers_cast(spec, given, common);
  Operands inputs;
  for (const NamedArg& operand : operands) {
    if (const auto* view = std::get_if<View>(&operand.value)) inputs.push_back({operand.name, *view});
  }
  map_elements(
      plan, spec.name, inputs, {out}, set_of(compute_type(common)),
      [&](Elements& at) {
        const Reg value = spec.formula(Terms(at, operands, common));
        at.put(0, spec.gives == Gives::kBool ? value : convert(value, result), result);
      },
      spec.here, spec.unroll);
}

/// Also admits what the operands give with their denormals taken for zero.
Interval or_flushed(const Pointwise& spec, const Interval& value, std::vector<Real> x, DType common) {
  const auto is_denormal = [](Real operand) { return operand != 0 && std::abs(operand) < kTiny; };
  if (std::none_of(x.begin(), x.end(), is_denormal)) return value;
  for (Real& operand : x) operand *= is_denormal(operand) ? 0 : 1;
  const Interval flushed = spec.reference(x, common);
  if (std::isnan(value.low) != std::isnan(flushed.low)) return kAnything;
  return {std::min(value.low, flushed.low), std::max(value.high, flushed.high)};
}

Expected reference(const Pointwise& spec, const std::vector<NamedArg>& given) {
  const DType common = common_type(spec, given);
  const DType result = result_type(spec, given, common);
  const Dims shape = infer(spec, given).shape;
  const std::vector<NamedArg> operands = with_numbers_cast(spec, given, common);
  std::vector<Array> arrays(operands.size());
  std::vector<Real> x(operands.size());
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!operands[i].contents.empty()) arrays[i] = broadcast_to(operands[i].contents[0], shape);
    if (const auto* number = std::get_if<Number>(&operands[i].value)) x[i] = number->value;
    if (operands[i].value.index() == 0) x[i] = spec.optional.at(operands[i].name);
  }
  Expected expected{std::vector<Interval>(count_of(shape))};
  expected.is_float = is_float(result);
  for (size_t at = 0; at < expected.values.size(); ++at) {
    for (size_t i = 0; i < arrays.size(); ++i) {
      if (!arrays[i].values.empty())
        x[i] = as_type(arrays[i].values[at], is_condition(operands[i]) ? DType::kBool : common);
    }
    const Interval value = spec.reference(x, common);
    expected.values[at] = as_type(spec.flushes ? or_flushed(spec, value, x, common) : value, result);
  }
  return expected;
}

std::string limits_of(const Pointwise& spec, const std::string& limits) {
  if (!spec.flushes) return limits;
  return limits + (limits.empty() ? "" : ". ") + "Denormals of f32 and bf16 count as zero";
}

/// The operands of each element of a list.
std::vector<std::vector<NamedArg>> pairs_of(const Args& args) {
  const std::vector<View>& tensors = args.tensors("x");
  const std::vector<Number>& scalars = args.numbers("scalars");
  if (scalars.size() != tensors.size())
    throw Refusal(Refusal::kTiling, "x has {} tensors, but there are {} scalars", tensors.size(),
                  scalars.size());
  std::vector<std::vector<NamedArg>> pairs;
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (tensors[i].type != tensors[0].type)
      throw Refusal(Refusal::kTiling, "x[{}] is {}, but x[0] is {}", i, name_of(tensors[i].type),
                    name_of(tensors[0].type));
    if (is_float(scalars[i].type) && !is_float(tensors[i].type))
      throw Refusal(Refusal::kInvalid, "scalars[{}] is {}, but integer tensors take integers", i,
                    name_of(scalars[i].type));
    pairs.push_back({{fmt::format("x{}", i), tensors[i]}, {"scalar", scalars[i]}});
    if (!args["x"].contents.empty()) pairs.back()[0].contents = {args["x"].contents[i]};
  }
  return pairs;
}

}  // namespace

size_t Terms::input_of(size_t index) const {
  const auto is_tensor = [](const NamedArg& operand) { return std::holds_alternative<View>(operand.value); };
  return std::count_if(operands_.begin(), operands_.begin() + static_cast<ptrdiff_t>(index), is_tensor);
}

Reg Terms::operator[](size_t index) const {
  if (const std::optional<Real> number = constant(index)) return vf::full(*number, compute_type(type));
  // An integer is rounded to a 16-bit common type first. Any other conversion loses nothing on the way.
  const bool rounds = is_float(type) && !is_float(std::get<View>(operands_[index].value).type);
  return convert(elements_.get(input_of(index), rounds ? type : compute_type(type)), compute_type(type));
}

MaskReg Terms::holds(size_t index) const { return vf::ne(elements_.get(input_of(index), DType::kU8), 0); }

std::optional<Real> Terms::constant(size_t index) const {
  const auto* number = std::get_if<Number>(&operands_.at(index).value);
  return number == nullptr ? std::nullopt : std::optional(number->value);
}

PointReference within(Real ulps, Real (*function)(Real)) {
  return [=](const std::vector<Real>& x, DType) { return near(function(x[0]), ulps); };
}

Operator pointwise(const Pointwise& spec) {
  const std::string output = is_in_place(spec) ? "selfRef" : "out";
  std::vector<std::string> defaults = spec.defaults;
  for (const auto& number : spec.optional) defaults.push_back(number.first + "=null");
  return {
      .name = spec.name,
      .summary = spec.summary,
      .types = spec.types,
      .infer =
          [spec](const Args& args) {
            const std::vector<NamedArg> operands = operands_of(spec, args);
            const Result result = infer(spec, operands);
            if (spec.check) spec.check(args, common_type(spec, operands));
            return std::vector{result};
          },
      .plan =
          [spec](Plan& plan, const Args& args) {
            const View& out = args.tensor(is_in_place(spec) ? 0 : args.all.size() - 1);
            add_launch(spec, plan, operands_of(spec, args), {"out", out});
          },
      .reference = [spec](const Args& args) { return std::vector{reference(spec, operands_of(spec, args))}; },
      .outputs = {output},
      .defaults = defaults,
      .limits = limits_of(spec, spec.limits)};
}

Pointwise renamed(Pointwise spec, std::string name) {
  spec.name = std::move(name);
  return spec;
}

Operator for_each_scalar(const Pointwise& spec, DTypeSet types) {
  Operator op{"Foreach" + spec.name + "ScalarList",
              spec.name + " of each tensor of a list and its own scalar",
              types,
              {},
              {},
              {}};
  op.infer = [](const Args& args) {
    std::vector<Result> results;
    for (const auto& pair : pairs_of(args)) {
      const View& x = std::get<View>(pair[0].value);
      results.push_back({x.type, x.shape, 0, Result::Fit::kAtLeast});
    }
    return results;
  };
  op.plan = [spec](Plan& plan, const Args& args) {
    auto out = args.tensors("out").begin();
    for (const auto& pair : pairs_of(args)) add_launch(spec, plan, pair, {"out", *out++});
  };
  op.reference = [spec](const Args& args) {
    std::vector<Expected> expected;
    for (const auto& pair : pairs_of(args)) expected.push_back(reference(spec, pair));
    return expected;
  };
  op.limits = limits_of(spec, "One launch for each tensor");
  return op;
}

}  // namespace aivsim
