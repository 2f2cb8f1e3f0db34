#include "kernels/tiling/rows.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "kernels/tiling/elementwise.h"

namespace aivsim {
namespace {

using Kind = RowTotal::Kind;

/// Each total of each row has room for this much in UB.
constexpr int64_t kCellBytes = 8;
constexpr int64_t kMostLanes = 64;
/// Up to this many steps are written out, since a loop around them would cost more than they do.
constexpr int64_t kFewSteps = 4;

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

bool is_few(const Amount& steps) { return steps.known().value_or(INT64_MAX) <= kFewSteps; }

/// Each pass goes over all the rows of a tile and leaves their totals in UB. So no row waits for its own
/// total, and one square root or division serves a whole register of rows.
class RowWriter {
 public:
  RowWriter(Plan& plan, const RowKernel& kernel, const Tiler::Work& work, DTypeSet types,
            const SourceLoc& here)
      : kernel_(kernel),
        abreast_(work.whole_columns),
        unroll_(work.unroll),
        early_inputs_(std::min(kernel.inputs_of_totals, kernel.inputs.size())),
        lanes_(types),
        tiler_(plan, kernel.name, work, lanes_, here),
        tiles_(abreast_ ? ceil_div(work.axes[work.axes.size() - 2].extent, tiler_.rows)
                        : tiler_.column_tiles),
        cell_count_(next_multiple(abreast_ ? tiler_.pitch : tiler_.rows, lanes_.count())),
        here_(here) {}

  void write() {
    cells_ = tiler_.kernel.tiles(DType::kU8, cell_count_ * kCellBytes * std::ssize(kernel_.totals), 1).next();
    tiler_.for_each_job([&](const Window& window) {
      for (size_t i = kernel_.outputs.size(); i < tiler_.outputs.size(); ++i) tiler_.outputs[i].rotate();
      if (tiles_ > 1) {
        long_rows(window);
      } else {
        short_rows(window);
      }
      for (size_t i = kernel_.outputs.size(); i < tiler_.outputs.size(); ++i)
        tiler_.outputs[i].copy_out(window);
    });
  }

 private:
  /// What one register of totals stands for: a row, or a register's worth of rows abreast.
  struct Line {
    const Window& window;
    Scalar index;
    std::vector<Reg> per_row;
    std::vector<Reg> totals{};
  };

  void short_rows(const Window& window) {
    with_outputs(window, [&] {
      for (size_t i = 0; i < kernel_.totals.size(); ++i) {
        for_each_line(window, early_inputs_, i, [&](const Line& line) { save(line, i, reduce(line, i)); });
        vf::mem_bar();
        if (!kernel_.totals[i].finish) continue;
        finish(i);
        vf::mem_bar();
      }
      for_each_line(window, kernel_.inputs.size(), kernel_.totals.size(), [&](const Line& line) {
        put_row_values(line);
        if (kernel_.map) map(line);
      });
    });
  }

  void long_rows(const Window& first) {
    const size_t count = kernel_.totals.size();
    for (size_t i = 0; i < count; ++i) {
      if (!kernel_.totals[i].is_of_powers) read_for_total(first, i);
      if (kernel_.totals[i].finish) in_function([&] { finish(i); });
    }
    if (kernel_.row_values)
      in_function([&] { for_each_line(first, 0, count, [&](const Line& line) { put_row_values(line); }); });
    if (!kernel_.map) return;
    for_each_tile(first, [&](const Window& window) {
      with_outputs(window, [&] {
        for_each_line(window, kernel_.inputs.size(), count, [&](const Line& line) { map(line); });
      });
    });
  }

  /// One reading of long rows, for a total and for the sum of powers that may follow it.
  void read_for_total(const Window& first, size_t index) {
    const RowTotal& total = kernel_.totals[index];
    const size_t next = index + 1;
    const bool with_powers = next < kernel_.totals.size() && kernel_.totals[next].is_of_powers;
    // A finite maximum keeps a tile that is all -inf from making the sum NaN.
    const long double start = with_powers ? -FLT_MAX : neutral_of(total);
    in_function([&] {
      set_cells(index, [&](const Amount&) { return vf::full(start, total.type); });
      if (with_powers) set_cells(next, [](const Amount&) { return vf::full(0, DType::kF32); });
    });
    for_each_tile(first, [&](const Window& window) {
      tiler_.load(window, early_inputs_);
      in_function([&] {
        for_each_line(window, early_inputs_, index, [&](const Line& line) {
          const Reg before = saved(line, index);
          const Reg after = combined(total, reduce(line, index), before);
          save(line, index, after);
          if (with_powers) save(line, next, saved(line, next) * vf::exp_sub(before, after));
        });
        if (!with_powers) return;
        vf::mem_bar();
        for_each_line(window, early_inputs_, next, [&](const Line& line) {
          const Reg sum = reduce(line, next);
          save(line, next, sum + saved(line, next));
        });
      });
    });
  }

  void in_function(const pl::Body& body) const { pl::vector_function(body, here_); }

  /// Loads a tile, runs `body`, which ends with the map, and stores what that made.
  void with_outputs(const Window& window, const pl::Body& body) {
    tiler_.load(window, kernel_.inputs.size());
    for (size_t i = 0; i < kernel_.outputs.size(); ++i) tiler_.outputs[i].rotate();
    in_function(body);
    for (size_t i = 0; i < kernel_.outputs.size(); ++i) tiler_.outputs[i].copy_out(window);
  }

  void for_each_tile(const Window& first, const std::function<void(const Window&)>& body) const {
    for (const Scalar tile : pl::range(tiles_))
      body(abreast_ ? tiler_.at_row_tile(first, tile) : tiler_.at_column_tile(first, tile));
  }

  /// `body` may use this many of the inputs and of the totals.
  void for_each_line(const Window& window, size_t inputs, size_t totals,
                     const std::function<void(const Line&)>& body) const {
    for (size_t i = 0; i < inputs; ++i) tiler_.inputs[i].claim();
    for (const Scalar index :
         pl::range(abreast_ ? Amount(pl::ceil_div(window.columns, lanes_.count())) : window.rows)) {
      Line line{window, index, Elements::load_per_row(tiler_, lanes_, index, abreast_ ? 0 : inputs)};
      for (size_t i = 0; i < totals; ++i) line.totals.push_back(saved(line, i));
      body(line);
    }
  }

  // The totals in UB

  Ptr cells(size_t total) const {
    return pl::make_ptr(cells_ + total * cell_count_ * kCellBytes, kernel_.totals[total].type);
  }
  Reg saved(const Line& line, size_t total) const {
    if (abreast_) return lanes_.load(cells(total), line.index * lanes_.count());
    return vf::load_align(cells(total), line.index, vf::LoadDist::kBroadcast);
  }
  void save(const Line& line, size_t total, const Reg& value) const {
    if (abreast_) return lanes_.store(cells(total), line.index * lanes_.count(), value);
    vf::store_align(cells(total), line.index, value, {}, vf::StoreDist::kFirstElement);
  }
  void set_cells(size_t total, const std::function<Reg(const Amount& offset)>& value) const {
    for (const Scalar trip : pl::range(cell_count_ / lanes_.count()))
      lanes_.store(cells(total), trip * lanes_.count(), value(trip * lanes_.count()));
  }
  void finish(size_t total) const {
    set_cells(total, [&](const Amount& offset) {
      std::vector<Reg> earlier;
      for (size_t i = 0; i < total; ++i) earlier.push_back(lanes_.load(cells(i), offset));
      return kernel_.totals[total].finish(lanes_.load(cells(total), offset), earlier);
    });
  }

  // One line

  Elements elements_at(const Line& line, const Amount& step) const {
    if (abreast_) return {tiler_, lanes_, line.per_row, step, line.index * lanes_.count()};
    return {tiler_, lanes_, line.per_row, line.index, step * lanes_.count()};
  }

  /// Calls `use` on the line's register number `step`.
  template <class Use>
  auto at(const Line& line, const Amount& step, const Use& use) const {
    Elements elements = elements_at(line, step);
    return use(RowElements{elements, line.totals, [&] {
                             if (abreast_) return vf::full(line.window.row + step, DType::kI32);
                             return vf::bit_cast(lanes_.indices(), DType::kI32) +
                                    (line.window.column + step * lanes_.count());
                           }});
  }

  /// Registers that together hold the total of the line's first steps. Several hide each other's latency, and
  /// lose less to rounding than one.
  std::vector<Reg> accumulate(const Line& line, const RowTotal& total, const Amount& steps) const {
    if (is_few(steps)) {
      std::vector<Reg> terms(*steps.known());
      pl::interleave(std::ssize(terms), [&](int64_t step) { terms[step] = at(line, step, total.term); });
      return terms;
    }
    const int64_t copies = abreast_ ? kFewSteps : unroll_;
    std::vector<Reg> sums;
    for (int64_t copy = 0; copy < copies; ++copy) sums.push_back(vf::full(neutral_of(total), total.type));
    const auto add = [&](int64_t copy, const Amount& step) {
      sums[copy] = combined(total, sums[copy], at(line, step, total.term));
    };
    const Scalar trips = steps / copies;
    const Scalar odd_steps = steps % copies;
    const Scalar first_odd = trips * copies;
    for (const Scalar trip : pl::range(trips))
      pl::interleave(copies, [&](int64_t copy) { add(copy, trip * copies + copy); });
    if (Amount(odd_steps).known() != 0) {
      for (const Scalar step : pl::range(odd_steps)) add(0, first_odd + step);
    }
    return sums;
  }

  /// The total of the tile's part of the line: in lane 0 for one row, and in each row's lane for many.
  Reg reduce(const Line& line, size_t index) const {
    const RowTotal& total = kernel_.totals[index];
    const Amount& columns = line.window.columns;
    std::vector<Reg> sums =
        accumulate(line, total, abreast_ ? line.window.rows : Amount(columns / lanes_.count()));
    if (const Scalar rest = columns % lanes_.count(); !abreast_ && Amount(rest).known() != 0) {
      // If the rest turns out to be empty, the last whole register stands in for it, under an empty mask.
      const Reg term = at(line, (columns - 1) / lanes_.count(), total.term);
      sums.push_back(vf::select(term, neutral_of(total), lanes_.first(rest)));
    }
    for (size_t i = 0; i + 1 < sums.size(); i += 2) sums.push_back(combined(total, sums[i], sums[i + 1]));
    constexpr std::array kOps{vf::reduce_sum, vf::reduce_max, vf::reduce_min};
    return abreast_ ? sums.back() : kOps[static_cast<size_t>(total.kind)](sums.back(), lanes_.all());
  }

  void map(const Line& line) const {
    const Amount steps =
        abreast_ ? line.window.rows : Amount(pl::ceil_div(line.window.columns, lanes_.count()));
    if (is_few(steps))
      return pl::interleave(*steps.known(), [&](int64_t step) { at(line, step, kernel_.map); });
    for (const Scalar trip : pl::range(pl::ceil_div(steps, unroll_)))
      pl::interleave(unroll_, [&](int64_t copy) { at(line, trip * unroll_ + copy, kernel_.map); });
  }

  void put_row_values(const Line& line) const {
    if (!kernel_.row_values) return;
    const Elements elements = elements_at(line, 0);
    size_t output = kernel_.outputs.size();
    for (const Reg& value : kernel_.row_values(line.totals)) elements.put(output++, value, value.dtype());
  }

  const RowKernel& kernel_;
  /// Whether each lane has a row of its own. The rows are then the columns of a tile.
  bool abreast_;
  int64_t unroll_;
  size_t early_inputs_;
  Lanes lanes_;
  Tiler tiler_;
  /// Along one row.
  int64_t tiles_;
  int64_t cell_count_;
  SourceLoc here_;
  Ptr cells_;
};

/// By the first view: rows that lie across its memory, or that would leave most of a register empty.
bool go_abreast(const Axis& neighbours, const Axis& row) {
  constexpr int64_t kEnoughRows = 16;
  constexpr int64_t kTinyRow = 8;
  return neighbours.extent >= kEnoughRows && neighbours.strides[0] != 0 &&
         (neighbours.strides[0] < row.strides[0] || row.extent <= kTinyRow);
}

}  // namespace

std::vector<size_t> other_axes(size_t rank, const std::vector<size_t>& axes) {
  std::vector<size_t> others;
  for (size_t axis = 0; axis < rank; ++axis) {
    if (std::find(axes.begin(), axes.end(), axis) == axes.end()) others.push_back(axis);
  }
  return others;
}

std::vector<Axis> axes_between_rows(const std::vector<View>& views, const std::vector<size_t>& row) {
  std::vector<size_t> kept = other_axes(views[0].shape.size(), row);
  sort_by_stride(kept, views[0]);
  std::vector<Axis> axes = joined_axes(views, kept);
  if (axes.empty()) axes.push_back({1, Dims(views.size(), 0)});
  return axes;
}

int64_t most_jobs(const View& input, size_t axis) {
  const Axis neighbours = axes_between_rows({input}, {axis}).back();
  const int64_t rows = count_of(input.shape) / input.shape[axis];
  if (!go_abreast(neighbours, {input.shape[axis], {input.strides[axis]}})) return rows;
  return rows / neighbours.extent * ceil_div(neighbours.extent, kMostLanes);
}

View temporary_in_order(Plan& plan, DType type, const Dims& shape, const std::vector<size_t>& order) {
  Dims extents;
  std::vector<size_t> back(order.size());
  for (const size_t axis : order) {
    back[axis] = extents.size();
    extents.push_back(shape[axis]);
  }
  return permuted(plan.temporary(type, extents), back);
}

void map_rows(Plan& plan, RowKernel kernel, SourceLoc here) {
  if (count_of(kernel.shape) == 0) return;
  std::erase_if(kernel.axes, [&](size_t axis) { return axis >= kernel.shape.size(); });
  std::vector<size_t> rows_inside = other_axes(kernel.shape.size(), kernel.axes);
  rows_inside.insert(rows_inside.end(), kernel.axes.begin(), kernel.axes.end());
  Tiler::Work work{{}, kernel.inputs.size(), {}};
  std::vector<std::pair<View, View>> copies_back;
  for (const Operands* operands : {&kernel.inputs, &kernel.outputs, &kernel.row_outputs}) {
    for (const Plan::Argument& operand : *operands) {
      View view = broadcast_to(operand.view, kernel.shape);
      if (joined_axes({view}, kernel.axes).size() > 1) {
        const View given = std::exchange(view, temporary_in_order(plan, view.type, view.shape, rows_inside));
        if (operands == &kernel.inputs) copy_elements(plan, given, view);
        if (operands == &kernel.outputs) copies_back.emplace_back(view, given);
      }
      work.operands.push_back({operand.name, view});
    }
  }

  const std::vector<View> views = views_in(work.operands);
  const size_t full_operands = kernel.inputs.size() + kernel.outputs.size();
  const std::vector<Axis> joined = joined_axes(views, kernel.axes);
  Axis row = joined.empty() ? Axis{1, Dims(full_operands, 1)} : joined[0];
  row.strides.resize(views.size(), 0);
  work.axes = axes_between_rows(views, kernel.axes);
  const int64_t cell_bytes = kCellBytes * std::ssize(kernel.totals);
  const auto shares_bytes = [](const View& view) { return bits_of(view.type) < 8; };
  if (go_abreast(work.axes.back(), row) && std::none_of(views.begin(), views.end(), shares_bytes)) {
    work.axes.insert(work.axes.end() - 1, row);
    work.whole_columns = true;
    work.scratch_per_column = cell_bytes;
  } else {
    work.axes.push_back(row);
    work.whole_rows = true;
    work.scratch_per_row = cell_bytes;
    work.scratch = cell_bytes * kMostLanes;
    // A second sum pays where a row is long enough.
    constexpr int64_t kLongEnough = 512;
    work.unroll = plan.tuning().unroll != 0 ? plan.tuning().unroll : 1 + (row.extent >= kLongEnough ? 1 : 0);
  }
  // A single row's values are stored from lane 0, so their width does not matter.
  DTypeSet types = 0;
  for (size_t i = 0; i < (work.whole_rows ? full_operands : views.size()); ++i)
    types |= set_of(views[i].type);
  for (const RowTotal& total : kernel.totals) types |= set_of(total.type);
  RowWriter(plan, kernel, work, types, here).write();
  for (const auto& [from, to] : copies_back) copy_elements(plan, from, to);
}

}  // namespace aivsim
