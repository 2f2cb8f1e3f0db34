#include "kernels/tiling/cut.h"

#include "kernels/tiling/rows.h"

namespace aivsim {

int64_t parts_near(int64_t extent, int64_t most) {
  for (int64_t parts = most; 2 * parts > most; --parts) {
    if (extent % parts == 0) return parts;
  }
  return most;
}

View temporary_like(Plan& plan, DType type, const Dims& shape, const View& like) {
  std::vector<size_t> order = other_axes(shape.size(), {});
  sort_by_stride(order, like);
  return temporary_in_order(plan, type, shape, order);
}

AxisCut::AxisCut(const View& input, size_t along, int64_t parts, bool in_turn)
    : axis(along), length(input.shape[axis] / parts) {
  View whole = unsqueezed(sliced(input, axis, 0, length, in_turn ? parts : 1), axis);
  whole.shape[axis] = parts;
  whole.strides[axis] = input.strides[axis] * (in_turn ? 1 : length);
  pieces.push_back({whole, 0});
  if (const int64_t rest = input.shape[axis] % parts; rest != 0)
    pieces.push_back({unsqueezed(sliced(input, axis, parts * length, rest), axis), parts});
}

View AxisCut::partials(Plan& plan, DType type) const {
  Dims shape = pieces[0].input.shape;
  shape[axis] += std::ssize(pieces) - 1;
  shape[axis + 1] = 1;
  return temporary_like(plan, type, shape, pieces[0].input);
}

View AxisCut::share_of(const Piece& piece, const View& all_partials) const {
  return sliced(all_partials, axis, piece.first_part, piece.input.shape[axis]);
}

}  // namespace aivsim
