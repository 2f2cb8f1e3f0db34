// Softmax and its logarithm, along any axis.
#include <cmath>

#include "kernels/host/reference.h"
#include "kernels/tiling/rows.h"

namespace aivsim {
namespace {

size_t axis_in(const Args& args) { return axis_of(args.integer("dim"), args.tensor("self").shape.size()); }

std::vector<Result> same_shape(const Args& args) {
  axis_in(args);
  return {{args.tensor("self").type, args.tensor("self").shape, sets::kFloats}};
}

Reg power(const RowElements& x) { return vf::exp_sub(x.get(0), x.totals[0]); }

/// The totals are a row's maximum, and what `finish` makes of the sum of its powers.
void map_with_powers(Plan& plan, const Args& args, std::string name, Reg (*finish)(const Reg&),
                     Reg (*formula)(const RowElements&)) {
  const View& self = args.tensor("self");
  map_rows(
      plan,
      {.name = std::move(name),
       .shape = self.shape,
       .axes = {axis_in(args)},
       .inputs = {{"self", self}},
       .totals = {{RowTotal::Kind::kMax, [](const RowElements& x) { return x.get(0); }},
                  {RowTotal::Kind::kSum, power, [&](const Reg& sum, const auto&) { return finish(sum); }}},
       .outputs = {{"out", args.tensor("out")}},
       .map = [&](const RowElements& x) { x.put(0, formula(x)); }});
}

/// The exponentials are computed twice, which saves keeping a tile of them as f32.
void softmax(Plan& plan, const Args& args) {
  map_with_powers(
      plan, args, "Softmax", [](const Reg& sum) { return 1 / sum; },
      [](const RowElements& x) { return power(x) * x.totals[1]; });
}

/// The maximum goes first, since a large one would swallow the logarithm.
void log_softmax(Plan& plan, const Args& args) {
  map_with_powers(
      plan, args, "LogSoftmax", [](const Reg& sum) { return vf::ln(sum); },
      [](const RowElements& x) { return x.get(0) - x.totals[0] - x.totals[1]; });
}

/// `result` gets an element less its row's maximum, the sum of the row's powers, and the ULPs that adding
/// them up may lose.
std::vector<Expected> reference_of(const Args& args, Interval (*result)(Real gap, Real sum, Real ulps)) {
  const Array& self = args.array("self");
  Expected out{std::vector<Interval>(self.values.size())};
  for (const std::vector<size_t>& row : rows_of(self.shape, {axis_in(args)})) {
    Real top = -HUGE_VALL;
    Real sum = 0;
    for (const size_t at : row) top = std::max(top, self.values[at]);
    for (const size_t at : row) sum += std::exp(self.values[at] - top);
    for (const size_t at : row)
      out.values[at] = result(self.values[at] - top, sum, 8 + std::sqrt(static_cast<Real>(row.size())) / 4);
  }
  return {out};
}

/// The difference is rounded before exp magnifies it.
std::vector<Expected> softmax_reference(const Args& args) {
  return reference_of(args, [](Real gap, Real sum, Real ulps) {
    return near(std::exp(gap) / sum, 8 + ulps + std::min<Real>(-gap, 100));
  });
}

/// The relative error of the sum is the absolute error of its logarithm.
std::vector<Expected> log_softmax_reference(const Args& args) {
  return reference_of(
      args, [](Real gap, Real sum, Real ulps) { return near(gap - std::log(sum), 2, ulps * kUlp); });
}

}  // namespace

OperatorList softmax_operators() {
  return {{.name = "Softmax",
           .summary = "exp(self) / sum(exp(self)) along dim",
           .types = sets::kFloats,
           .infer = same_shape,
           .plan = softmax,
           .reference = softmax_reference,
           .defaults = {"dim=-1"}},
          {.name = "LogSoftmax",
           .summary = "self - log(sum(exp(self))) along dim",
           .types = sets::kFloats,
           .infer = same_shape,
           .plan = log_softmax,
           .reference = log_softmax_reference,
           .defaults = {"dim=-1"},
           .limits = "Near 0 the error is absolute: a few f32 ULPs of 1"}};
}

}  // namespace aivsim
