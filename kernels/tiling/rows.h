// Kernels that reduce each row to some totals, and may then map its elements: sums, softmax, norms.
//
// A row that fits UB is read from GM once. A longer one is read once for each total and once for the map.
// Rows that lie across memory, as those of a leading axis do, go abreast: each lane has a row of its own.
#pragma once

#include "kernels/tiling/tiler.h"

namespace aivsim {

/// One register's worth of elements, with what is known of their rows so far. Formulas work lane by lane.
struct RowElements {
  Elements& elements;
  /// The earlier totals of each lane's row.
  const std::vector<Reg>& totals;
  /// Each element's place in its row, as i32.
  std::function<Reg()> columns;

  Reg get(size_t input, DType type = DType::kF32) const { return elements.get(input, type); }
  void put(size_t output, const Reg& value) const { elements.put(output, value, value.dtype()); }
};

struct RowTotal {
  enum class Kind : uint8_t { kSum, kMax, kMin };
  Kind kind = Kind::kSum;
  /// What to reduce, as f32, i32 or i64.
  std::function<Reg(const RowElements&)> term;
  /// Optionally, what to keep in place of the total, such as its reciprocal, in the same type. It gets the
  /// earlier totals too.
  std::function<Reg(const Reg& total, const std::vector<Reg>& earlier)> finish{};
  DType type = DType::kF32;
  /// Whether it is a sum of exp(x - m), where m is the total before it. One reading of a long row then gives
  /// both, since the sum can be scaled whenever m rises.
  bool is_of_powers = false;
};

struct RowKernel {
  std::string name;
  Dims shape;
  /// The axes that make up a row, in rising order. They must not be empty of elements.
  std::vector<size_t> axes;
  /// Broadcast to `shape`.
  Operands inputs;
  std::vector<RowTotal> totals;
  /// Of `shape`, with what puts them.
  Operands outputs{};
  std::function<void(const RowElements&)> map{};
  /// Of `shape` with 1 on the row's axes, with what gives their values from the totals.
  Operands row_outputs{};
  std::function<std::vector<Reg>(const std::vector<Reg>& totals)> row_values{};
  /// How many of the inputs, from the first, the totals use; the rest only the map does.
  size_t inputs_of_totals = SIZE_MAX;
};

/// Operands may be strided. One whose row cannot be walked with a single stride goes through the workspace.
void map_rows(Plan& plan, RowKernel kernel, SourceLoc here = pl::Here());
/// How many cores map_rows can keep busy, if this is its first input and rows run along `axis`.
int64_t most_jobs(const View& input, size_t axis);

/// Those not among `axes`, in rising order.
std::vector<size_t> other_axes(size_t rank, const std::vector<size_t>& axes);
/// The axes other than `row`, joined and in the order of the first view's memory. There is at least one.
std::vector<Axis> axes_between_rows(const std::vector<View>& views, const std::vector<size_t>& row);
/// A tensor in the workspace whose axes lie in this order, outermost first.
View temporary_in_order(Plan& plan, DType type, const Dims& shape, const std::vector<size_t>& order);

}  // namespace aivsim
