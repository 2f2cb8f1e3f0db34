// Running sums along any axis.
//
// If the other axes cannot keep all cores busy, the axis is cut into parts. One launch then sums each part, a
// small one makes running sums of those, and the last starts each part from the total of those before it.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "kernels/host/reference.h"
#include "kernels/tiling/elementwise.h"
#include "kernels/tiling/promotion.h"
#include "kernels/tiling/slabs.h"

namespace aivsim {
namespace {

constexpr DTypeSet kSummedTypes = kCommonTypes & ~set_of(DType::kBool);

/// Turns a register into its own running sums, by adding it to itself shifted up 1, 2, 4, ... lanes.
class LaneScan {
 public:
  explicit LaneScan(DType type) {
    const Reg words = vf::arange(0, DType::kI32);
    for (int64_t shift = bytes_of(type) / 4; shift < 64; shift *= 2) {
      const Reg from = words + -shift;
      steps_.emplace_back(vf::bit_cast(vf::max(from, 0), DType::kU32), (from ^ -1) >> 31);
    }
  }

  Reg operator()(Reg sums) const {
    for (const auto& [from, is_lane] : steps_)
      sums = sums + vf::bit_cast(vf::gather(vf::bit_cast(sums, DType::kI32), from) & is_lane, sums.dtype());
    return sums;
  }

 private:
  std::vector<std::pair<Reg, Reg>> steps_;
};

/// A tile is some slabs, some steps along the axis, and some columns. Where the axis is the last, the lanes
/// run along it, and otherwise along the columns.
class Scan {
 public:
  Scan(Plan& plan, const Slabs& shape, DType from, DType to, bool may_split)
      : plan_(plan),
        shape_(shape),
        to_(to),
        sum_type_(compute_type(to)),
        lanes_(set_of(sum_type_)),
        along_(shape.inner == 1),
        depth_(buffers_of(plan)),
        unroll_(along_ ? std::min<int64_t>(ceil_div(shape.extent, lanes_.count()), 4) : 1) {
    const int64_t cores = plan.config().chip.cores;
    const int64_t step = along_ ? unroll_ * lanes_.count() : 1;
    const int64_t bytes = usable_ub_bytes(plan) / depth_ - 2 * Lanes::kOverread;
    const int64_t element_bytes = bytes_of(from) + bytes_of(to);
    const int64_t wanted = wanted_tile(plan, shape.outer * shape.extent * shape.inner);
    // Columns go to different cores, as long as that leaves bursts of a good length.
    const int64_t width = std::max(shape.inner / ceil_div(cores, shape.outer), 256 / int64_t{bytes_of(from)});
    columns_ = along_ ? Cut{} : Cut::evenly(shape.inner, std::min(width, bytes / 128), lanes_.count());
    carry_pitch_ = along_ ? block_elements(sum_type_) : columns_.size;
    const int64_t carry_bytes = carry_pitch_ * bytes_of(sum_type_);
    const int64_t step_bytes = columns_.size * element_bytes;
    steps_ =
        Cut::evenly(shape.extent, std::min((bytes - carry_bytes) / step_bytes, wanted / columns_.size), step);
    slabs_ = Cut::evenly(shape.outer, std::min(bytes / (steps_.size * step_bytes + carry_bytes),
                                               wanted / (steps_.size * columns_.size)));
    // Parts mean reading everything twice, which pays only if they bring in many more cores.
    const int64_t shares = cores / (slabs_.parts() * columns_.parts());
    const bool split = may_split && shares >= 3 && steps_.parts() >= std::min<int64_t>(2 * cores, 16);
    parts_ = {shape.extent, ceil_div(steps_.parts(), split ? shares : 1) * steps_.size};
  }

  void run(const View& self, const View& out) {
    if (parts_.parts() == 1) return launch(self, &out, nullptr);
    const Dims shape{shape_.outer, parts_.parts() - 1, shape_.inner};
    const View totals = plan_.temporary(sum_type_, shape);
    const View starts = plan_.temporary(sum_type_, shape);
    launch(self, nullptr, &totals);
    Scan(plan_, {shape, 1}, sum_type_, sum_type_, false).launch(totals, &starts, nullptr);
    launch(self, &out, &starts);
  }

 private:
  /// One tile in UB. There is no `out` if only the totals are wanted.
  struct Tiles {
    Ptr in;
    Ptr out;
    Ptr carries;
    Amount slabs;
    Amount steps;
  };

  int64_t slab_pitch() const { return steps_.size * columns_.size; }

  Reg term(const Ptr& tile, const Amount& offset) const {
    return convert(convert(lanes_.load(tile, offset), to_), sum_type_);
  }

  void scan_columns(const Tiles& at) const {
    for (const Scalar slab : pl::range(at.slabs)) {
      for (const Scalar trip : pl::range(columns_.size / lanes_.count())) {
        const Scalar column = trip * lanes_.count();
        Reg sum = vf::load_align(at.carries, slab * carry_pitch_ + column);
        for (const Scalar step : pl::range(at.steps)) {
          const Scalar offset = slab * slab_pitch() + step * columns_.size + column;
          sum = sum + term(at.in, offset);
          if (at.out.has_value()) lanes_.store(at.out, offset, convert(sum, to_));
        }
        vf::store_align(at.carries, slab * carry_pitch_ + column, sum);
      }
    }
  }

  /// Lanes past the row's end hold anything, but sums only move up, and nothing follows the last tile.
  void scan_rows(const Tiles& at, const Scalar& trips) const {
    const LaneScan scanned(sum_type_);
    for (const Scalar slab : pl::range(at.slabs)) {
      Reg carry = vf::load_align(at.carries, slab * carry_pitch_, vf::LoadDist::kBroadcast);
      for (const Scalar trip : pl::range(trips)) {
        const auto offset = [&](int64_t i) {
          return slab * slab_pitch() + (trip * unroll_ + i) * lanes_.count();
        };
        std::vector<Reg> sums;
        pl::interleave(unroll_, [&](int64_t i) {
          const Reg terms = term(at.in, offset(i));
          sums.push_back(at.out.has_value() ? scanned(terms) : vf::reduce_sum(terms));
        });
        for (int64_t i = 0; i < unroll_; ++i) {
          if (at.out.has_value()) lanes_.store(at.out, offset(i), convert(sums[i] + carry, to_));
          carry = carry + (at.out.has_value() ? vf::full(sums[i], vf::DuplicatePos::kHighest) : sums[i]);
        }
      }
      vf::store_align(at.carries, slab * carry_pitch_, carry, {}, vf::StoreDist::kFirstElement);
    }
  }

  /// `between` has a sum for the end of each part but the last. It is written if there is no `out`, and
  /// otherwise read.
  void launch(const View& self, const View* out, const View* between) {
    DeviceKernel kernel(plan_, out != nullptr ? "Cumsum" : "CumsumOfParts");
    const Ptr source = kernel.pointer("self", self);
    const Ptr dest = out != nullptr ? kernel.pointer("out", *out) : Ptr();
    const Ptr sums = between != nullptr ? kernel.pointer("sums", *between) : Ptr();
    const int64_t elements = slabs_.size * slab_pitch();
    const int64_t carry_registers = ceil_div(slabs_.size * carry_pitch_, lanes_.count());
    pl::TileGroup ins = kernel.tiles(self.type, elements + Lanes::kOverread / bytes_of(self.type), depth_);
    pl::TileGroup outs = kernel.tiles(to_, elements, depth_);
    pl::TileGroup carry_tiles = kernel.tiles(sum_type_, slabs_.size * carry_pitch_, depth_);
    const int64_t gaps = parts_.parts() - 1;
    const int64_t parts = out != nullptr ? gaps + 1 : gaps;
    for (Scalar job : kernel.jobs(slabs_.parts() * parts * columns_.parts())) {
      const Stretch across = columns_.take(job);
      const Scalar part = job % parts;
      const Stretch mine = parts_.part(part);
      const Stretch some = slabs_.part(job / parts);
      const Ptr carries = carry_tiles.next();
      const auto sums_at = [&](const Amount& gap) {
        return sums + ((some.start * gaps + gap) * shape_.inner + across.start);
      };
      const pl::Transfer of_sums{across.count, {{some.count, gaps * shape_.inner, carry_pitch_}}};
      pl::vector_function([&] {
        Scalar left = pl::scalar(slabs_.size * carry_pitch_);
        for (const Scalar i : pl::range(carry_registers))
          vf::store_align(carries, i * lanes_.count(), vf::full(0, sum_type_),
                          vf::update_mask(left, sum_type_));
      });
      if (out != nullptr && gaps != 0)
        pl::when(part > 0, [&] { pl::copy_in(carries, sums_at(part - 1), of_sums); });
      for (const Scalar first : pl::range(0, mine.count, steps_.size)) {
        const Scalar steps = pl::min(mine.count - first, steps_.size);
        const Tiles at{ins.next(), out != nullptr ? Ptr(outs.next()) : Ptr(), carries, some.count, steps};
        const Scalar start = (some.start * shape_.extent + mine.start + first) * shape_.inner + across.start;
        const pl::Repeat slabs{some.count, shape_.extent * shape_.inner, slab_pitch()};
        const pl::Transfer transfer =
            along_ ? bursts(steps, {slabs})
                   : bursts(across.count, {{steps, shape_.inner, columns_.size}, slabs});
        const Scalar trips = pl::ceil_div(steps, unroll_ * lanes_.count());
        pl::copy_in(at.in, source + start, transfer);
        pl::vector_function([&] { along_ ? scan_rows(at, trips) : scan_columns(at); });
        if (out != nullptr) pl::copy_out(dest + start, at.out, transfer);
      }
      if (out == nullptr) pl::copy_out(sums_at(part), carries, of_sums);
    }
    kernel.finish();
  }

  Plan& plan_;
  Slabs shape_;
  DType to_;
  DType sum_type_;
  Lanes lanes_;
  bool along_;
  int64_t depth_;
  int64_t unroll_;
  int64_t carry_pitch_ = 0;
  Cut slabs_;
  Cut parts_;
  Cut steps_;
  Cut columns_;
};

size_t summed_axis(const Args& args) {
  return axis_of(args.integer("dim"), args.tensor("self").shape.size());
}

std::vector<Result> infer_cumsum(const Args& args) {
  summed_axis(args);
  const DType to = args.dtype("dtype");
  if (!contains(kSummedTypes, to))
    throw Refusal(Refusal::kInvalid, "dtype is {}, but must be one of {}", name_of(to),
                  to_string(kSummedTypes));
  return {{to, args.tensor("self").shape}};
}

void plan_cumsum(Plan& plan, const Args& args) {
  const View& given = args.tensor("self");
  const View& out = args.tensor("out");
  if (count_of(out.shape) == 0) return;
  // 64-bit terms would leave narrower sums in every other lane.
  const bool as_given = is_contiguous(given) && (given.type != DType::kI64 || out.type == DType::kI64);
  const View self = as_given ? retyped(given, stored_type(given.type)) : plan.temporary(out.type, out.shape);
  if (!as_given) copy_elements(plan, given, self);
  write_densely(plan, out, [&](const View& dense) {
    Scan(plan, {out.shape, summed_axis(args)}, self.type, out.type, true).run(self, dense);
  });
}

std::vector<Expected> cumsum_reference(const Args& args) {
  const Array& self = args.array("self");
  const DType to = args.dtype("dtype");
  Expected out{std::vector<Interval>(self.values.size())};
  for (const std::vector<size_t>& row : rows_of(self.shape, {summed_axis(args)})) {
    Real sum = 0;
    Real peak = 0;
    Real magnitudes = 0;
    Real count = 0;
    bool undefined = false;
    for (const size_t at : row) {
      const Real term = as_type(self.values[at], to);
      sum = is_float(to) ? sum + term : as_type(sum + term, to);
      peak = std::max(peak, std::abs(sum));
      magnitudes += std::isfinite(term) ? std::abs(term) : 0;
      // Whether f32 overflows depends on the order, and a float that an integer cannot hold has no cast.
      undefined |=
          is_float(to) ? magnitudes > FLT_MAX : is_float(self.type) && term != std::trunc(self.values[at]);
      // Each addition rounds a sum of up to twice the peak, and those errors add up as a random walk does.
      const Interval value =
          is_float(to) ? near(sum, 0, peak * kUlp * (2 + std::sqrt(++count))) : exactly(sum);
      out.values[at] = undefined ? kAnything : value;
    }
  }
  return {out};
}

}  // namespace

OperatorList scan_operators() {
  return {{.name = "Cumsum",
           .summary = "the running sums along dim of self cast to dtype; integers wrap",
           .types = kCommonTypes,
           .infer = infer_cumsum,
           .plan = plan_cumsum,
           .reference = cumsum_reference,
           .defaults = {"dim=-1", "dtype=f32"},
           .limits = "Floats are summed in f32, in an order that depends on the tiling"}};
}

}  // namespace aivsim
