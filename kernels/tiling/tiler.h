// Cuts operands of one shape into tiles that fit UB, and deals the tiles out to the cores.
#pragma once

#include "kernels/tiling/staging.h"
#include "kernels/tiling/views.h"

namespace aivsim {

using Operands = std::vector<Plan::Argument>;

std::vector<View> views_in(const Operands& operands);

class Tiler {
 public:
  struct Work {
    /// The inputs, and after them the outputs.
    Operands operands;
    size_t inputs = 0;
    /// Outermost first. The last two are the rows and the columns of a tile.
    std::vector<Axis> axes;
    /// Whether one job has all of a row, in several tiles if it must.
    bool whole_rows = false;
    /// UB that the caller will need for each row of a tile.
    int64_t scratch_per_row = 0;
    int64_t unroll = 1;
    /// Whether one job has all of a column instead.
    bool whole_columns = false;
    /// More UB for the caller: for each column of a tile, and once.
    int64_t scratch_per_column = 0;
    int64_t scratch = 0;
  };

  /// Begins the kernel. Throws Refusal if not even one register of each operand fits UB.
  Tiler(Plan& plan, std::string name, const Work& work, const Lanes& lanes, SourceLoc here = pl::Here());

  /// Writes the kernel's main loop, and ends it. With whole rows, the window's columns are those of the first
  /// tile.
  void for_each_job(const std::function<void(const Window&)>& body);
  /// `window`, moved to another tile of its rows.
  Window at_column_tile(Window window, const Amount& tile) const;
  /// The same for whole columns.
  Window at_row_tile(Window window, const Amount& tile) const;
  /// Brings the window of the first `count` inputs into their next buffers.
  void load(const Window& window, size_t count);

  DeviceKernel kernel;
  std::vector<Staging> inputs;
  std::vector<Staging> outputs;
  // A whole tile. `pitch` is its columns, rounded up to whole trips of the unrolled loop.
  int64_t rows = 1;
  int64_t pitch = 0;
  int64_t column_tiles = 1;

 private:
  void choose_tile(const Plan& plan, const Work& work, int64_t step);
  void spare_l2(const Plan& plan);
  void choose_column_tile(const Plan& plan, const Work& work, int64_t step);
  int64_t wanted_elements(const Plan& plan, const Work& work) const;
  bool fits(int64_t tile_rows, int64_t tile_pitch, const Work& work) const;
  /// Whether one copy before the main loop serves every job.
  bool is_resident(const Staging& input, int64_t tile_pitch) const;

  Dims outer_;
  int64_t all_rows_;
  int64_t all_columns_;
  int64_t ub_bytes_;
  int64_t depth_;
  int64_t jobs_per_row_ = 1;
  int64_t jobs_per_column_ = 1;
};

/// The inputs at one register's worth of one row, as a formula sees them. Each is loaded when first asked
/// for.
class Elements {
 public:
  /// `per_row` has the inputs that are the same all along the row, which were loaded before it.
  Elements(const Tiler& tiler, const Lanes& lanes, std::vector<Reg> per_row, Amount row, Amount column)
      : tiler_(tiler),
        lanes_(lanes),
        loaded_(std::move(per_row)),
        row_(std::move(row)),
        column_(std::move(column)) {}

  static std::vector<Reg> load_per_row(const Tiler& tiler, const Lanes& lanes, const Amount& row,
                                       size_t count);

  /// An input, converted.
  Reg get(size_t input, DType type);
  /// Converts `value`, which is a `type`, for an output.
  void put(size_t output, const Reg& value, DType type) const;

 private:
  const Tiler& tiler_;
  const Lanes& lanes_;
  std::vector<Reg> loaded_;
  Amount row_;
  Amount column_;
};

}  // namespace aivsim
