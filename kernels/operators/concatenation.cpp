// Joins tensors along an axis.
#include <algorithm>
#include <numeric>

#include "kernels/host/reference.h"
#include "kernels/tiling/elementwise.h"
#include "kernels/tiling/promotion.h"
#include "kernels/tiling/slabs.h"

namespace aivsim {
namespace {

constexpr size_t kCopiesInALaunch = 32;

/// An input that goes to its place as rows of neighbouring elements. Strides are its own and then out's.
struct RowCopy {
  Plan::Argument input;
  int64_t out_offset = 0;
  Axis rows;
  int64_t columns = 0;
};

/// By DMA alone. Each input's tiles are dealt out from the core after the one that had the last.
void copy_rows(Plan& plan, const std::vector<RowCopy>& copies, const View& out) {
  const int64_t block = block_elements(out.type);
  // With no vector work between them, a copy in and a copy out each need a turn of buffers.
  const int64_t depth = 2 * buffers_of(plan);
  const int64_t room = std::min(usable_ub_bytes(plan) / depth / bytes_of(out.type) / block * block,
                                next_multiple(wanted_tile(plan, count_of(out.shape)), block));
  std::vector<std::pair<Cut, Cut>> cuts;
  int64_t all_tiles = 0;
  for (const RowCopy& copy : copies) {
    const Cut columns = Cut::evenly(copy.columns, room, block);
    cuts.emplace_back(Cut::evenly(copy.rows.extent, room / columns.size), columns);
    all_tiles += cuts.back().first.parts() * columns.parts();
  }
  const int64_t cores = std::min<int64_t>(all_tiles, plan.config().chip.cores);

  DeviceKernel kernel(plan, "Cat");
  std::vector<Ptr> sources;
  sources.reserve(copies.size());
  for (const RowCopy& copy : copies) sources.push_back(kernel.pointer(copy.input.name, copy.input.view));
  const Ptr dest = kernel.pointer("out", as_bits(out));
  pl::TileGroup tiles = kernel.tiles(dest.dtype(), room, depth);
  for (const Scalar core : kernel.jobs(cores)) {
    int64_t dealt = 0;
    for (size_t i = 0; i < copies.size(); ++i) {
      const auto& [rows, columns] = cuts[i];
      const Dims& strides = copies[i].rows.strides;
      const int64_t count = rows.parts() * columns.parts();
      for (Scalar job : pl::range((core + (cores - dealt % cores)) % cores, count, cores)) {
        const Stretch across = columns.take(job);
        const Stretch down = rows.part(job);
        const Ptr tile = tiles.next();
        pl::copy_in(tile, sources[i] + (down.start * strides[0] + across.start),
                    bursts(across.count, {{down.count, strides[0], columns.size}}));
        pl::copy_out(dest + (down.start * strides[1] + across.start + copies[i].out_offset), tile,
                     bursts(across.count, {{down.count, strides[1], columns.size}}));
      }
      dealt += count;
    }
  }
  kernel.finish();
}

/// As in PyTorch, a tensor of shape [0] may stand among tensors of any shape.
bool is_placeholder(const Dims& shape) { return shape == Dims{0}; }

Result joined_result(const Args& args) {
  const std::vector<View>& tensors = args.tensors("tensors");
  if (tensors.empty()) throw Refusal(Refusal::kInvalid, "tensors is an empty list");
  const auto first = std::find_if(tensors.begin(), tensors.end() - 1,
                                  [](const View& t) { return !is_placeholder(t.shape); });
  if (first->shape.empty()) throw Refusal(Refusal::kInvalid, "tensors of no dimensions cannot be joined");
  const size_t axis = axis_of(args.integer("dim"), first->shape.size());
  Result result{tensors[0].type, first->shape};
  result.shape[axis] = 0;
  for (size_t i = 0; i < tensors.size(); ++i) {
    result.type = promoted(result.type, tensors[i].type);
    if (is_placeholder(tensors[i].shape)) continue;
    Dims fitting = first->shape;
    if (axis < tensors[i].shape.size()) fitting[axis] = tensors[i].shape[axis];
    if (tensors[i].shape != fitting) {
      throw Refusal(Refusal::kInvalid, "tensors[{}] is {}, which cannot join {} along dimension {}", i,
                    text_of(tensors[i].type, tensors[i].shape), text_of(first->type, first->shape), axis);
    }
    result.shape[axis] += fitting[axis];
  }
  if (contains(kCommonTypes, result.type)) result.or_types = cast_targets(result.type);
  return result;
}

/// An input that needs a cast, or whose view is not rows, gets an elementwise launch of its own.
void plan_cat(Plan& plan, const Args& args) {
  const std::vector<View>& tensors = args.tensors("tensors");
  const View& out = args.tensor("out");
  const DType common = joined_result(args).type;
  const size_t axis = axis_of(args.integer("dim"), out.shape.size());
  std::vector<size_t> order(out.shape.size());
  std::iota(order.begin(), order.end(), 0);
  sort_by_stride(order, out);
  std::vector<RowCopy> copies;
  int64_t start = 0;
  for (size_t i = 0; i < tensors.size(); ++i) {
    const View& input = tensors[i];
    if (count_of(input.shape) == 0) continue;
    const std::string name = fmt::format("tensor{}", i);
    const View place = sliced(out, axis, start, input.shape[axis]);
    start += input.shape[axis];
    std::vector<Axis> axes = joined_axes({input, place}, order);
    if (axes.empty() || axes.back().strides != Dims{1, 1}) axes.push_back({1, {1, 1}});
    if (axes.size() == 1) axes.insert(axes.begin(), {1, {0, 0}});
    if (input.type == common && out.type == common && axes.size() == 2) {
      copies.push_back({{name, as_bits(input)}, place.offset - out.offset, axes[0], axes[1].extent});
      if (copies.size() == kCopiesInALaunch) copy_rows(plan, std::exchange(copies, {}), out);
    } else if (common == DType::kF64) {
      copy_elements(plan, as_bits(input), as_bits(place));
    } else {
      map_elements(plan, "Cat", {{name, input}}, {{"out", place}}, set_of(common),
                   [&](Elements& at) { at.put(0, at.get(0, common), common); });
    }
  }
  if (!copies.empty()) copy_rows(plan, copies, out);
}

std::vector<Expected> cat_reference(const Args& args) {
  const Result result = joined_result(args);
  const int64_t slabs = Slabs(result.shape, axis_of(args.integer("dim"), result.shape.size())).outer;
  Expected out;
  for (int64_t slab = 0; slab < slabs; ++slab) {
    for (const Array& input : args["tensors"].contents) {
      const int64_t size = std::ssize(input.values) / slabs;
      for (int64_t i = 0; i < size; ++i)
        out.values.push_back(exactly(as_type(input.values[slab * size + i], result.type)));
    }
  }
  return {out};
}

}  // namespace

OperatorList concatenation_operators() {
  return {
      {.name = "Cat",
       .summary = "the tensors, in their common type, joined along dim",
       .types = kCommonTypes | sets::kInts | set_of(DType::kHF8, DType::kF8E5M2, DType::kF8E4M3, DType::kF64),
       .infer = [](const Args& args) { return std::vector{joined_result(args)}; },
       .plan = plan_cat,
       .reference = cat_reference,
       .defaults = {"dim=0"},
       .limits = "No f8E8M0 or 4-bit floats, and f64 joins only f64",
       .formats = Formats::kPublicAndEqual}};
}

}  // namespace aivsim
