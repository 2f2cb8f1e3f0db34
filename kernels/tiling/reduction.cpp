#include "kernels/tiling/reduction.h"

#include <algorithm>

#include "kernels/tiling/cut.h"
#include "kernels/tiling/promotion.h"

namespace aivsim {
namespace {

/// Whether one core would take longer over this many elements than another launch takes.
bool is_much(const Plan& plan, int64_t elements) { return elements * 8 > usable_ub_bytes(plan); }

/// The runs to cut an axis into, so that idle cores get some.
int64_t runs_for(const Plan& plan, const View& input, size_t axis) {
  const int64_t jobs = most_jobs(input, axis);
  const int64_t most =
      std::min<int64_t>(plan.config().chip.cores / jobs, input.shape[axis] / AxisCut::kLeastPart);
  return most > 1 && is_much(plan, count_of(input.shape) / jobs) ? parts_near(input.shape[axis], most) : 1;
}

/// The parts to deal an axis out to in turn, so that a few columns become many: [n, 3] as [n / 128, 384].
int64_t hands_for(const Plan& plan, const View& input, size_t axis) {
  constexpr int64_t kNarrow = 64;
  constexpr int64_t kWide = 512;
  const Axis columns = axes_between_rows({input}, {axis}).back();
  const int64_t most = kWide / columns.extent;
  const bool helps = columns.extent < kNarrow && columns.strides[0] != 0 &&
                     columns.extent * columns.strides[0] == input.strides[axis] &&
                     input.shape[axis] >= most * AxisCut::kLeastPart && is_much(plan, count_of(input.shape));
  return helps ? parts_near(input.shape[axis], most) : 1;
}

Reduction first_stage(Reduction reduction) {
  reduction.finish = {};
  return reduction;
}

Reduction last_stage(Reduction reduction) {
  reduction.element_type = reduction.type;
  return reduction;
}

void reduce_in_one_launch(Plan& plan, const Reduction& reduction, const View& input, size_t axis,
                          const View& output) {
  const auto term = [&](const RowElements& x) {
    return convert(x.get(0, reduction.element_type), reduction.element_type, reduction.type);
  };
  RowTotal total{.kind = reduction.kind, .term = term, .type = reduction.type};
  if (reduction.finish) total.finish = [&](const Reg& sum, const auto&) { return reduction.finish(sum); };
  map_rows(plan, {.name = reduction.name,
                  .shape = input.shape,
                  .axes = {axis},
                  .inputs = {{"self", input}},
                  .totals = {total},
                  .row_outputs = {{"out", output}},
                  .row_values = [](const std::vector<Reg>& totals) { return totals; }});
}

void reduce_axis(Plan& plan, const Reduction& reduction, const View& input, size_t axis, const View& output) {
  const int64_t hands = hands_for(plan, input, axis);
  const int64_t parts = hands > 1 ? hands : runs_for(plan, input, axis);
  if (parts == 1) return reduce_in_one_launch(plan, reduction, input, axis, output);
  const AxisCut cut(input, axis, parts, hands > 1);
  const View partials = cut.partials(plan, reduction.type);
  for (const AxisCut::Piece& piece : cut.pieces)
    reduce_axis(plan, first_stage(reduction), piece.input, axis + 1, cut.share_of(piece, partials));
  reduce_axis(plan, last_stage(reduction), partials, axis, unsqueezed(output, axis));
}

/// The first input's maximum, and the least `place` of the elements that have it. Outputs take them from the
/// last: the place, and then perhaps the maximum.
void locate(Plan& plan, const Operands& inputs, size_t axis, const Operands& outputs,
            const std::function<Reg(const RowElements&)>& place) {
  const DType type = compute_type(inputs[0].view.type);
  const auto candidate = [&](const RowElements& x) {
    const Reg value = x.get(0, type);
    const Reg index = place(x);
    const Reg equal = vf::select(index, INT32_MAX, vf::eq(value, x.totals[0]));
    return is_float(type) ? vf::select(index, equal, vf::ne(value, value)) : equal;
  };
  map_rows(plan,
           {.name = "ArgMax",
            .shape = inputs[0].view.shape,
            .axes = {axis},
            .inputs = inputs,
            .totals = {{RowTotal::Kind::kMax, [&](const RowElements& x) { return x.get(0, type); }, {}, type},
                       {RowTotal::Kind::kMin, candidate, {}, DType::kI32}},
            .row_outputs = outputs,
            .row_values = [&](const std::vector<Reg>& totals) {
              return std::vector(totals.rbegin(), totals.rbegin() + std::ssize(outputs));
            }});
}

}  // namespace

void reduce_axes(Plan& plan, const Reduction& reduction, const View& input, std::vector<size_t> axes,
                 const View& output) {
  sort_by_stride(axes, input);
  std::vector<Axis> groups = joined_axes({input}, axes);
  if (groups.empty()) groups.push_back({1, {1}});
  // The kept axes, and then the groups with the longest last. That one goes first, as it leaves the least.
  std::stable_sort(groups.begin(), groups.end(),
                   [](const Axis& a, const Axis& b) { return a.extent < b.extent; });
  View from{input.storage, input.type, {}, {}, input.offset};
  View to{output.storage, output.type, {}, {}, output.offset};
  const auto append = [](View& view, int64_t extent, int64_t stride) {
    view.shape.push_back(extent);
    view.strides.push_back(stride);
  };
  for (const size_t axis : other_axes(input.shape.size(), axes)) {
    append(from, input.shape[axis], input.strides[axis]);
    append(to, output.shape[axis], output.strides[axis]);
  }
  axes.clear();
  for (const Axis& group : groups) {
    axes.push_back(from.shape.size());
    append(from, group.extent, group.strides[0]);
    append(to, 1, 0);
  }
  if (axes.size() == 1) return reduce_axis(plan, reduction, from, axes[0], to);
  Dims shape = from.shape;
  shape.back() = 1;
  const View partials = temporary_like(plan, reduction.type, shape, from);
  reduce_axis(plan, first_stage(reduction), from, axes.back(), partials);
  reduce_axes(plan, last_stage(reduction), partials, axes, to);
}

void locate_maximum(Plan& plan, const View& input, size_t axis, const View& output) {
  const auto column = [](const RowElements& x) { return x.columns(); };
  const int64_t parts = runs_for(plan, input, axis);
  if (parts == 1) return locate(plan, {{"self", input}}, axis, {{"out", output}}, column);
  const AxisCut cut(input, axis, parts, false);
  const View maxima = cut.partials(plan, compute_type(input.type));
  const View places = cut.partials(plan, DType::kI32);
  for (const AxisCut::Piece& piece : cut.pieces) {
    locate(plan, {{"self", piece.input}}, axis + 1,
           {{"places", cut.share_of(piece, places)}, {"maxima", cut.share_of(piece, maxima)}}, column);
  }
  locate(plan, {{"maxima", maxima}, {"places", places}}, axis, {{"out", unsqueezed(output, axis)}},
         [&](const RowElements& x) { return x.columns() * cut.length + x.get(1, DType::kI32); });
}

}  // namespace aivsim
