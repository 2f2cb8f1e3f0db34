// Reductions of a tensor along some of its axes, in as many launches as it takes to keep the cores busy.
#pragma once

#include "kernels/tiling/rows.h"

namespace aivsim {

struct Reduction {
  std::string name;
  RowTotal::Kind kind = RowTotal::Kind::kSum;
  /// Of the totals: f32, i32 or i64.
  DType type = DType::kF32;
  /// What elements are cast to before they are cast to `type`.
  DType element_type = DType::kF32;
  /// Optionally, the result that a total stands for, lane by lane and in the same type.
  std::function<Reg(const Reg& total)> finish{};
};

// `input` must not be empty, and `output` has its shape with 1 on the reduced axes. Partial totals go through
// the workspace and are combined in a fixed order, so a result is the same in every run.

void reduce_axes(Plan& plan, const Reduction& reduction, const View& input, std::vector<size_t> axes,
                 const View& output);
/// The place along `axis` of the first NaN, or else of the first maximum. It must fit i32.
void locate_maximum(Plan& plan, const View& input, size_t axis, const View& output);

}  // namespace aivsim
