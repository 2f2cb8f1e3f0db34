#include "kernels/families/pointwise.h"

#include <algorithm>
#include <cmath>

namespace aivsim {
namespace {

using Gives = Pointwise::Gives;

/// All but the output.
std::vector<NamedArg> operands_of(const Args& args) { return {args.all.begin(), args.all.end() - 1}; }

DType common_type(const Pointwise& spec, const std::vector<NamedArg>& operands) {
  std::optional<DType> tensors;
  for (const NamedArg& operand : operands) {
    if (const auto* view = std::get_if<View>(&operand.value))
      tensors = promoted(tensors.value_or(view->type), view->type);
  }
  DType type = tensors.value_or(DType::kBool);
  for (const NamedArg& operand : operands) {
    const auto* number = std::get_if<Number>(&operand.value);
    if (number != nullptr && operand.name != "alpha") type = promoted_by_scalar(type, number->type);
  }
  return spec.gives == Gives::kFloat && !is_float(type) ? DType::kF32 : type;
}

DType result_type(const Pointwise& spec, DType common) {
  return spec.gives == Gives::kBool ? DType::kBool : common;
}

Result infer(const Pointwise& spec, const std::vector<NamedArg>& operands) {
  const DType common = common_type(spec, operands);
  Result result{result_type(spec, common), {}, cast_targets(result_type(spec, common))};
  for (const NamedArg& operand : operands) {
    const bool optional =
        std::find(spec.defaults.begin(), spec.defaults.end(), operand.name + "=null") != spec.defaults.end();
    if (operand.value.index() == 0 && !optional) throw Refusal(Refusal::kNull, "{} is null", operand.name);
    if (const auto* view = std::get_if<View>(&operand.value))
      result.shape = broadcast_shapes(result.shape, view->shape);
    const auto* number = std::get_if<Number>(&operand.value);
    if (number != nullptr && is_float(number->type) && !is_float(common) &&
        number->value != std::trunc(number->value))
      throw Refusal(Refusal::kInvalid, "{} is {}, which cannot become {}", operand.name, number->value,
                    name_of(common));
  }
  return result;
}

void add_launch(const Pointwise& spec, Plan& plan, const std::vector<NamedArg>& operands,
                const Plan::Argument& out) {
  const DType common = common_type(spec, operands);
  const DType result = result_type(spec, common);
  Operands inputs;
  for (const NamedArg& operand : operands) {
    if (const auto* view = std::get_if<View>(&operand.value)) inputs.push_back({operand.name, *view});
  }
  map_elements(
      plan, spec.name, inputs, {out}, set_of(compute_type(common)),
      [&](Elements& at) {
        const Reg value = spec.formula(Terms(at, operands, common));
        // A comparison's ui8 is 0 or 1 already.
        at.put(0, spec.gives == Gives::kBool && value.dtype() == DType::kU8 ? value : convert(value, result),
               result);
      },
      spec.here);
}

Expected reference(const Pointwise& spec, const std::vector<NamedArg>& operands) {
  const DType common = common_type(spec, operands);
  const Result result = infer(spec, operands);
  std::vector<Array> arrays;
  std::vector<Real> x(operands.size(), NAN);
  for (size_t i = 0; i < operands.size(); ++i) {
    arrays.push_back(operands[i].contents.empty() ? Array{}
                                                  : broadcast_to(operands[i].contents[0], result.shape));
    if (const auto* number = std::get_if<Number>(&operands[i].value))
      x[i] = as_type(number->value, compute_type(common));
  }
  Expected expected{std::vector<Interval>(count_of(result.shape))};
  for (size_t at = 0; at < expected.values.size(); ++at) {
    for (size_t i = 0; i < arrays.size(); ++i) {
      if (!arrays[i].values.empty()) x[i] = as_type(arrays[i].values[at], common);
    }
    const Interval value = spec.reference(x, common);
    // What is not exact is made with exp, ln, div or sqrt, and those take a denormal for zero.
    const bool flushes = value.low < value.high && std::any_of(x.begin(), x.end(), [](Real v) {
                           return v != 0 && std::abs(v) < kTiny;
                         });
    expected.values[at] = flushes ? kAnything : as_type(value, result.type);
  }
  return expected;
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

Reg Terms::operator[](size_t index) const {
  if (const std::optional<Real> number = constant(index)) return vf::full(*number, compute_type(type));
  const auto is_tensor = [](const NamedArg& operand) { return std::holds_alternative<View>(operand.value); };
  const auto input =
      std::count_if(operands_.begin(), operands_.begin() + static_cast<ptrdiff_t>(index), is_tensor);
  // An integer is rounded to a 16-bit common type first. Any other conversion loses nothing on the way.
  const bool rounds = is_float(type) && !is_float(std::get<View>(operands_[index].value).type);
  return convert(elements_.get(input, rounds ? type : compute_type(type)), compute_type(type));
}

std::optional<Real> Terms::constant(size_t index) const {
  const auto* number = std::get_if<Number>(&operands_.at(index).value);
  return number == nullptr ? std::nullopt : std::optional(as_type(number->value, compute_type(type)));
}

Operator pointwise(const Pointwise& spec) {
  return {.name = spec.name,
          .summary = spec.summary,
          .types = spec.types,
          .infer = [spec](const Args& args) { return std::vector{infer(spec, operands_of(args))}; },
          .plan =
              [spec](Plan& plan, const Args& args) {
                add_launch(spec, plan, operands_of(args), {"out", args.tensor(args.all.size() - 1)});
              },
          .reference = [spec](const Args& args) { return std::vector{reference(spec, operands_of(args))}; },
          .defaults = spec.defaults,
          .limits = spec.limits};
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
  op.limits = "One launch for each tensor";
  return op;
}

}  // namespace aivsim
