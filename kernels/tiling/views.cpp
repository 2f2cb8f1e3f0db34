#include "kernels/tiling/views.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include <fmt/format.h>

namespace aivsim {

int64_t count_of(const Dims& shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

std::string text_of(DType type, const Dims& shape) {
  return fmt::format("{}[{}]", type == DType::kBool ? "bool" : name_of(type), fmt::join(shape, ","));
}

bool repeats_elements(const View& view) {
  for (size_t i = 0; i < view.shape.size(); ++i) {
    if (view.shape[i] > 1 && view.strides[i] == 0) return count_of(view.shape) != 0;
  }
  return false;
}

size_t axis_of(int64_t axis, size_t rank, std::string_view name) {
  const auto axes = static_cast<int64_t>(std::max<size_t>(rank, 1));
  if (axis < -axes || axis >= axes)
    throw Refusal(Refusal::kInvalid, "{} is {}, outside {} to {}", name, axis, -axes, axes - 1);
  return static_cast<size_t>(axis < 0 ? axis + axes : axis);
}

Dims broadcast_shapes(const Dims& a, const Dims& b) {
  Dims shape = a.size() < b.size() ? b : a;
  const Dims& shorter = a.size() < b.size() ? a : b;
  for (size_t i = 0; i < shorter.size(); ++i) {
    int64_t& extent = shape[shape.size() - shorter.size() + i];
    if (extent == 1) extent = shorter[i];
    if (shorter[i] != 1 && shorter[i] != extent)
      throw Refusal(Refusal::kInvalid, "shapes [{}] and [{}] do not broadcast", fmt::join(a, ","),
                    fmt::join(b, ","));
  }
  return shape;
}

View broadcast_to(const View& view, const Dims& shape) {
  if (broadcast_shapes(view.shape, shape) != shape) {
    throw Refusal(Refusal::kInvalid, "shape [{}] does not broadcast to [{}]", fmt::join(view.shape, ","),
                  fmt::join(shape, ","));
  }
  View result{view.storage, view.type, shape, Dims(shape.size()), view.offset};
  for (size_t i = 0; i < view.shape.size(); ++i)
    result.strides[shape.size() - view.shape.size() + i] = view.shape[i] == 1 ? 0 : view.strides[i];
  return result;
}

View permuted(const View& view, const std::vector<size_t>& order) {
  View result = view;
  for (size_t i = 0; i < order.size(); ++i) {
    result.shape[i] = view.shape[order[i]];
    result.strides[i] = view.strides[order[i]];
  }
  return result;
}

View reshaped(const View& view, const Dims& shape) {
  return {view.storage, view.type, shape, row_major_strides(shape), view.offset};
}

View sliced(const View& view, size_t axis, int64_t start, int64_t count, int64_t step) {
  View result = view;
  result.offset += start * view.strides[axis];
  result.shape[axis] = count;
  result.strides[axis] *= step;
  return result;
}

View unsqueezed(const View& view, size_t axis) {
  View result = view;
  result.shape.insert(result.shape.begin() + static_cast<ptrdiff_t>(axis), 1);
  result.strides.insert(result.strides.begin() + static_cast<ptrdiff_t>(axis), 0);
  return result;
}

View retyped(const View& view, DType type) {
  View result = view;
  result.type = type;
  return result;
}

std::vector<Axis> joined_axes(const std::vector<View>& views, const std::vector<size_t>& axes) {
  std::vector<Axis> joined;
  for (const size_t index : axes) {
    Axis axis{views[0].shape[index], {}};
    if (axis.extent == 1) continue;
    bool continues = !joined.empty();
    for (size_t v = 0; v < views.size(); ++v) {
      axis.strides.push_back(views[v].strides[index]);
      continues = continues && joined.back().strides[v] == axis.strides[v] * axis.extent;
    }
    if (continues) {
      joined.back() = {joined.back().extent * axis.extent, axis.strides};
    } else {
      joined.push_back(axis);
    }
  }
  return joined;
}

void sort_by_stride(std::vector<size_t>& axes, const View& view) {
  std::stable_sort(axes.begin(), axes.end(),
                   [&](size_t a, size_t b) { return view.strides[a] > view.strides[b]; });
}

}  // namespace aivsim
