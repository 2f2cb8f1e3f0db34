// Softmax along any axis.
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

/// The exponentials are computed twice, which costs less than a store and a barrier between the passes would.
void softmax(Plan& plan, const Args& args) {
  const View& self = args.tensor("self");
  const auto power = [](const RowElements& x) { return vf::exp_sub(x.get(0), x.totals[0]); };
  map_rows(plan,
           {.name = "Softmax",
            .shape = self.shape,
            .axes = {axis_in(args)},
            .inputs = {{"self", self}},
            .totals = {{RowTotal::Kind::kMax, [](const RowElements& x) { return x.get(0); }},
                       {RowTotal::Kind::kSum, power, [](const Reg& sum, const auto&) { return 1 / sum; }}},
            .outputs = {{"out", args.tensor("out")}},
            .map = [&](const RowElements& x) { x.put(0, power(x) * x.totals[1]); }});
}

std::vector<Expected> softmax_reference(const Args& args) {
  const Array& self = args.array("self");
  Expected out{std::vector<Interval>(self.values.size())};
  for (const std::vector<size_t>& row : rows_of(self.shape, {axis_in(args)})) {
    Real top = -HUGE_VALL;
    Real sum = 0;
    for (const size_t at : row) top = std::max(top, self.values[at]);
    for (const size_t at : row) sum += std::exp(self.values[at] - top);
    // The difference is rounded before exp magnifies it, and each lane adds up its share of the row.
    for (const size_t at : row) {
      const Real gap = std::min<Real>(top - self.values[at], 100);
      out.values[at] = near(std::exp(self.values[at] - top) / sum,
                            16 + gap + std::sqrt(static_cast<Real>(row.size())) / 4);
    }
  }
  return {out};
}

}  // namespace

OperatorList softmax_operators() {
  return {{.name = "Softmax",
           .summary = "exp(self) / sum(exp(self)) along dim",
           .types = sets::kFloats,
           .infer = same_shape,
           .plan = softmax,
           .reference = softmax_reference,
           .defaults = {"dim=-1"}}};
}

}  // namespace aivsim
