// Kernels that reduce each row to some totals, and may then map its elements: sums, softmax, norms.
//
// A row that fits UB is read from GM once. A longer one is read once for each total and once for the map.
#pragma once

#include "kernels/tiling/tiler.h"

namespace aivsim {

/// One register's worth of a row, with what is known of the whole row so far.
struct RowElements {
  Elements& elements;
  /// The earlier totals, each in every lane.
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
  /// Optionally, what to keep in place of the total, such as its reciprocal. It gets the earlier totals too.
  std::function<Reg(const Reg& total, const std::vector<Reg>& earlier)> finish{};
  DType type = DType::kF32;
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
void map_rows(Plan& plan, RowKernel kernel, pl::Here here = {});

}  // namespace aivsim
