#include "kernels/tiling/tiler.h"

#include <algorithm>

namespace aivsim {
namespace {

/// Below this a tile's copies are all latency, so a small tensor goes to fewer cores.
constexpr int64_t kLeastTileElements = 2048;
/// The rows that make a transposed operand's bursts worth their cost.
constexpr int64_t kTransposedRows = 64;

/// The largest number from 1 to `most` that passes a test which all smaller ones pass too; 0 if none does.
template <class Test>
int64_t largest(int64_t most, const Test& passes) {
  int64_t low = 0;
  for (int64_t high = most; low < high;) {
    const int64_t middle = high - (high - low) / 2;
    if (passes(middle)) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

/// A size of at most `size` that cuts `total` into equal parts. If those are all the jobs there are, their
/// number is a multiple of the cores.
int64_t evened(int64_t total, int64_t size, int64_t other_jobs, int64_t cores) {
  const int64_t parts = ceil_div(total, size);
  return ceil_div(total, other_jobs == 1 && parts > cores ? next_multiple(parts, cores) : parts);
}

/// What is left of `total` from `start`, up to `size`.
Amount extent_from(const Amount& start, int64_t size, int64_t total) {
  if (size >= total || total % size == 0) return std::min(size, total);
  return pl::min(total - start, size);
}

}  // namespace

std::vector<View> views_in(const Operands& operands) {
  std::vector<View> views;
  for (const Plan::Argument& operand : operands) views.push_back(operand.view);
  return views;
}

Tiler::Tiler(Plan& plan, std::string name, const Work& work, const Lanes& lanes, SourceLoc here)
    : kernel(plan, std::move(name), here),
      all_rows_(work.axes[work.axes.size() - 2].extent),
      all_columns_(work.axes.back().extent),
      ub_bytes_(usable_ub_bytes(plan)),
      depth_(buffers_of(plan)) {
  for (size_t i = 0; i + 2 < work.axes.size(); ++i) outer_.push_back(work.axes[i].extent);
  const auto first_output = work.operands.begin() + static_cast<ptrdiff_t>(work.inputs);
  for (size_t i = 0; i < work.operands.size(); ++i) {
    const View& whole = work.operands[i].view;
    View view{whole.storage, whole.type, {}, {}, whole.offset};
    for (const Axis& axis : work.axes) {
      view.shape.push_back(axis.extent);
      view.strides.push_back(axis.strides[i]);
    }
    const bool written = std::any_of(first_output, work.operands.end(), [&](const Plan::Argument& output) {
      return output.view.storage == view.storage;
    });
    (i < work.inputs ? inputs : outputs).emplace_back(work.operands[i].name, std::move(view), written);
  }
  if (work.whole_columns) {
    choose_column_tile(plan, work, lanes.count());
  } else {
    choose_tile(plan, work, lanes.count() * work.unroll);
  }
  if (rows == 0) {
    throw Refusal(Refusal::kTiling, "{} bytes of UB cannot hold {} buffers of {} elements for each operand",
                  ub_bytes_, depth_, lanes.count() * work.unroll);
  }
  if (jobs_per_row_ == column_tiles && jobs_per_column_ * rows >= all_rows_) spare_l2(plan);
  for (Staging& input : inputs) input.allocate(kernel, rows, pitch, is_resident(input, pitch) ? 1 : depth_);
  for (Staging& output : outputs) output.allocate(kernel, rows, pitch, depth_);
}

/// If the operands overflow L2, inputs that are read once go past it, so that they push no output back to
/// memory.
void Tiler::spare_l2(const Plan& plan) {
  uint64_t bytes = 0;
  for (const auto* operands : {&inputs, &outputs}) {
    for (const Staging& operand : *operands)
      bytes += repeats_elements(operand.view())
                   ? 0
                   : data_size_of(operand.view().type, count_of(operand.view().shape));
  }
  for (Staging& input : inputs) {
    if (bytes > uint64_t{plan.config().memory.l2_mib} << 20U && input.is_read_once()) input.bypass_l2();
  }
}

bool Tiler::is_resident(const Staging& input, int64_t tile_pitch) const {
  return input.is_shared() && (input.is_per_row() || tile_pitch >= all_columns_);
}

bool Tiler::fits(int64_t tile_rows, int64_t tile_pitch, const Work& work) const {
  int64_t bytes = next_multiple(
      work.scratch_per_row * tile_rows + work.scratch_per_column * tile_pitch + work.scratch, kBlockBytes);
  for (const Staging& input : inputs)
    bytes += input.bytes(tile_rows, tile_pitch) * (is_resident(input, tile_pitch) ? 1 : depth_);
  for (const Staging& output : outputs) {
    if (!output.is_in_reach(tile_rows, tile_pitch)) return false;
    bytes += output.bytes(tile_rows, tile_pitch) * depth_;
  }
  return bytes <= ub_bytes_;
}

int64_t Tiler::wanted_elements(const Plan& plan, const Work& work) const {
  if (plan.tuning().tile_elements != 0) return plan.tuning().tile_elements;
  const int64_t elements = count_of(outer_) * all_rows_ * all_columns_;
  const int64_t share = ceil_div(elements, plan.config().chip.cores);
  const int64_t half = std::max(ceil_div(share, 2), kLeastTileElements);
  if (!work.whole_rows && !work.whole_columns) return half;
  // Nothing overlaps the passes over a core's last tile, so it should be a small part of the work.
  constexpr int64_t kSteadyBytes = 32768;
  constexpr int64_t kTilesPerCore = 16;
  return std::min(half, std::max(share / kTilesPerCore, kSteadyBytes / bytes_of(work.operands[0].view.type)));
}

/// The largest tile that fits, unless a smaller one is needed to give every core two.
void Tiler::choose_tile(const Plan& plan, const Work& work, int64_t step) {
  const int64_t cores = plan.config().chip.cores;
  const int64_t outer = count_of(outer_);
  const int64_t wanted = wanted_elements(plan, work);
  const auto transposed = [](const Staging& operand) { return operand.is_transposed(); };
  const bool any_transposed = std::any_of(inputs.begin(), inputs.end(), transposed) ||
                              std::any_of(outputs.begin(), outputs.end(), transposed);
  const int64_t row_steps = ceil_div(all_columns_, step);
  int64_t steps = 0;
  for (rows = any_transposed ? std::min(all_rows_, kTransposedRows) : 1; rows > 0; rows /= 2) {
    const int64_t most = std::min(row_steps, work.whole_rows ? row_steps : ceil_div(wanted, rows * step));
    const auto fit = [&](int64_t count) { return fits(rows, count * step, work); };
    steps = fit(most) ? most : largest(most - 1, fit);
    if (steps != 0) break;
  }
  if (steps == 0) return;
  const auto require_as_asked = [&](bool is_whole) {
    // A tile that only the padding of its rows makes too large is cut.
    if (!is_whole && plan.tuning().tile_elements != 0 &&
        !fits(1, next_multiple(std::min(wanted, all_rows_ * all_columns_), step), work))
      throw Refusal(Refusal::kTiling,
                    "{} bytes of UB cannot hold {} buffers of the {} elements that are asked for as a tile",
                    ub_bytes_, depth_, wanted);
  };
  require_as_asked(steps >= std::min(row_steps, ceil_div(wanted, rows * step)));
  pitch = evened(row_steps, steps, work.whole_rows ? 0 : outer * ceil_div(all_rows_, rows), cores) * step;
  column_tiles = ceil_div(all_columns_, pitch);
  jobs_per_row_ = work.whole_rows ? 1 : column_tiles;
  const int64_t most_rows = std::clamp(wanted / std::min(pitch, all_columns_), rows, all_rows_);
  require_as_asked(most_rows == rows || fits(most_rows, pitch, work));
  rows = evened(all_rows_, largest(most_rows, [&](int64_t count) { return fits(count, pitch, work); }),
                outer * jobs_per_row_, cores);
  jobs_per_column_ = ceil_div(all_rows_, rows);
}

/// Whole columns if they fit. Otherwise a tile is wide enough for good bursts, unless cores would be idle.
void Tiler::choose_column_tile(const Plan& plan, const Work& work, int64_t step) {
  constexpr int64_t kStepsOfGoodBurst = 4;
  const int64_t cores = plan.config().chip.cores;
  const int64_t row_steps = ceil_div(all_columns_, step);
  const auto widest = [&](int64_t tile_rows, int64_t most) {
    return largest(std::clamp<int64_t>(most, 1, row_steps),
                   [&](int64_t count) { return fits(tile_rows, count * step, work); });
  };
  const int64_t good = std::min(count_of(outer_) * row_steps / cores, kStepsOfGoodBurst);
  const bool whole = fits(all_rows_, step, work);
  for (auto* operands : {&inputs, &outputs}) {
    for (Staging& operand : *operands) {
      if (whole) operand.keep_columns_whole();
    }
  }
  const int64_t steps =
      whole ? widest(all_rows_, std::max(good, wanted_elements(plan, work) / (all_rows_ * step)))
            : std::max<int64_t>(widest(1, good), 1);
  pitch = evened(row_steps, steps, count_of(outer_), cores) * step;
  jobs_per_row_ = column_tiles = ceil_div(all_columns_, pitch);
  rows = whole ? all_rows_ : largest(all_rows_, [&](int64_t count) { return fits(count, pitch, work); });
  if (rows != 0) rows = evened(all_rows_, rows, 0, cores);
}

Window Tiler::at_row_tile(Window window, const Amount& tile) const {
  window.row = tile * rows;
  window.rows = extent_from(window.row, rows, all_rows_);
  return window;
}

Window Tiler::at_column_tile(Window window, const Amount& tile) const {
  window.column = column_tiles == 1 ? Amount(0) : Amount(tile * pitch);
  window.columns = extent_from(window.column, pitch, all_columns_);
  return window;
}

void Tiler::for_each_job(const std::function<void(const Window&)>& body) {
  for (const Staging& input : inputs) {
    if (is_resident(input, pitch)) input.copy_in({.columns = all_columns_});
  }
  for (Scalar job : kernel.jobs(count_of(outer_) * jobs_per_column_ * jobs_per_row_)) {
    const auto take = [&](int64_t extent) {
      Scalar index = job % extent;
      job = job / extent;
      return index;
    };
    Window window = at_column_tile({}, take(jobs_per_row_));
    window = at_row_tile(window, take(jobs_per_column_));
    window.outer.resize(outer_.size());
    for (size_t i = outer_.size(); i-- > 0;) window.outer[i] = take(outer_[i]);
    body(window);
  }
  kernel.finish();
}

void Tiler::load(const Window& window, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    if (is_resident(inputs[i], pitch)) continue;
    inputs[i].rotate();
    inputs[i].copy_in(window);
  }
}

std::vector<Reg> Elements::load_per_row(const Tiler& tiler, const Lanes& lanes, const Amount& row,
                                        size_t count) {
  std::vector<Reg> loaded(tiler.inputs.size());
  for (size_t i = 0; i < count; ++i) {
    tiler.inputs[i].claim();
    if (tiler.inputs[i].is_per_row()) loaded[i] = tiler.inputs[i].read(lanes, row, 0);
  }
  return loaded;
}

Reg Elements::get(size_t input, DType type) {
  const Staging& staging = tiler_.inputs.at(input);
  if (!loaded_[input].has_value()) loaded_[input] = staging.read(lanes_, row_, column_);
  return convert(loaded_[input], staging.view().type, type);
}

void Elements::put(size_t output, const Reg& value, DType type) const {
  const Staging& staging = tiler_.outputs.at(output);
  staging.write(lanes_, row_, column_, convert(value, type, staging.view().type));
}

}  // namespace aivsim
