// The elementary functions of one tensor.
#include <cmath>

#include "kernels/families/functions.h"
#include "kernels/families/pointwise.h"

namespace aivsim {
namespace {

using Gives = Pointwise::Gives;

/// Each of its instructions adds one ULP.
Operator by_instructions(std::string name, std::string summary, Reg (*formula)(const Terms&),
                         PointReference reference, DTypeSet types = kCommonTypes) {
  return pointwise({.name = std::move(name),
                    .summary = std::move(summary),
                    .formula = formula,
                    .reference = std::move(reference),
                    .types = types,
                    .gives = Gives::kFloat,
                    .flushes = true});
}

Operator of_angle(std::string name, std::string summary, Reg (*formula)(const Reg&, DType),
                  Real (*function)(Real)) {
  return pointwise({.name = std::move(name),
                    .summary = std::move(summary),
                    .formula = [formula](const Terms& x) { return formula(x[0], x.type); },
                    .reference =
                        [function](const std::vector<Real>& x, DType) {
                          return near(std::abs(x[0]) <= functions::kLargestAngle ? function(x[0]) : NAN, 2.5);
                        },
                    .gives = Gives::kFloat,
                    .limits = fmt::format("NaN beyond {:.0f} radians, where the device gives a value",
                                          functions::kLargestAngle),
                    .unroll = 6});
}

}  // namespace

OperatorList elementary_operators() {
  return {
      by_instructions(
          "Exp", "exp(self)", [](const Terms& x) { return vf::exp(x[0]); },
          within(1, [](Real x) { return std::exp(x); }), sets::kFloats | set_of(DType::kI64, DType::kBool)),
      by_instructions(
          "Log", "The natural logarithm of self", [](const Terms& x) { return vf::ln(x[0]); },
          within(1, [](Real x) { return std::log(x); })),
      by_instructions(
          "Sqrt", "sqrt(self)", [](const Terms& x) { return vf::sqrt(x[0]); },
          within(1, [](Real x) { return std::sqrt(x); })),
      by_instructions(
          "Rsqrt", "1 / sqrt(self)", [](const Terms& x) { return 1 / vf::sqrt(x[0]); },
          within(2, [](Real x) { return 1 / std::sqrt(x); })),
      by_instructions(
          "Reciprocal", "1 / self", [](const Terms& x) { return 1 / x[0]; },
          within(1, [](Real x) { return 1 / x; })),
      of_angle("Sin", "sin(self)", functions::sin, [](Real x) { return std::sin(x); }),
      of_angle("Cos", "cos(input)", functions::cos, [](Real x) { return std::cos(x); }),
      pointwise({.name = "Neg",
                 .summary = "-self",
                 .formula = [](const Terms& x) { return vf::neg(x[0]); },
                 .reference = [](const std::vector<Real>& x, DType) { return exactly(-x[0]); },
                 .types = sets::kFloats | set_of(DType::kI8, DType::kI32, DType::kI64)}),
      with_formats(
          Formats::kPublicAndEqual,
          pointwise({.name = "Abs",
                     .summary = "abs(self)",
                     .formula = [](const Terms& x) { return vf::abs(x[0]); },
                     .reference = [](const std::vector<Real>& x, DType) { return exactly(std::abs(x[0])); },
                     .gives = Gives::kInputType})),
  };
}

}  // namespace aivsim
