// Softmax and its logarithm, along any axis.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "kernels/host/reference.h"
#include "kernels/tiling/cut.h"
#include "kernels/tiling/elementwise.h"
#include "kernels/tiling/rows.h"

namespace aivsim {
namespace {

/// As in CANN, that of an empty tensor is not looked at.
size_t axis_in(const Args& args) {
  const Dims& shape = args.tensor("self").shape;
  return axis_of(count_of(shape) == 0 ? 0 : args.integer("dim"), shape.size());
}

std::vector<Result> same_shape(const Args& args) {
  axis_in(args);
  return {{args.tensor("self").type, args.tensor("self").shape, sets::kFloats}};
}

struct Form {
  const char* name;
  /// What to keep of the sum of a row's powers.
  Reg (*finish)(const Reg& sum);
  Reg (*result)(const Reg& x, const Reg& top, const Reg& finished);
};

/// The exponentials are computed twice, which saves keeping a tile of them as f32.
constexpr Form kSoftmax{
    "Softmax", [](const Reg& sum) { return 1 / sum; },
    [](const Reg& x, const Reg& top, const Reg& scale) { return vf::exp_sub(x, top) * scale; }};
/// The maximum goes first, since a large one would swallow the logarithm.
constexpr Form kLogSoftmax{"LogSoftmax", [](const Reg& sum) { return vf::ln(sum); },
                           [](const Reg& x, const Reg& top, const Reg& log) { return x - top - log; }};

Reg power(const RowElements& x) { return vf::exp_sub(x.get(0), x.totals[0]); }

/// Its totals are the maximum and the sum of the powers.
RowKernel powers_of(const Form& form, const View& self, size_t axis) {
  return {.name = form.name,
          .shape = self.shape,
          .axes = {axis},
          .inputs = {{"self", self}},
          .totals = {{RowTotal::Kind::kMax, [](const RowElements& x) { return x.get(0); }},
                     {RowTotal::Kind::kSum, power,
                      [&](const Reg& sum, const auto&) { return form.finish(sum); }, DType::kF32, true}}};
}

void keep_totals(Plan& plan, RowKernel kernel, const View& tops, const View& sums) {
  kernel.row_outputs = {{"tops", tops}, {"sums", sums}};
  kernel.row_values = [](const std::vector<Reg>& totals) { return totals; };
  map_rows(plan, std::move(kernel));
}

/// Rows that overflow UB, and are too few to keep the cores busy, are cut into parts that fit it.
int64_t parts_for(const Plan& plan, const View& self, size_t axis) {
  if (self.shape.empty() || count_of(self.shape) == 0) return 1;
  const int64_t jobs = most_jobs(self, axis);
  const int64_t bytes = count_of(self.shape) / jobs * bytes_of(self.type);
  const int64_t cores = plan.config().chip.cores;
  // Parts cost a second reading from memory, not from L2. That pays sooner for the short bursts of rows
  // abreast.
  const bool abreast = jobs * self.shape[axis] < count_of(self.shape);
  if (jobs > (abreast ? cores : ceil_div(cores, 4)) || bytes <= usable_ub_bytes(plan)) return 1;
  const int64_t wanted = std::max(cores / jobs, ceil_div(bytes, usable_ub_bytes(plan) / 5));
  return parts_near(self.shape[axis], std::clamp<int64_t>(self.shape[axis] / AxisCut::kLeastPart, 1, wanted));
}

/// Each part's sum is taken against its own maximum, and is then scaled to that of the row.
void in_parts(Plan& plan, const Form& form, const View& self, const AxisCut& cut, const View& out) {
  const View part_tops = cut.partials(plan, DType::kF32);
  const View part_sums = cut.partials(plan, DType::kF32);
  for (const AxisCut::Piece& piece : cut.pieces) {
    RowKernel kernel = powers_of(form, piece.input, cut.axis + 1);
    // A part that is all -inf must add 0 to its row, not NaN.
    kernel.totals[0].finish = [](const Reg& top, const auto&) { return vf::max(top, -FLT_MAX); };
    kernel.totals[1].finish = {};
    keep_totals(plan, kernel, cut.share_of(piece, part_tops), cut.share_of(piece, part_sums));
  }
  Dims shape = self.shape;
  shape[cut.axis] = 1;
  const View tops = temporary_like(plan, DType::kF32, shape, self);
  const View sums = temporary_like(plan, DType::kF32, shape, self);
  RowKernel merge = powers_of(form, part_tops, cut.axis);
  merge.inputs = {{"part_tops", part_tops}, {"part_sums", part_sums}};
  merge.totals[1].term = [](const RowElements& x) { return power(x) * x.get(1); };
  keep_totals(plan, merge, unsqueezed(tops, cut.axis), unsqueezed(sums, cut.axis));
  map_elements(plan, form.name, {{"self", self}, {"tops", tops}, {"sums", sums}}, {{"out", out}}, 0,
               [&](Elements& at) {
                 constexpr DType kF32 = DType::kF32;
                 at.put(0, form.result(at.get(0, kF32), at.get(1, kF32), at.get(2, kF32)), kF32);
               });
}

void softmax(Plan& plan, const Args& args, const Form& form) {
  const View& self = args.tensor("self");
  const size_t axis = axis_in(args);
  if (const int64_t parts = parts_for(plan, self, axis); parts > 1)
    return in_parts(plan, form, self, AxisCut(self, axis, parts), args.tensor("out"));
  RowKernel kernel = powers_of(form, self, axis);
  kernel.outputs = {{"out", args.tensor("out")}};
  kernel.map = [&](const RowElements& x) { x.put(0, form.result(x.get(0), x.totals[0], x.totals[1])); };
  map_rows(plan, std::move(kernel));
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
           .plan = [](Plan& plan, const Args& args) { softmax(plan, args, kSoftmax); },
           .reference = softmax_reference,
           .defaults = {"dim=-1"}},
          {.name = "LogSoftmax",
           .summary = "self - log(sum(exp(self))) along dim",
           .types = sets::kFloats,
           .infer = same_shape,
           .plan = [](Plan& plan, const Args& args) { softmax(plan, args, kLogSoftmax); },
           .reference = log_softmax_reference,
           .defaults = {"dim=-1"},
           .limits = "Near 0 the error is absolute: a few f32 ULPs of 1"}};
}

}  // namespace aivsim
