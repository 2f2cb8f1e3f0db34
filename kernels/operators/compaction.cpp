// Operators that keep some elements, in order, and whose output's size depends on the data.
//
// Each core has one run of the input. A first launch counts what each run keeps, so that in the second a core
// knows where its part of the output starts.
#include <algorithm>

#include "kernels/host/reference.h"
#include "kernels/tiling/elementwise.h"
#include "kernels/tiling/promotion.h"
#include "kernels/tiling/slabs.h"

namespace aivsim {
namespace {

constexpr int64_t kFlagLanes = 64;
/// Tiles are whole registers of any type.
constexpr int64_t kTileStep = 256;

/// Which of the 64 elements from `offset` are not zero. The tile holds the bits of a `type`.
MaskReg nonzero_lanes(const Ptr& tile, const Amount& offset, DType type, const MaskReg& live) {
  if (bytes_of(type) == 8) {
    const auto [low, high] = vf::load_align_pair(pl::make_ptr(tile, DType::kU32), offset * 2);
    return vf::ne(vf::or_(low, high, live), 0, live);
  }
  const Reg bits = vf::bit_cast(Lanes(set_of(DType::kI32)).load(tile, offset), DType::kU32);
  return vf::ne(is_float(type) ? vf::shift_left(bits, 33 - bits_of(type), live) : bits, 0, live);
}

/// In a vector function, calls `body` with the offset and the live lanes of each register of a `type`.
void for_each_register(const Scalar& elements, const Scalar& trips, DType type,
                       const std::function<void(const Scalar&, const MaskReg&)>& body) {
  Scalar left = elements;
  for (const Scalar trip : pl::range(trips))
    body(trip * static_cast<int64_t>(kVectorBytes / bytes_of(type)), vf::update_mask(left, type));
}

/// One tile of each input, and where its results go.
struct CompactedTile {
  std::vector<Ptr> inputs;
  Ptr out;
  Scalar start;
  Scalar elements;
};

struct Compaction {
  std::string name;
  /// Dense, and of one size. An element is kept if the first is not zero there.
  Operands inputs;
  View out;
  /// The elements of `out` for each one kept.
  int64_t width = 1;
  /// Fills the tile's `out`, and gives the number kept.
  std::function<Scalar(const CompactedTile&, const Ptr& scratch)> place;
  /// Whether `place` counts on the output's tiles starting as zeros.
  bool zeroed = false;
};

/// The i32 number that each run but the last keeps.
View count_runs(Plan& plan, const Compaction& work, const Cut& runs) {
  const Plan::Argument& flags = work.inputs[0];
  const int64_t depth = buffers_of(plan);
  const int64_t room = (usable_ub_bytes(plan) - 1024) / depth / bytes_of(flags.view.type);
  const int64_t size = Cut::evenly(runs.size, std::min(room, runs.size / 2), kTileStep).size;
  View counts = plan.temporary(DType::kI32, {runs.parts() - 1});
  DeviceKernel kernel(plan, work.name + "Count");
  const Ptr source = kernel.pointer(flags.name, as_bits(flags.view));
  const Ptr dest = kernel.pointer("counts", counts);
  pl::TileGroup tiles = kernel.tiles(source.dtype(), size, depth);
  const Ptr total = kernel.tiles(DType::kI32, kFlagLanes, 1).next();
  for (const Scalar run : kernel.jobs(runs.parts() - 1)) {
    pl::vector_function([&] { vf::store_align(total, 0, vf::full(0, DType::kI32)); });
    for (const Scalar first : pl::range(0, runs.size, size)) {
      const Scalar elements = pl::min(runs.size - first, size);
      const Scalar trips = elements / kFlagLanes;
      const Ptr tile = tiles.next();
      pl::copy_in(tile, source + (run * runs.size + first), {elements});
      pl::vector_function([&] {
        const MaskReg all = vf::create_mask(vf::MaskPattern::kAll, DType::kI32);
        const Reg ones = vf::full(1, DType::kI32);
        const Reg zeros = vf::full(0, DType::kI32);
        Reg sums = vf::load_align(total);
        for (const Scalar trip : pl::range(trips / 2)) {
          const auto kept = [&](int64_t i) {
            return vf::select(ones, zeros,
                              nonzero_lanes(tile, (trip * 2 + i) * kFlagLanes, flags.view.type, all));
          };
          const Reg even = kept(0);
          sums = sums + (even + kept(1));
        }
        vf::store_align(total, 0, vf::reduce_sum(sums));
      });
    }
    pl::copy_out(dest + run, total, {1});
  }
  kernel.finish();
  return counts;
}

void place_runs(Plan& plan, const Compaction& work, const Cut& runs, const View& found) {
  const std::optional<View> counts =
      runs.parts() > 1 ? std::optional(count_runs(plan, work, runs)) : std::nullopt;
  int64_t element_bytes = work.width * bytes_of(work.out.type);
  for (const Plan::Argument& input : work.inputs) element_bytes += bytes_of(input.view.type);
  // The scalar unit waits for each tile's count, so the next tile must be on its way by then.
  const int64_t depth = std::max<int64_t>(buffers_of(plan), 2);
  const int64_t room = (usable_ub_bytes(plan) - 2048 - 4 * runs.parts()) / depth / element_bytes;
  const int64_t size = Cut::evenly(runs.size, std::min(room, wanted_tile(plan, runs.total)),
                                   room < kTileStep ? kFlagLanes : kTileStep)
                           .size;

  DeviceKernel kernel(plan, work.name);
  std::vector<Ptr> sources;
  std::vector<pl::TileGroup> ins;
  for (const Plan::Argument& input : work.inputs) {
    sources.push_back(kernel.pointer(input.name, as_bits(input.view)));
    const DType type = sources.back().dtype();
    ins.push_back(kernel.tiles(type, size + Lanes::kOverread / bytes_of(type), depth));
  }
  const Ptr dest = work.width != 0 ? kernel.pointer("out", as_bits(work.out)) : Ptr();
  const Ptr earlier = counts ? kernel.pointer("counts", *counts) : Ptr();
  const Ptr total = kernel.pointer("found", found);
  const pl::TileGroup outs =
      kernel.tiles(as_bits(work.out).type, std::max<int64_t>(size * work.width, 1), depth);
  const Ptr count_tile = kernel.tiles(DType::kI32, runs.parts(), 1).next();
  const Ptr scratch = kernel.tiles(DType::kI32, 1, 1).next();
  for (const Scalar run : kernel.jobs(runs.parts())) {
    const Stretch mine = runs.part(run);
    const Scalar tiles = pl::ceil_div(mine.count, size);
    const auto fetch = [&](const Amount& tile) {
      const Scalar first = tile * size;
      for (size_t i = 0; i < ins.size(); ++i)
        pl::copy_in(ins[i][tile % depth], sources[i] + (mine.start + first),
                    {pl::min(mine.count - first, size)});
    };
    if (counts) pl::copy_in(count_tile, earlier, {runs.parts() - 1});
    fetch(0);
    for (int64_t i = 0; work.zeroed && i < depth; ++i) {
      const Ptr words = pl::make_ptr(outs[i], DType::kU32);
      pl::vector_function([&] {
        for (const Scalar trip : pl::range(size * work.width * bytes_of(work.out.type) / kVectorBytes))
          vf::store_align(words, trip * kFlagLanes, vf::full(0, DType::kU32));
      });
    }
    Scalar placed = pl::scalar(0);
    pl::holding(Pipe::kScalar, count_tile, [&] {
      for (const Scalar i : pl::range(run)) placed = placed + pl::getval(count_tile, i);
    });
    for (const Scalar tile : pl::range(tiles)) {
      pl::when(tile + 1 < tiles, [&] { fetch(tile + 1); });
      CompactedTile at{
          {}, outs[tile % depth], mine.start + tile * size, pl::min(mine.count - tile * size, size)};
      for (const pl::TileGroup& input : ins) at.inputs.push_back(input[tile % depth]);
      const Scalar kept = work.place(at, scratch);
      if (work.width != 0)
        pl::when(kept > 0, [&] { pl::copy_out(dest + placed * work.width, at.out, {kept * work.width}); });
      placed = placed + kept;
    }
    pl::when(run == runs.parts() - 1, [&] { pl::setval(total, 0, placed); });
  }
  kernel.finish();
}

/// Afterwards the output's first axis is as long as the number kept.
void compact(Plan& plan, const Compaction& work) {
  constexpr int64_t kWorthACore = 4096;
  if (!is_contiguous(work.out)) throw Refusal(Refusal::kInvalid, "out must be contiguous");
  const int64_t elements = count_of(work.inputs[0].view.shape);
  const View found = plan.temporary(DType::kI64, {1});
  if (elements == 0) {
    fill_elements(plan, found, 0);
  } else {
    const int64_t share = std::max(ceil_div(elements, plan.config().chip.cores), kWorthACore);
    place_runs(plan, work, Cut::evenly(elements, next_multiple(share, kTileStep), kTileStep), found);
  }
  plan.resize_afterwards(work.out, found, [shape = work.out.shape](int64_t kept) {
    Dims shrunk = shape;
    shrunk[0] = kept;
    return shrunk;
  });
}

int64_t countable(const Dims& shape) {
  if (count_of(shape) <= INT32_MAX) return count_of(shape);
  throw Refusal(Refusal::kInvalid, "there are {} elements; the most is {}", count_of(shape), INT32_MAX);
}

/// vsqz packs the kept lanes, and a store stream appends them. AR then holds their bytes.
Scalar squeeze_tile(const CompactedTile& at, const Ptr& /*scratch*/) {
  const DType type = at.out.dtype();
  const int64_t bytes = bytes_of(type);
  const Scalar trips = pl::ceil_div(at.elements * bytes, kVectorBytes);
  pl::vector_function([&] {
    vf::clear_spr();
    pl::UnalignReg stream = vf::unalign_reg_for_store();
    for_each_register(at.elements, trips, type, [&](const Scalar& offset, const MaskReg& live) {
      const Reg flags = bytes >= 4
                            ? Lanes(set_of(bytes == 8 ? DType::kI64 : DType::kI32)).load(at.inputs[0], offset)
                            : vf::load_align(at.inputs[0], offset,
                                             bytes == 2 ? vf::LoadDist::kUnpack : vf::LoadDist::kNorm);
      const MaskReg kept = vf::ne(vf::bit_cast(flags, type), 0, live);
      vf::store_squeezed(at.out, vf::squeeze(vf::load_align(at.inputs[1], offset), kept), stream);
    });
    vf::store_squeezed_post(at.out, stream);
  });
  Scalar written = pl::scalar(0);
  pl::holding(Pipe::kScalar, at.out, [&] { written = pl::get_spr(); });
  return written / bytes;
}

Dims selected_shape(const Args& args) {
  return broadcast_shapes(args.tensor("self").shape, args.tensor("mask").shape);
}

Operator masked_select() {
  return {.name = "MaskedSelect",
          .summary = "the elements of self where mask is set, in order",
          .types = kCommonTypes | sets::kInts,
          .infer =
              [](const Args& args) {
                const DType mask = args.tensor("mask").type;
                if (stored_type(mask) != DType::kU8)
                  throw Refusal(Refusal::kInvalid, "mask is {}, but must be bool or ui8", name_of(mask));
                return std::vector<Result>{{args.tensor("self").type, {countable(selected_shape(args))}}};
              },
          .plan =
              [](Plan& plan, const Args& args) {
                Operands inputs;
                for (const char* name : {"mask", "self"})
                  inputs.push_back(
                      {name, contiguous(plan, broadcast_to(args.tensor(name), selected_shape(args)))});
                compact(plan, {"MaskedSelect", inputs, args.tensor("out"), 1, squeeze_tile});
              },
          .reference =
              [](const Args& args) {
                const Array self = broadcast_to(args.array("self"), selected_shape(args));
                const Array mask = broadcast_to(args.array("mask"), self.shape);
                Expected out;
                for (size_t i = 0; i < self.values.size(); ++i) {
                  if (mask.values[i] != 0) out.values.push_back(exactly(self.values[i]));
                }
                out.shape = Dims{std::ssize(out.values)};
                return std::vector{out};
              },
          .limits = "out is contiguous, with room for every element, and shrinks. Fewer than 2^31 elements"};
}

/// vusqz numbers the kept lanes, and scatters put their coordinates there, as the low halves of i64s.
Scalar scatter_coordinates(const View& self, const CompactedTile& at, const Ptr& scratch) {
  const Ptr words = pl::make_ptr(at.out, DType::kU32);
  const Scalar trips = pl::ceil_div(at.elements, kFlagLanes);
  pl::vector_function([&] {
    const Reg ones = vf::full(1, DType::kI32);
    Reg found = vf::full(0, DType::kI32);
    Reg places = vf::bit_cast(vf::arange(at.start, DType::kI32), DType::kU32);
    for_each_register(at.elements, trips, DType::kI32, [&](const Scalar& offset, const MaskReg& live) {
      const MaskReg kept = nonzero_lanes(at.inputs[0], offset, self.type, live);
      const Reg row = (found + vf::unsqueeze(kept, DType::kI32)) * (2 * self.shape.size());
      Reg rest = places;
      for (size_t axis = self.shape.size(); axis-- > 0;) {
        const Reg above = axis == 0 ? rest : quotient(rest, self.shape[axis]);
        vf::scatter(words, axis == 0 ? rest : rest - above * self.shape[axis],
                    vf::bit_cast(axis == 0 ? row : row + 2 * axis, DType::kU32), kept);
        rest = above;
      }
      found = found + vf::full(vf::reduce_sum(ones, kept));
      places = places + kFlagLanes;
    });
    vf::store_align(scratch, 0, found, {}, vf::StoreDist::kFirstElement);
  });
  return pl::getval(scratch, 0);
}

Operator nonzero() {
  return {.name = "Nonzero",
          .summary = "a row of coordinates for each element of self that is not zero, in order",
          .types = kCommonTypes | sets::kInts,
          .infer =
              [](const Args& args) {
                const Dims& shape = args.tensor("self").shape;
                return std::vector<Result>{
                    {DType::kI64, {countable(shape), std::ssize(shape)}, 0, Result::Fit::kAtLeast}};
              },
          .plan =
              [](Plan& plan, const Args& args) {
                const View self = contiguous(plan, args.tensor("self"));
                const auto place = [&](const CompactedTile& at, const Ptr& scratch) {
                  return scatter_coordinates(self, at, scratch);
                };
                compact(
                    plan,
                    {"Nonzero", {{"self", self}}, args.tensor("out"), std::ssize(self.shape), place, true});
              },
          .reference =
              [](const Args& args) {
                const Array& self = args.array("self");
                const Dims strides = row_major_strides(self.shape);
                Expected out{{}, Dims{0, std::ssize(strides)}};
                for (int64_t at = 0; at < std::ssize(self.values); ++at) {
                  if (self.values[at] == 0) continue;
                  ++out.shape->front();
                  for (size_t axis = 0; axis < strides.size(); ++axis) {
                    const int64_t coordinate = at / strides[axis] % self.shape[axis];
                    out.values.push_back(exactly(coordinate));
                  }
                }
                return std::vector{out};
              },
          .limits = "out is contiguous, with room for every element, and shrinks. Fewer than 2^31 elements"};
}

}  // namespace

OperatorList compaction_operators() { return {masked_select(), nonzero()}; }

}  // namespace aivsim
