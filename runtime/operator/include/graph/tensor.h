// The shape that the high-level API's tiling functions take.
#pragma once

#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "graph/types.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(std::vector<int64_t> dimensions) : dimensions_(std::move(dimensions)) {}

  size_t GetDimNum() const { return dimensions_.size(); }
  /// 0 beyond the last.
  int64_t GetDim(size_t axis) const { return axis < dimensions_.size() ? dimensions_[axis] : 0; }
  std::vector<int64_t> GetDims() const { return dimensions_; }
  /// 0 for a scalar.
  int64_t GetShapeSize() const {
    return std::accumulate(dimensions_.begin(), dimensions_.end(), int64_t{dimensions_.empty() ? 0 : 1},
                           std::multiplies());
  }

 private:
  std::vector<int64_t> dimensions_;
};

}  // namespace ge
