// How one operand's tiles lie in UB, how they get there and back, and how a vector function reaches them.
#pragma once

#include "kernels/tiling/device_kernel.h"

namespace aivsim {

/// The part of the work that one tile covers. Operands have the shape [outer..., rows, columns].
struct Window {
  std::vector<Scalar> outer{};
  Amount row = 0;
  Amount rows = 1;
  Amount column = 0;
  Amount columns = 1;
};

class Staging {
 public:
  /// `exact` forbids reading the elements between the view's own, as for an output or what shares its memory.
  /// Throws Refusal for a 4-bit view whose rows are not whole bytes.
  Staging(std::string name, View view, bool exact);

  const View& view() const { return view_; }
  bool is_transposed() const { return layout_ == Layout::kTransposed; }
  /// Whether a whole row has one value.
  bool is_per_row() const { return layout_ == Layout::kPerRow; }
  /// Whether all rows are the same.
  bool is_shared() const;

  /// Whether its bursts are long, and no two of them read the same bytes.
  bool is_read_once() const;
  void bypass_l2() { bypasses_l2_ = true; }

  /// Promises that a tile will have all the rows, which may make for a better layout.
  void keep_columns_whole();

  /// Of one tile of `rows` rows, with room for `pitch` columns.
  int64_t bytes(int64_t rows, int64_t pitch) const;
  /// Whether a scatter's offsets reach all of such a tile.
  bool is_in_reach(int64_t rows, int64_t pitch) const;
  void allocate(DeviceKernel& kernel, int64_t rows, int64_t pitch, int64_t depth);

  /// Moves on to the next buffer.
  void rotate() { tile_ = tiles_.next(); }
  void copy_in(const Window& window) const;
  void copy_out(const Window& window) const;

  /// Has the open vector function take the tile's mutex, which orders its copies even if nothing reads it.
  void claim() const {
    pl::holding(Pipe::kVector, tile_, [] {});
  }
  /// The register of elements from `column`, a multiple of the lanes, in the tile's row `row`.
  Reg read(const Lanes& lanes, const Amount& row, const Amount& column) const;
  void write(const Lanes& lanes, const Amount& row, const Amount& column, const Reg& value) const;

 private:
  enum class Layout : uint8_t {
    kRows,        ///< A burst for each row.
    kPerRow,      ///< One element for each row, which a load broadcasts.
    kStepped,     ///< A burst for each row, with the few elements between ours, which a gather skips.
    kTransposed,  ///< A burst for each column.
    kPacked,      ///< One burst for all of a few rows, if the columns lie back to back.
    kScattered,   ///< A burst and a block for each element: slow, but it takes any strides.
  };
  /// In elements of UB, from one row to the next and from one column to the next.
  struct Pitches {
    int64_t row = 0;
    int64_t column = 0;
  };

  Pitches pitches_for(int64_t rows, int64_t pitch) const;
  int64_t elements(int64_t rows, int64_t pitch) const;
  Ptr start_of(const Window& window) const;
  pl::Transfer transfer_of(const Window& window) const;
  Reg offsets_of(const Lanes& lanes, const Amount& row, const Amount& column) const;

  std::string name_;
  View view_;
  int64_t row_stride_;
  int64_t column_stride_;
  int64_t packing_;  ///< Elements in one unit of memory: 2 for a 4-bit type.
  int64_t block_;    ///< Elements in 32 bytes.
  Layout layout_ = Layout::kScattered;
  bool bypasses_l2_ = false;
  Pitches pitches_;
  Ptr gm_;
  pl::TileGroup tiles_;
  Ptr tile_;
};

}  // namespace aivsim
