#include "kernels/tiling/elementwise.h"

#include <algorithm>
#include <numeric>

namespace aivsim {
namespace {

/// From here on, padding a row to whole trips of an unrolled loop costs little.
constexpr int64_t kLongRow = 2048;
/// Those that a formula's unrolling is meant for. With fewer it would spill.
constexpr int64_t kUsualRegisters = 32;

/// Columns run along the first output's memory. Rows run along that of an operand which lies the other way,
/// if there is one.
std::vector<Axis> arranged(const Operands& operands, const View& output) {
  std::vector<size_t> order(output.shape.size());
  std::iota(order.begin(), order.end(), 0);
  sort_by_stride(order, output);
  std::vector<Axis> axes = joined_axes(views_in(operands), order);
  if (axes.empty()) axes.push_back({1, Dims(operands.size(), 1)});
  if (axes.size() == 1) axes.insert(axes.begin(), {1, Dims(operands.size(), 0)});
  const auto crosses = [&](const Axis& axis) {
    for (size_t i = 0; i < operands.size(); ++i) {
      if (axis.strides[i] == 1 && axes.back().strides[i] > 1) return true;
    }
    return false;
  };
  const auto rows = std::find_if(axes.begin(), axes.end() - 1, crosses);
  if (rows != axes.end() - 1) std::rotate(rows, rows + 1, axes.end() - 1);
  return axes;
}

}  // namespace

void map_elements(Plan& plan, const std::string& name, const Operands& inputs, const Operands& outputs,
                  DTypeSet also_uses, const std::function<void(Elements&)>& formula, SourceLoc here,
                  int64_t unroll) {
  const View& first = outputs.at(0).view;
  if (count_of(first.shape) == 0) return;
  Tiler::Work work{inputs, inputs.size(), {}};
  for (Plan::Argument& input : work.operands) input.view = broadcast_to(input.view, first.shape);
  work.operands.insert(work.operands.end(), outputs.begin(), outputs.end());
  work.axes = arranged(work.operands, first);
  // A strided operand is slow to copy anyway, and too large in UB for long trips.
  const Axis& columns = work.axes.back();
  if (columns.extent >= kLongRow && *std::max_element(columns.strides.begin(), columns.strides.end()) == 1)
    work.unroll = std::clamp<int64_t>(unroll * plan.config().vector.registers / kUsualRegisters, 1, unroll);
  if (plan.tuning().unroll > 0) work.unroll = plan.tuning().unroll;
  for (const Plan::Argument& operand : work.operands) also_uses |= set_of(operand.view.type);
  const Lanes lanes(also_uses);
  Tiler tiler(plan, name, work, lanes, here);

  // Tiles are padded to whole trips, and the padding is never copied out, so no loop needs a mask or a tail.
  tiler.for_each_job([&](const Window& window) {
    tiler.load(window, inputs.size());
    for (Staging& output : tiler.outputs) output.rotate();
    const Scalar trips = pl::ceil_div(window.columns, lanes.count() * work.unroll);
    pl::vector_function(
        [&] {
          for (const Scalar row : pl::range(window.rows)) {
            const std::vector<Reg> per_row = Elements::load_per_row(tiler, lanes, row, inputs.size());
            for (const Scalar trip : pl::range(trips)) {
              pl::interleave(work.unroll, [&](int64_t copy) {
                Elements elements(tiler, lanes, per_row, row, (trip * work.unroll + copy) * lanes.count());
                formula(elements);
              });
            }
          }
        },
        here);
    for (const Staging& output : tiler.outputs) output.copy_out(window);
  });
}

void copy_elements(Plan& plan, const View& from, const View& to) {
  map_elements(plan, from.type == to.type ? "copy" : "cast", {{"source", from}}, {{"dest", to}}, 0,
               [&](Elements& at) { at.put(0, at.get(0, to.type), to.type); });
}

void fill_elements(Plan& plan, const View& to, long double value) {
  map_elements(plan, "fill", {}, {{"dest", to}}, 0,
               [&](Elements& at) { at.put(0, vf::full(value, stored_type(to.type)), to.type); });
}

View contiguous(Plan& plan, const View& view) {
  if (is_contiguous(view)) return view;
  View dense = plan.temporary(view.type, view.shape);
  copy_elements(plan, view, dense);
  return dense;
}

}  // namespace aivsim
