#include "kernels/tiling/rows.h"

#include <algorithm>
#include <cmath>

#include "kernels/tiling/elementwise.h"

namespace aivsim {
namespace {

using Kind = RowTotal::Kind;

/// Each total of each row has a cell of this size while a long row is under way.
constexpr int64_t kCellBytes = 8;

long double neutral_of(const RowTotal& total) {
  if (total.kind == Kind::kSum) return 0;
  const long double limit =
      is_float(total.type) ? HUGE_VALL : std::ldexp(1.0L, static_cast<int>(bits_of(total.type)) - 1);
  return total.kind == Kind::kMax ? -limit : limit - 1;
}

Reg combined(const RowTotal& total, const Reg& a, const Reg& b) {
  constexpr std::array kOps{vf::add, vf::max, vf::min};
  return kOps[static_cast<size_t>(total.kind)](a, b);
}

class RowWriter {
 public:
  RowWriter(Plan& plan, const RowKernel& kernel, const Tiler::Work& work, DTypeSet types,
            const pl::Here& here)
      : kernel_(kernel),
        unroll_(work.unroll),
        early_inputs_(std::min(kernel.inputs_of_totals, kernel.inputs.size())),
        lanes_(types),
        tiler_(plan, kernel.name, work, lanes_, here),
        here_(here) {}

  void write() {
    const bool is_long = tiler_.column_tiles > 1;
    if (is_long) {
      cells_ =
          tiler_.kernel.tiles(DType::kU8, tiler_.rows * kCellBytes * std::ssize(kernel_.totals), 1).next();
    }
    tiler_.for_each_job([&](const Window& window) {
      for (size_t i = kernel_.outputs.size(); i < tiler_.outputs.size(); ++i) tiler_.outputs[i].rotate();
      if (is_long) {
        long_rows(window);
      } else {
        short_rows(window);
      }
      for (size_t i = kernel_.outputs.size(); i < tiler_.outputs.size(); ++i)
        tiler_.outputs[i].copy_out(window);
    });
  }

 private:
  /// One row of a tile, inside a vector function.
  struct Row {
    const Window& window;
    Scalar index;
    std::vector<Reg> per_row;
    std::vector<Reg> totals{};
  };

  void for_each_row(const Window& window, size_t inputs, const std::function<void(Row&)>& body) {
    pl::vector_function(
        [&] {
          for (const Scalar index : pl::range(window.rows)) {
            Row row{window, index, Elements::load_per_row(tiler_, lanes_, index, inputs)};
            body(row);
          }
        },
        here_);
  }

  /// Loads a tile, runs `body` on its rows, which ends with the map, and stores what that made.
  void with_outputs(const Window& window, const std::function<void(Row&)>& body) {
    tiler_.load(window, kernel_.inputs.size());
    for (size_t i = 0; i < kernel_.outputs.size(); ++i) tiler_.outputs[i].rotate();
    for_each_row(window, kernel_.inputs.size(), body);
    for (size_t i = 0; i < kernel_.outputs.size(); ++i) tiler_.outputs[i].copy_out(window);
  }

  void short_rows(const Window& window) {
    with_outputs(window, [&](Row& row) {
      for (const RowTotal& total : kernel_.totals) keep(row, vf::full(reduce(row, total)));
      put_row_values(row);
      if (kernel_.map) map(row);
    });
  }

  void long_rows(const Window& first) {
    const size_t count = kernel_.totals.size();
    for_each_row(first, 0, [&](Row& row) {
      for (size_t i = 0; i < count; ++i)
        save(row, i, vf::full(neutral_of(kernel_.totals[i]), kernel_.totals[i].type));
    });
    for (size_t i = 0; i < count; ++i) {
      for (const Scalar tile : pl::range(tiler_.column_tiles)) {
        const Window window = tiler_.at_column_tile(first, tile);
        tiler_.load(window, early_inputs_);
        for_each_row(window, early_inputs_, [&](Row& row) {
          restore(row, i);
          save(row, i, combined(kernel_.totals[i], saved(row, i), reduce(row, kernel_.totals[i])));
        });
      }
    }
    if (kernel_.row_values) {
      for_each_row(first, 0, [&](Row& row) {
        restore(row, count);
        put_row_values(row);
      });
    }
    if (!kernel_.map) return;
    for (const Scalar tile : pl::range(tiler_.column_tiles)) {
      with_outputs(tiler_.at_column_tile(first, tile), [&](Row& row) {
        restore(row, count);
        map(row);
      });
    }
  }

  Ptr cell(const Row& row, size_t total) const {
    return pl::make_ptr(cells_ + (row.index * kernel_.totals.size() + total) * kCellBytes,
                        kernel_.totals[total].type);
  }
  Reg saved(const Row& row, size_t total) const {
    return vf::load_align(cell(row, total), 0, vf::LoadDist::kBroadcast);
  }
  void save(const Row& row, size_t total, const Reg& value) const {
    vf::store_align(cell(row, total), 0, value, {}, vf::StoreDist::kFirstElement);
  }
  void restore(Row& row, size_t count) const {
    for (size_t i = 0; i < count; ++i) keep(row, saved(row, i));
  }
  void keep(Row& row, const Reg& value) const {
    const RowTotal& total = kernel_.totals[row.totals.size()];
    row.totals.push_back(total.finish ? total.finish(value, row.totals) : value);
  }

  /// Calls `use` on the register of elements that starts at register number `vector` of the row.
  template <class Use>
  auto at(const Row& row, const Amount& vector, const Use& use) const {
    const Scalar column = vector * lanes_.count();
    Elements elements(tiler_, lanes_, row.per_row, row.index, column);
    return use(RowElements{elements, row.totals, [&] {
                             return vf::bit_cast(lanes_.indices(), DType::kI32) +
                                    (row.window.column + column);
                           }});
  }

  /// The total of the tile's part of the row, in lane 0. Each copy of the unrolled loop has a sum of its own.
  Reg reduce(const Row& row, const RowTotal& total) const {
    const Amount& columns = row.window.columns;
    const Scalar whole = columns / lanes_.count();
    const Scalar trips = whole / unroll_;
    const Scalar rest = columns % lanes_.count();
    const bool has_odd_trips = Amount(whole % unroll_).known() != 0;
    const bool has_rest = Amount(rest).known() != 0;
    const long double neutral = neutral_of(total);
    std::vector<Reg> sums;
    for (int64_t copy = 0; copy < unroll_; ++copy) sums.push_back(vf::full(neutral, total.type));
    if (Amount(trips).known() != 0) {
      for (const Scalar trip : pl::range(trips)) {
        pl::interleave(unroll_, [&](int64_t copy) {
          sums[copy] = combined(total, sums[copy], at(row, trip * unroll_ + copy, total.term));
        });
      }
    }
    if (has_odd_trips) {
      for (const Scalar trip : pl::range(whole % unroll_))
        sums[0] = combined(total, sums[0], at(row, trips * unroll_ + trip, total.term));
    }
    if (has_rest) {
      // If the rest turns out to be empty, the last whole register stands in for it, under an empty mask.
      const Reg term = at(row, (columns - 1) / lanes_.count(), total.term);
      sums[0] = combined(total, sums[0], vf::select(term, neutral, lanes_.first(rest)));
    }
    for (size_t i = 0; i + 1 < sums.size(); i += 2) sums.push_back(combined(total, sums[i], sums[i + 1]));
    constexpr std::array kOps{vf::reduce_sum, vf::reduce_max, vf::reduce_min};
    return kOps[static_cast<size_t>(total.kind)](sums.back(), lanes_.all());
  }

  void map(const Row& row) const {
    for (const Scalar trip : pl::range(pl::ceil_div(row.window.columns, lanes_.count() * unroll_)))
      pl::interleave(unroll_, [&](int64_t copy) { at(row, trip * unroll_ + copy, kernel_.map); });
  }

  void put_row_values(const Row& row) const {
    if (!kernel_.row_values) return;
    const Elements elements(tiler_, lanes_, {}, row.index, 0);
    size_t output = kernel_.outputs.size();
    for (const Reg& value : kernel_.row_values(row.totals)) elements.put(output++, value, value.dtype());
  }

  const RowKernel& kernel_;
  int64_t unroll_;
  size_t early_inputs_;
  Lanes lanes_;
  Tiler tiler_;
  pl::Here here_;
  Ptr cells_;
};

/// A tensor of `shape` in the workspace, in which the axes `row` lie innermost.
View row_major_temporary(Plan& plan, const View& like, const std::vector<size_t>& kept,
                         const std::vector<size_t>& row) {
  std::vector<size_t> order = kept;
  order.insert(order.end(), row.begin(), row.end());
  std::vector<size_t> back(order.size());
  for (size_t i = 0; i < order.size(); ++i) back[order[i]] = i;
  return permuted(plan.temporary(like.type, permuted(like, order).shape), back);
}

}  // namespace

void map_rows(Plan& plan, RowKernel kernel, pl::Here here) {
  if (count_of(kernel.shape) == 0) return;
  std::erase_if(kernel.axes, [&](size_t axis) { return axis >= kernel.shape.size(); });
  std::vector<size_t> kept;
  for (size_t axis = 0; axis < kernel.shape.size(); ++axis) {
    if (std::find(kernel.axes.begin(), kernel.axes.end(), axis) == kernel.axes.end()) kept.push_back(axis);
  }
  Tiler::Work work{{}, kernel.inputs.size(), {}, true, kCellBytes * std::ssize(kernel.totals)};
  DTypeSet types = 0;
  std::vector<std::pair<View, View>> copies_back;
  for (const Operands* operands : {&kernel.inputs, &kernel.outputs, &kernel.row_outputs}) {
    for (const Plan::Argument& operand : *operands) {
      View view = broadcast_to(operand.view, kernel.shape);
      if (operands != &kernel.row_outputs) types |= set_of(view.type);
      if (joined_axes({view}, kernel.axes).size() > 1) {
        const View given = std::exchange(view, row_major_temporary(plan, view, kept, kernel.axes));
        if (operands == &kernel.inputs) copy_elements(plan, given, view);
        if (operands == &kernel.outputs) copies_back.emplace_back(view, given);
      }
      work.operands.push_back({operand.name, view});
    }
  }
  for (const RowTotal& total : kernel.totals) types |= set_of(total.type);

  const std::vector<View> views = views_in(work.operands);
  sort_by_stride(kept, views[0]);
  work.axes = joined_axes(views, kept);
  if (work.axes.empty()) work.axes.push_back({1, Dims(views.size(), 0)});
  Axis single{1, Dims(kernel.inputs.size() + kernel.outputs.size(), 1)};
  single.strides.resize(views.size(), 0);
  const std::vector<Axis> row = joined_axes(views, kernel.axes);
  work.axes.push_back(row.empty() ? single : row[0]);
  // Two sums hide each other's latency, where a row is long enough to pay for adding them up.
  constexpr int64_t kLongEnough = 1024;
  work.unroll =
      plan.tuning().unroll != 0 ? plan.tuning().unroll : 1 + (work.axes.back().extent >= kLongEnough ? 1 : 0);
  RowWriter(plan, kernel, work, types, here).write();
  for (const auto& [from, to] : copies_back) copy_elements(plan, from, to);
}

}  // namespace aivsim
