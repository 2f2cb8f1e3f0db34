// A long axis in parts, each of which a core can reduce on its own.
#pragma once

#include "kernels/tiling/views.h"
#include "runtime/acl/plan.h"

namespace aivsim {

/// `most`, or a little less if that leaves no rest, which would need a launch of its own.
int64_t parts_near(int64_t extent, int64_t most);
/// A tensor in the workspace, with its axes in the same order in memory as `like` has them.
View temporary_like(Plan& plan, DType type, const Dims& shape, const View& like);

/// An axis as two: the parts, and after it the elements of one. What is left over is one more part.
struct AxisCut {
  /// With fewer elements in a part, the partial results would be as much work as the input.
  static constexpr int64_t kLeastPart = 8;

  /// Parts of one length, for one launch.
  struct Piece {
    View input;
    int64_t first_part = 0;
  };

  /// A part is a run of neighbours, unless the elements are dealt out `in_turn`.
  AxisCut(const View& input, size_t along, int64_t parts, bool in_turn = false);

  /// Room for one value of each part.
  View partials(Plan& plan, DType type) const;
  View share_of(const Piece& piece, const View& all_partials) const;

  size_t axis;
  int64_t length;
  std::vector<Piece> pieces;
};

}  // namespace aivsim
