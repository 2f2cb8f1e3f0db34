#include "kernels/families/gather.h"

#include <algorithm>

#include "isa/builder/checks.h"
#include "kernels/tiling/elementwise.h"
#include "kernels/tiling/slabs.h"

namespace aivsim {
namespace {

/// From here on, a row takes longer to arrive than its copy takes to start.
constexpr int64_t kLongRowBytes = 512;
constexpr int64_t kWordLanes = 64;

/// Its operands are dense, and its table and output are words of at most 32 bits.
class GatherKernel {
 public:
  GatherKernel(Plan& plan, const std::string& name, const Plan::Argument& table, size_t axis,
               const Plan::Argument& index, NegativeIndex negative, const View& out)
      : plan_(plan),
        kernel_(plan, name),
        slabs_(table.view.shape, axis),
        picks_(count_of(index.view.shape)),
        word_(bytes_of(out.type) == 8 ? DType::kU32 : out.type),
        word_bytes_(bytes_of(word_)),
        depth_(buffers_of(plan)),
        lowest_(negative == NegativeIndex::kFromTheEnd ? -slabs_.extent : 0),
        complaint_(
            fmt::format("{} holds %lld, which is outside {} to {}", index.name, lowest_, slabs_.extent - 1)),
        table_(pl::make_ptr(kernel_.pointer(table.name, table.view), word_)),
        index_(kernel_.pointer(index.name, index.view)),
        out_(pl::make_ptr(kernel_.pointer("out", out), word_)) {
    slabs_.inner *= bytes_of(out.type) / word_bytes_;
  }

  void write() {
    const int64_t slab_bytes = slabs_.extent * slabs_.inner * word_bytes_;
    const bool short_rows = slabs_.inner * word_bytes_ < kLongRowBytes;
    if (short_rows && slab_bytes <= std::min(table_room(), picks_ * kLongRowBytes)) {
      look_up_in_ub();
    } else {
      copy_rows();
    }
    kernel_.finish();
  }

 private:
  int64_t table_depth() const { return slabs_.outer == 1 ? 1 : depth_; }
  int64_t table_room() const { return usable_ub_bytes(plan_) / 2 / table_depth(); }
  int64_t wanted() const { return wanted_tile(plan_, slabs_.outer * picks_ * slabs_.inner); }

  /// From 0.
  Scalar checked(const Scalar& index) const {
    const Scalar wide = pl::cast(index, DType::kI64);
    pl::trap_if((wide < lowest_) | (wide >= slabs_.extent), complaint_, wide);
    return lowest_ == 0 ? wide : pl::select(wide < 0, wide + slabs_.extent, wide);
  }

  /// A copy for each index, with a tile's worth of them in flight. The scalar unit must wait for its indices,
  /// so a job fetches those of many tiles at once.
  void copy_rows() {
    const int64_t block = block_elements(word_);
    const int64_t depth = 2 * depth_;
    const int64_t most_indices = usable_ub_bytes(plan_) / 16 / 8;
    const int64_t room =
        std::min(usable_ub_bytes(plan_) * 7 / 8 / depth / word_bytes_, std::max(wanted(), block));
    const Cut columns = Cut::evenly(slabs_.inner, room, block);
    const Cut slabs = Cut::evenly(slabs_.outer, room / columns.size / std::min<int64_t>(picks_, 8));
    const int64_t rows = std::clamp<int64_t>(room / columns.size / slabs.size, 1, picks_);
    const int64_t shares = ceil_div(plan_.config().chip.cores, slabs.parts() * columns.parts());
    const Cut picks = Cut::evenly(picks_, std::min(ceil_div(picks_, shares), most_indices));
    const int64_t slab_pitch = rows * columns.size;

    pl::TileGroup index_tiles = kernel_.tiles(index_.dtype(), picks.size, 1);
    pl::TileGroup tiles = kernel_.tiles(word_, slabs.size * slab_pitch, depth);
    for (Scalar job : kernel_.jobs(slabs.parts() * picks.parts() * columns.parts())) {
      const Stretch across = columns.take(job);
      const Stretch mine = picks.take(job);
      const Stretch some = slabs.part(job);
      const Ptr indices = index_tiles.next();
      pl::copy_in(indices, index_ + mine.start, {mine.count});
      const Ptr from = table_ + (some.start * (slabs_.extent * slabs_.inner) + across.start);
      const Ptr to = out_ + ((some.start * picks_ + mine.start) * slabs_.inner + across.start);
      const pl::Transfer one_row =
          bursts(across.count, {{some.count, slabs_.extent * slabs_.inner, slab_pitch}});
      pl::holding(Pipe::kScalar, indices, [&] {
        for (const Scalar first : pl::range(0, mine.count, rows)) {
          const Scalar count = pl::min(mine.count - first, rows);
          const Ptr tile = tiles.next();
          pl::holding(Pipe::kMte2, tile, [&] {
            for (const Scalar row : pl::range(count)) {
              const Scalar index = checked(pl::getval(indices, first + row));
              pl::copy_in(tile + row * columns.size, from + index * slabs_.inner, one_row);
            }
          });
          pl::copy_out(to + first * slabs_.inner, tile,
                       bursts(across.count, {{count, slabs_.inner, columns.size},
                                             {some.count, picks_ * slabs_.inner, slab_pitch}}));
        }
      });
    }
  }

  /// The offsets in a slab of the elements from `first` of the picked rows. Raises `worst` to the largest
  /// index, taken as unsigned, and gives a bad one the last row.
  Reg offsets_from(const Ptr& indices, const Scalar& first, const MaskReg& live, Reg& worst) const {
    const Ptr words = pl::make_ptr(indices, DType::kU32);
    const Reg place = vf::bit_cast(vf::arange(first, DType::kI32), DType::kU32);
    const Reg pick = quotient(place, slabs_.inner);
    const bool wide = indices.dtype() == DType::kI64;
    const Reg at = wide ? pick << 1 : pick;
    Reg index = vf::gather(words, at, live);
    const Reg sign = vf::bit_cast(vf::bit_cast(index, DType::kI32) >> 31, DType::kU32);
    if (lowest_ != 0) index = index + (sign & slabs_.extent);
    if (wide) index = vf::select(index, UINT32_MAX, vf::eq(vf::gather(words, at + 1, live), sign));
    worst = vf::max(worst, index);
    const Reg row = vf::min(index, slabs_.extent - 1);
    return slabs_.inner == 1 ? row : (row - pick) * slabs_.inner + place;
  }

  /// Whole slabs come into UB, and vector gathers pick from them. Indices are judged once, at the end, so
  /// that the scalar unit never waits for the vector pipe in between.
  void look_up_in_ub() {
    const int64_t slab_size = slabs_.extent * slabs_.inner;
    const int64_t row_bytes = slabs_.inner * word_bytes_;
    const int64_t room = usable_ub_bytes(plan_) * 3 / 8 / depth_;
    // Each job of several slabs brings its own table, so it takes as many indices as it can.
    const int64_t share = std::max(wanted(), slabs_.outer == 1 ? 0 : slab_size);
    const Cut picks = Cut::evenly(picks_, std::min(room / (row_bytes + 8), share / slabs_.inner));
    const int64_t pitch = next_multiple(picks.size * slabs_.inner, kWordLanes);
    const Cut slabs =
        Cut::evenly(slabs_.outer, std::min({table_room() / (slab_size * word_bytes_), share / pitch,
                                            (room - 8 * picks.size) / (pitch * word_bytes_)}));

    pl::TileGroup tables = kernel_.tiles(word_, slabs.size * slab_size, table_depth());
    pl::TileGroup index_tiles = kernel_.tiles(index_.dtype(), picks.size, depth_);
    pl::TileGroup tiles = kernel_.tiles(word_, slabs.size * pitch, depth_);
    const Ptr worst_so_far = kernel_.tiles(DType::kU32, kWordLanes, 1).next();
    const Lanes lanes(set_of(DType::kI32));
    if (slabs_.outer == 1) pl::copy_in(tables.next(), table_, {slab_size});
    pl::vector_function([&] { vf::store_align(worst_so_far, 0, vf::full(0, DType::kU32)); });
    for (Scalar job : kernel_.jobs(slabs.parts() * picks.parts())) {
      const Stretch mine = picks.take(job);
      const Stretch some = slabs.part(job);
      const Scalar elements = mine.count * slabs_.inner;
      const Ptr table = tables.next();
      const Ptr indices = index_tiles.next();
      const Ptr tile = tiles.next();
      if (slabs_.outer > 1) pl::copy_in(table, table_ + some.start * slab_size, {some.count * slab_size});
      pl::copy_in(indices, index_ + mine.start, {mine.count});
      const Scalar trips = pl::ceil_div(elements, kWordLanes);
      pl::vector_function([&] {
        Reg worst = vf::load_align(worst_so_far);
        Scalar left = elements;
        for (const Scalar trip : pl::range(trips)) {
          const Scalar first = trip * kWordLanes;
          const MaskReg live = vf::update_mask(left, DType::kU32);
          const Reg offsets = offsets_from(indices, first, live, worst);
          if (slabs.size == 1) {
            lanes.store(tile, first, vf::gather(table, offsets, live));
          } else {
            for (const Scalar slab : pl::range(some.count))
              lanes.store(tile, slab * pitch + first, vf::gather(table, offsets + slab * slab_size, live));
          }
        }
        vf::store_align(worst_so_far, 0, vf::full(vf::reduce_max(worst)));
      });
      pl::copy_out(out_ + (some.start * picks_ + mine.start) * slabs_.inner, tile,
                   bursts(elements, {{some.count, picks_ * slabs_.inner, pitch}}));
    }
    pl::when(pl::getval(worst_so_far, 0) >= slabs_.extent, [&] {
      for (const Scalar i : pl::range(picks_)) checked(pl::getval(index_, i));
    });
  }

  Plan& plan_;
  DeviceKernel kernel_;
  Slabs slabs_;
  int64_t picks_;
  DType word_;
  int64_t word_bytes_;
  int64_t depth_;
  int64_t lowest_;
  std::string complaint_;
  Ptr table_;
  Ptr index_;
  Ptr out_;
};

}  // namespace

void gather_slices(Plan& plan, const std::string& name, const Plan::Argument& table, size_t axis,
                   const Plan::Argument& index, NegativeIndex negative, const View& out) {
  if (count_of(out.shape) == 0) return;
  const Plan::Argument dense_table{table.name, as_bits(contiguous(plan, table.view))};
  const Plan::Argument dense_index{index.name, contiguous(plan, index.view)};
  write_densely(plan, out, [&](const View& dense) {
    GatherKernel(plan, name, dense_table, axis, dense_index, negative, as_bits(dense)).write();
  });
}

}  // namespace aivsim
