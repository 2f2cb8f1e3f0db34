// Tiles in the Vec memory space (UB), and copies between them and GM.
#pragma once

#include "isa/builder/values.h"

namespace aivsim::pl {

struct TileType {
  int64_t rows = 1;
  int64_t columns = 0;
  DType dtype = DType::kF32;

  /// Rows are padded to whole 32-byte blocks.
  int64_t pitch() const;
  int64_t bytes() const;
};

/// A pointer to a tile's first element, with its shape.
struct Tile : Ptr {
  Tile() = default;
  Tile(Ptr start, const TileType& of) : Ptr(std::move(start)), shape(of) {}

  TileType shape;
};

/// As an address: after all the tiles so far.
inline constexpr int64_t kNextFree = -1;

/// Throws InputError if it is misaligned, overlaps another tile or does not fit.
Tile make_tile(const TileType& type, int64_t address = kNextFree, SourceLoc here = Here());

/// Tiles that take turns, one after another in UB. Copies and vector functions take a tile's mutex
/// themselves, which is all the synchronisation that double buffering needs.
class TileGroup {
 public:
  TileGroup() = default;
  TileGroup(const TileType& type, int64_t address, std::vector<int64_t> mutex_ids, SourceLoc here = Here());

  /// Moves on and gives that tile. The first call gives the first.
  Tile next(SourceLoc here = Here());
  Tile current(SourceLoc here = Here()) const;
  Tile previous(SourceLoc here = Here()) const;
  Tile operator[](const Amount& index) const;

 private:
  int64_t depth() const { return static_cast<int64_t>(ids_.size()); }

  TileType type_;
  Ptr start_;
  std::vector<int64_t> ids_;
  Scalar cursor_;
};

/// One tile for each mutex id, which lie from 0 to 31.
inline TileGroup make_tile_group(const TileType& type, int64_t address, std::vector<int64_t> mutex_ids,
                                 SourceLoc here = Here()) {
  return {type, address, std::move(mutex_ids), here};
}

/// Elements in GM. The last stride is 1.
struct Tensor {
  Ptr data;
  std::vector<Amount> shape;
  std::vector<Amount> strides;
};

/// Row-major.
Tensor make_tensor(const Ptr& data, std::vector<Amount> shape);

enum class AtomicType : uint8_t { kNone, kAdd, kMax, kMin };

// These move the part of the tensor's last two dimensions that starts at `offsets`: a whole tile, or less at
// the tensor's edge.
void load(const Tile& tile, const Tensor& tensor, const std::vector<Amount>& offsets,
          SourceLoc here = Here());
void store(const Tensor& tensor, const Tile& tile, const std::vector<Amount>& offsets,
           AtomicType atomic = AtomicType::kNone, SourceLoc here = Here());

/// One level of a copy's repetition. Strides count elements; those in UB make whole 32-byte blocks.
struct Repeat {
  Amount count;
  Amount gm_stride;
  Amount ub_stride;
};

/// A DMA of any shape.
struct Transfer {
  Amount elements;                ///< In each burst.
  std::vector<Repeat> repeats{};  ///< Innermost first.
  bool bypass_l2 = false;
  /// Going in, what fills the rest of each burst's last block.
  std::optional<Amount> pad{};
  /// Going out.
  AtomicType atomic = AtomicType::kNone;
};

void copy_in(const Ptr& ub, const Ptr& gm, const Transfer& transfer, SourceLoc here = Here());
void copy_out(const Ptr& gm, const Ptr& ub, const Transfer& transfer, SourceLoc here = Here());

}  // namespace aivsim::pl
