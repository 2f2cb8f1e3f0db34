// Normalisation over the last axes: RmsNorm, AddRmsNorm and LayerNorm.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "kernels/host/reference.h"
#include "kernels/tiling/elementwise.h"
#include "kernels/tiling/rows.h"

namespace aivsim {
namespace {

using Formula = std::function<Reg(const RowElements&)>;

bool ends_with(const Dims& shape, const Dims& row) {
  return !row.empty() && row.size() <= shape.size() && std::equal(row.rbegin(), row.rend(), shape.rbegin());
}

void require_row(const Dims& shape, const Dims& row, std::string_view name, int32_t status) {
  if (ends_with(shape, row)) return;
  throw Refusal(status, "{} gives the extents [{}], but they must be the last one or more of [{}]", name,
                fmt::join(row, ","), fmt::join(shape, ","));
}

void require_like(const Args& args, const char* name, DType type, const Dims& shape) {
  const View& view = args.tensor(name);
  if (view.type == type && view.shape == shape) return;
  throw Refusal(Refusal::kInvalid, "{} is {}, but must be {}", name, text_of(view.type, view.shape),
                text_of(type, shape));
}

/// A weight is f32 or of the input's type.
DType weight_type(const View& weight, const View& x) {
  return weight.type == DType::kF32 ? weight.type : x.type;
}

std::vector<size_t> last_axes(const Dims& shape, const Dims& row) {
  std::vector<size_t> axes(row.size());
  std::iota(axes.begin(), axes.end(), shape.size() - row.size());
  return axes;
}

Dims one_per_row(Dims shape, const Dims& row) {
  std::fill_n(shape.rbegin(), row.size(), 1);
  return shape;
}

/// 1 / sqrt(mean(term^2) + epsilon).
RowTotal inverse_rms(const Formula& term, const Dims& row, Real epsilon) {
  return {RowTotal::Kind::kSum,
          [=](const RowElements& x) {
            const Reg value = term(x);
            return value * value;
          },
          [=](const Reg& sum, const auto&) { return 1 / vf::sqrt(sum * (1.0L / count_of(row)) + epsilon); }};
}

// The reference

struct Norm {
  Array x;
  Dims row;
  Real epsilon = 0;
  bool centred = false;
  std::vector<Real> weight{};
  std::vector<Real> bias{};
};

/// The result, the mean and rstd. A row whose sum of squares f32 cannot hold may give anything.
std::array<Expected, 3> normalised(const Norm& norm) {
  Expected out;
  Expected means;
  Expected rstds;
  for (const std::vector<size_t>& positions : rows_of(norm.x.shape, last_axes(norm.x.shape, norm.row))) {
    const std::vector<Real> row = pick(norm.x, positions);
    const auto count = static_cast<Real>(row.size());
    const Real ulps = 4 + std::sqrt(count) / 8;
    Real mean = 0;
    Real size = 0;
    Real squares = 0;
    for (const Real x : row) {
      mean += norm.centred ? x / count : 0;
      size += std::isfinite(x) ? std::abs(x) : 0;
    }
    for (const Real x : row) squares += (x - mean) * (x - mean);
    // The error of the mean shifts every element, and adds its square to the variance.
    const Real shift = norm.centred ? ulps * kUlp * size / count + kTiny : 0;
    const Real variance = squares / count + norm.epsilon;
    const Real rstd = 1 / std::sqrt(variance);
    const Real rstd_ulps = ulps + (variance > 0 ? (shift * shift + kTiny) / variance / kUlp : 0);
    const bool overflows = size > FLT_MAX / 2 || (std::isfinite(squares) && squares > FLT_MAX / 2);
    means.values.push_back(size > FLT_MAX ? kAnything : near(mean, 0, row.empty() ? 0 : shift));
    rstds.values.push_back(overflows ? kAnything : near(rstd, std::isfinite(variance) ? rstd_ulps : 0));
    for (size_t i = 0; i < row.size(); ++i) {
      const Real weight = norm.weight.empty() ? 1 : norm.weight[i];
      const Real scaled = (row[i] - mean) * rstd * weight;
      const Real error = std::abs(scaled) * rstd_ulps * kUlp + (shift * rstd + kTiny) * std::abs(weight);
      const bool unsure = overflows || (std::isfinite(scaled) && std::abs(scaled) + error > FLT_MAX) ||
                          (std::isinf(weight) && std::abs(row[i] - mean) <= shift + kTiny / rstd);
      out.values.push_back(unsure ? kAnything
                                  : near(scaled + (norm.bias.empty() ? 0 : norm.bias[i]), 1, error));
    }
  }
  return {out, means, rstds};
}

// RmsNorm

std::vector<Result> rms_norm_results(const Args& args) {
  const View& x = args.tensor("x");
  const View& gamma = args.tensor("gamma");
  require_like(args, "gamma", weight_type(gamma, x), gamma.shape);
  require_row(x.shape, gamma.shape, "gamma", Refusal::kTiling);
  if (count_of(gamma.shape) == 0) throw Refusal(Refusal::kTiling, "gamma is empty");
  return {{x.type, x.shape}, {DType::kF32, one_per_row(x.shape, gamma.shape)}};
}

void rms_norm(Plan& plan, const Args& args) {
  const View& self = args.tensor("x");
  const View& gamma = args.tensor("gamma");
  map_rows(plan, {.name = "RmsNorm",
                  .shape = self.shape,
                  .axes = last_axes(self.shape, gamma.shape),
                  .inputs = {{"x", self}, {"gamma", gamma}},
                  .totals = {inverse_rms([](const RowElements& x) { return x.get(0); }, gamma.shape,
                                         args.number("epsilon").value)},
                  .outputs = {{"yOut", args.tensor("yOut")}},
                  .map = [](const RowElements& x) { x.put(0, x.get(0) * x.totals[0] * x.get(1)); },
                  .row_outputs = {{"rstdOut", args.tensor("rstdOut")}},
                  .row_values = [](const std::vector<Reg>& totals) { return totals; },
                  .inputs_of_totals = 1});
}

std::vector<Expected> rms_norm_reference(const Args& args) {
  const Array& gamma = args.array("gamma");
  const auto [out, mean, rstd] =
      normalised({args.array("x"), gamma.shape, args.number("epsilon").value, false, gamma.values});
  return {out, rstd};
}

// AddRmsNorm

/// A gamma of [1, n] may stand for one of [n].
View gamma_of_sum(const Args& args) {
  const View& gamma = args.tensor("gamma");
  if (gamma.shape.size() != 2 || gamma.shape[0] != 1 || ends_with(args.tensor("x1").shape, gamma.shape))
    return gamma;
  return {gamma.storage, gamma.type, {gamma.shape[1]}, {gamma.strides[1]}, gamma.offset};
}

std::vector<Result> add_rms_norm_results(const Args& args) {
  const View& x = args.tensor("x1");
  const Dims row = gamma_of_sum(args).shape;
  require_like(args, "x2", x.type, x.shape);
  require_like(args, "gamma", x.type, args.tensor("gamma").shape);
  require_row(x.shape, row, "gamma", Refusal::kInvalid);
  if (const Real epsilon = args.number("epsilon").value; epsilon < 0)
    throw Refusal(Refusal::kInvalid, "epsilon is {}, but must not be negative", epsilon);
  return {{x.type, x.shape},
          {.type = DType::kF32, .shape = one_per_row(x.shape, row), .optional = true},
          {.type = x.type, .shape = x.shape, .optional = true}};
}

/// The sum is made again for the map, which costs less than keeping it in UB as f32.
void add_rms_norm(Plan& plan, const Args& args) {
  const View& first = args.tensor("x1");
  const View gamma = gamma_of_sum(args);
  const bool keeps_sum = args.has("xOut") || args.has("rstdOut");
  const auto sum = [](const RowElements& x) { return x.get(0) + x.get(1); };
  RowKernel kernel{.name = "AddRmsNorm",
                   .shape = first.shape,
                   .axes = last_axes(first.shape, gamma.shape),
                   .inputs = {{"x1", first}, {"x2", args.tensor("x2")}, {"gamma", gamma}},
                   .totals = {inverse_rms(sum, gamma.shape, args.number("epsilon").value)},
                   .outputs = {{"yOut", args.tensor("yOut")}},
                   .map =
                       [&](const RowElements& x) {
                         const Reg value = sum(x);
                         if (keeps_sum) x.put(1, value);
                         x.put(0, value * x.totals[0] * x.get(2));
                       },
                   .inputs_of_totals = 2};
  if (keeps_sum) kernel.outputs.push_back({"xOut", args.tensor("xOut")});
  if (args.has("rstdOut")) {
    kernel.row_outputs = {{"rstdOut", args.tensor("rstdOut")}};
    kernel.row_values = [](const std::vector<Reg>& totals) { return totals; };
  }
  map_rows(plan, kernel);
}

std::vector<Expected> add_rms_norm_reference(const Args& args) {
  Array sum = args.array("x1");
  Expected sums;
  for (size_t i = 0; i < sum.values.size(); ++i)
    sums.values.push_back(exactly(sum.values[i] += args.array("x2").values[i]));
  auto [out, mean, rstd] = normalised(
      {sum, gamma_of_sum(args).shape, args.number("epsilon").value, false, args.array("gamma").values});
  if (sum.values.empty()) rstd.values.clear();
  return {out, rstd, sums};
}

// LayerNorm

std::vector<Result> layer_norm_results(const Args& args) {
  const View& x = args.tensor("input");
  const Dims row = args.integers("normalizedShape");
  require_row(x.shape, row, "normalizedShape", Refusal::kInvalid);
  std::optional<DType> type;
  for (const char* name : {"weightOptional", "biasOptional"}) {
    if (!args.has(name)) continue;
    type = type.value_or(weight_type(args.tensor(name), x));
    require_like(args, name, *type, row);
  }
  const Result statistic{x.type, one_per_row(x.shape, row), sets::kFloats, Result::Fit::kExactly, true};
  return {{x.type, x.shape}, statistic, statistic};
}

/// The variance is the mean square of the centred row, in a pass of its own, so nothing cancels.
void layer_norm(Plan& plan, const Args& args) {
  const View& input = args.tensor("input");
  const Dims row = args.integers("normalizedShape");
  const bool has_weight = args.has("weightOptional");
  const bool has_bias = args.has("biasOptional");
  const auto centred = [](const RowElements& x) { return x.get(0) - x.totals[0]; };
  RowKernel kernel{.name = "LayerNorm",
                   .shape = input.shape,
                   .axes = last_axes(input.shape, row),
                   .inputs = {{"input", input}},
                   .totals = {{RowTotal::Kind::kSum, [](const RowElements& x) { return x.get(0); },
                               [&](const Reg& sum, const auto&) { return sum / count_of(row); }},
                              inverse_rms(centred, row, args.number("eps").value)},
                   .outputs = {{"out", args.tensor("out")}},
                   .map =
                       [&](const RowElements& x) {
                         const Reg unit = centred(x) * x.totals[1];
                         if (has_weight && has_bias)
                           return x.put(0, vf::mul_dst_add(unit, x.get(1), x.get(2)));
                         if (has_weight) return x.put(0, unit * x.get(1));
                         x.put(0, has_bias ? unit + x.get(1) : unit);
                       },
                   .inputs_of_totals = 1};
  if (has_weight) kernel.inputs.push_back({"weight", args.tensor("weightOptional")});
  if (has_bias) kernel.inputs.push_back({"bias", args.tensor("biasOptional")});
  const bool has_mean = args.has("meanOutOptional");
  const bool has_rstd = args.has("rstdOutOptional");
  if (has_mean) kernel.row_outputs.push_back({"meanOut", args.tensor("meanOutOptional")});
  if (has_rstd) kernel.row_outputs.push_back({"rstdOut", args.tensor("rstdOutOptional")});
  if (has_mean || has_rstd) {
    kernel.row_values = [&](const std::vector<Reg>& totals) {
      return std::vector(totals.begin() + (has_mean ? 0 : 1), totals.end() - (has_rstd ? 0 : 1));
    };
  }
  if (count_of(row) != 0) return map_rows(plan, kernel);
  if (has_mean) fill_elements(plan, kernel.row_outputs.front().view, 0);
  if (has_rstd) fill_elements(plan, kernel.row_outputs.back().view, NAN);
}

std::vector<Expected> layer_norm_reference(const Args& args) {
  Norm norm{args.array("input"), args.integers("normalizedShape"), args.number("eps").value, true};
  if (args.has("weightOptional")) norm.weight = args.array("weightOptional").values;
  if (args.has("biasOptional")) norm.bias = args.array("biasOptional").values;
  const auto [out, mean, rstd] = normalised(norm);
  return {out, mean, rstd};
}

}  // namespace

OperatorList norms_operators() {
  const std::string limit = "A row's sum of squares must fit f32";
  return {{.name = "RmsNorm",
           .summary = "x / sqrt(mean(x^2) + epsilon) * gamma, over gamma's axes",
           .types = sets::kFloats,
           .infer = rms_norm_results,
           .plan = rms_norm,
           .reference = rms_norm_reference,
           .outputs = {"yOut", "rstdOut"},
           .defaults = {"epsilon=1e-6"},
           .limits = limit},
          {.name = "AddRmsNorm",
           .summary = "x1 + x2, and its RmsNorm",
           .types = sets::kFloats,
           .infer = add_rms_norm_results,
           .plan = add_rms_norm,
           .reference = add_rms_norm_reference,
           .outputs = {"yOut", "rstdOut", "xOut"},
           .defaults = {"epsilon=1e-6"},
           .limits = limit + ". The sum is normalised as f32, before it is rounded for xOut"},
          {.name = "LayerNorm",
           .summary = "(input - mean) / sqrt(variance + eps) * weight + bias, over the last axes",
           .types = sets::kFloats,
           .infer = layer_norm_results,
           .plan = layer_norm,
           .reference = layer_norm_reference,
           .outputs = {"out", "meanOutOptional", "rstdOutOptional"},
           .defaults = {"eps=1e-5"},
           .limits = limit}};
}

}  // namespace aivsim
