// Activation functions.
#include <cmath>
#include <numbers>

#include "kernels/families/functions.h"
#include "kernels/families/pointwise.h"

namespace aivsim {
namespace {

using Gives = Pointwise::Gives;

Real logistic(Real x) { return 1 / (1 + std::exp(-x)); }

/// x times a share between 0 and 1, of which nothing may be left if it is a denormal.
Interval gated(Real x, Real share, Real ulps) {
  return share == 0 ? exactly(x * share) : near(x * share, ulps, share < kTiny ? std::abs(x * share) : 0);
}

/// An exp, a sum and a quotient.
constexpr Real kSigmoidUlps = 2.5;

Interval silu_reference(Real x) { return gated(x, logistic(x), kSigmoidUlps); }

/// Below zero, exp magnifies the roundings of its argument: four by the tanh, and one by erf.
Interval gelu_reference(Real x, bool by_tanh) {
  const Real below = std::min<Real>(x, 0);
  if (!by_tanh) return gated(x, std::erfc(-x / std::numbers::sqrt2_v<Real>) / 2, 5 + below * below / 4);
  const Real twice = 2 * std::sqrt(2 * std::numbers::inv_pi_v<Real>) * (x + 0.044715L * x * x * x);
  return gated(x, logistic(twice), kSigmoidUlps + 0.5 + 2 * std::max<Real>(-twice, 0));
}

Pointwise of_floats(std::string name, std::string summary, Reg (*formula)(const Terms&),
                    PointReference reference, std::string limits = {}) {
  return {.name = std::move(name),
          .summary = std::move(summary),
          .formula = formula,
          .reference = std::move(reference),
          .types = sets::kFloats,
          .gives = Gives::kInputType,
          .limits = std::move(limits)};
}

Operator of_any_rank(Operator op) {
  op.takes_any_rank = true;
  return op;
}

Operator gelu_v2() {
  Pointwise spec = of_floats(
      "GeluV2", "x * (1 + erf(x / sqrt(2))) / 2, or as Gelu if approximate is 1",
      [](const Terms& x) {
        const Reg value = x[0];
        return x.constant(1) == 1 ? functions::gelu_by_tanh(value) : value * functions::normal_cdf(value);
      },
      [](const std::vector<Real>& x, DType) { return gelu_reference(x[0], x[1] == 1); },
      "In f32 the relative error grows below zero, to 30 ULP at -10");
  spec.defaults = {"approximate=0"};
  spec.unroll = 3;
  spec.check = [](const Args& args, DType) {
    if (const int64_t mode = args.integer("approximate"); mode != 0 && mode != 1)
      throw Refusal(Refusal::kInvalid, "approximate is {}, but must be 0 or 1", mode);
  };
  Operator op = pointwise(spec);
  op.outputs = {"y"};
  return op;
}

/// The two halves of `x` along the call's axis.
std::pair<View, View> halves_of(const View& x, const Args& args) {
  if (x.shape.empty()) throw Refusal(Refusal::kInvalid, "x has no dimension to halve");
  const size_t axis = axis_of(args.integer("dim"), x.shape.size());
  const int64_t half = x.shape[axis] / 2;
  if (x.shape[axis] % 2 != 0)
    throw Refusal(Refusal::kTiling, "x has {} elements along dim {}, but must have an even number",
                  x.shape[axis], axis);
  return {sliced(x, axis, 0, half), sliced(x, axis, half, half)};
}

Interval swi_glu_reference(Real gate, Real factor) {
  const Interval silu = silu_reference(gate);
  if (std::isinf(factor) && silu.low <= 0 && silu.high >= 0) return kAnything;
  return {near(std::min(silu.low * factor, silu.high * factor), 0.5).low,
          near(std::max(silu.low * factor, silu.high * factor), 0.5).high};
}

Operator swi_glu() {
  return {.name = "SwiGlu",
          .summary = "silu(a) * b, where a and b are the halves of x along dim",
          .types = sets::kFloats,
          .infer =
              [](const Args& args) {
                const View gate = halves_of(args.tensor("x"), args).first;
                return std::vector<Result>{{gate.type, gate.shape}};
              },
          .plan =
              [](Plan& plan, const Args& args) {
                const auto [gate, factor] = halves_of(args.tensor("x"), args);
                map_elements(plan, "SwiGlu", {{"gate", gate}, {"factor", factor}},
                             {{"out", args.tensor("out")}}, 0, [](Elements& at) {
                               at.put(0, functions::silu(at.get(0, DType::kF32)) * at.get(1, DType::kF32),
                                      DType::kF32);
                             });
              },
          .reference =
              [](const Args& args) {
                const Array& x = args.array("x");
                const size_t axis = axis_of(args.integer("dim"), x.shape.size());
                const Dims strides = row_major_strides(x.shape);
                Dims shape = x.shape;
                const int64_t to_factor = (shape[axis] /= 2) * strides[axis];
                Expected expected;
                for (const size_t gate : positions_of(shape, strides))
                  expected.values.push_back(swi_glu_reference(x.values[gate], x.values[gate + to_factor]));
                return std::vector{expected};
              },
          .defaults = {"dim=-1"}};
}

}  // namespace

OperatorList activation_operators() {
  return {
      pointwise({.name = "Relu",
                 .summary = "max(self, 0); NaN wins",
                 .formula = [](const Terms& x) { return vf::relu(x[0]); },
                 .reference = [](const std::vector<Real>& x, DType) { return exactly(x[0] < 0 ? 0 : x[0]); },
                 .types = sets::kFloats | sets::kInt8 | set_of(DType::kI32, DType::kI64),
                 .gives = Gives::kInputType}),
      pointwise({.name = "Sigmoid",
                 .summary = "1 / (1 + exp(-self))",
                 .formula = [](const Terms& x) { return functions::sigmoid(x[0]); },
                 .reference = within(kSigmoidUlps, logistic),
                 .gives = Gives::kFloat}),
      // At 0.5 the difference exp(2 x) - 1 has half as much error again as the exp.
      with_formats(Formats::kPublicAndEqual,
                   pointwise({.name = "Tanh",
                              .summary = "tanh(self)",
                              .formula = [](const Terms& x) { return functions::tanh(x[0]); },
                              .reference = within(3, [](Real x) { return std::tanh(x); }),
                              .gives = Gives::kFloat,
                              .unroll = 4})),
      of_any_rank(pointwise(of_floats(
          "Silu", "self * sigmoid(self)", [](const Terms& x) { return functions::silu(x[0]); },
          [](const std::vector<Real>& x, DType) { return silu_reference(x[0]); }))),
      with_formats(Formats::kPublic,
                   pointwise(of_floats(
                       "Gelu", "self * (1 + tanh(sqrt(2 / pi) * (self + 0.044715 * self^3))) / 2",
                       [](const Terms& x) { return functions::gelu_by_tanh(x[0]); },
                       [](const std::vector<Real>& x, DType) { return gelu_reference(x[0], true); },
                       "In f32 the relative error grows below zero, to 180 ULP at -10"))),
      gelu_v2(),
      swi_glu(),
  };
}

}  // namespace aivsim
