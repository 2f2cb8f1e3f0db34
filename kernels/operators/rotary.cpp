// Rotary position embedding. Every mode turns pairs (a, b) into (a cos - b sin, b cos + a sin), and they
// differ only in where a row keeps its pairs.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "kernels/host/reference.h"
#include "kernels/tiling/elementwise.h"
#include "kernels/tiling/slabs.h"

namespace aivsim {
namespace {

enum RotaryMode : uint8_t { kHalf, kInterleave, kQuarter, kInterleaveHalf };
constexpr int64_t kLongestHead = 1024;
constexpr int64_t kPairsAtOnce = 64;

using RegPair = std::pair<Reg, Reg>;

/// One operand, as [outer, outer, positions, heads, row], where all heads share their cos and sin. A row has
/// one piece if its pairs are neighbours. Otherwise a pair lies across two pieces, each aligned in UB.
class PairedRows {
 public:
  PairedRows(View view, int64_t pieces)
      : view_(std::move(view)),
        pieces_(pieces),
        length_(view_.shape[4] / pieces),
        pitch_(next_multiple(length_, block_elements(view_.type))) {}

  int64_t row_bytes() const { return pieces_ * pitch_ * bytes_of(view_.type); }

  void allocate(DeviceKernel& kernel, std::string name, int64_t positions, int64_t heads, int64_t depth) {
    position_pitch_ = heads * pieces_ * pitch_;
    gm_ = kernel.pointer(std::move(name), view_);
    tiles_ = kernel.tiles(view_.type, positions * position_pitch_ + 2 * kPairsAtOnce, depth);
    tile_ = tiles_.current();
  }

  /// Moves on to the next buffer, and gives the place and the shape of its copy.
  std::pair<Ptr, pl::Transfer> next(const std::vector<Stretch>& window) {
    tile_ = tiles_.next();
    Scalar start = pl::scalar(0);
    for (size_t i = 0; i < window.size(); ++i) start = start + window[i].start * view_.strides[i];
    return {gm_ + start, bursts(length_, {{pieces_, length_, pitch_},
                                          {window[3].count, view_.strides[3], pieces_ * pitch_},
                                          {window[2].count, view_.strides[2], position_pitch_}})};
  }
  const Ptr& tile() const { return tile_; }

  /// A register's worth of pairs in one row. Only quarter mode has a second group of pieces.
  struct Place {
    Amount position;
    Amount head;
    int64_t group;
    Amount pair;
  };

  RegPair load(const Place& at) const {
    const Lanes lanes(sets::kFloats);
    const Scalar offset = offset_of(at);
    const Reg first = convert(lanes.load(tile_, offset), DType::kF32);
    const Reg second = convert(lanes.load(tile_, offset + gap()), DType::kF32);
    return pieces_ == 1 ? vf::de_interleave(first, second) : RegPair{first, second};
  }

  /// The lanes of each register that lie within the row.
  std::pair<MaskReg, MaskReg> masks_from(const Amount& pair) const {
    const Scalar left = length_ - pair * (pieces_ == 1 ? 2 : 1);
    const MaskReg first = vf::first_lanes(left, DType::kF32);
    return {first, pieces_ == 1 ? vf::first_lanes(pl::max(left - kPairsAtOnce, 0), DType::kF32) : first};
  }

  void store(const Place& at, const RegPair& pairs, const std::pair<MaskReg, MaskReg>& masks) const {
    const RegPair stored = pieces_ == 1 ? vf::interleave(pairs.first, pairs.second) : pairs;
    const vf::StoreDist dist = view_.type == DType::kF32 ? vf::StoreDist::kNorm : vf::StoreDist::kPack;
    const Scalar offset = offset_of(at);
    vf::store_align(tile_, offset, convert(stored.first, view_.type), masks.first, dist);
    vf::store_align(tile_, offset + gap(), convert(stored.second, view_.type), masks.second, dist);
  }

 private:
  int64_t gap() const { return pieces_ == 1 ? kPairsAtOnce : pitch_; }
  Scalar offset_of(const Place& at) const {
    return at.position * position_pitch_ + at.head * (pieces_ * pitch_) + at.pair * (pieces_ == 1 ? 2 : 1) +
           2 * at.group * pitch_;
  }

  View view_;
  int64_t pieces_;
  int64_t length_;
  int64_t pitch_;
  int64_t position_pitch_ = 0;
  Ptr gm_;
  pl::TileGroup tiles_;
  Ptr tile_;
};

/// x, cos, sin and out in the five axes of PairedRows.
std::vector<View> by_position_and_head(std::vector<View> views) {
  std::vector<Axis> axes = joined_axes(views, {0, 1, 2});
  const auto longest = [&](bool shared) {
    Axis best{1, Dims(views.size())};
    for (Axis& axis : axes) {
      if ((!shared || (axis.strides[1] == 0 && axis.strides[2] == 0)) && axis.extent > best.extent)
        std::swap(axis, best);
    }
    return best;
  };
  const Axis heads = longest(true);
  const Axis positions = longest(false);
  const Axis middle = longest(false);
  const Axis outer = longest(false);
  for (size_t i = 0; i < views.size(); ++i) {
    views[i].shape = {outer.extent, middle.extent, positions.extent, heads.extent, views[i].shape[3]};
    views[i].strides = {outer.strides[i], middle.strides[i], positions.strides[i], heads.strides[i], 1};
  }
  return views;
}

void rotate_pairs(Plan& plan, const std::vector<View>& views, int64_t mode) {
  const Dims& shape = views[0].shape;
  const int64_t groups = mode == kQuarter ? 2 : 1;
  const int64_t pieces = mode == kInterleave ? 1 : 2 * groups;
  PairedRows x(views[0], mode == kInterleaveHalf ? 1 : pieces);
  PairedRows cos(views[1], pieces);
  PairedRows sin(views[2], pieces);
  PairedRows out(views[3], pieces);

  // A tile takes all heads first, so that cos and sin are read once.
  const int64_t slack = 2 * kPairsAtOnce * bytes_of(views[0].type);
  const auto rows_in = [&](int64_t buffers) {
    return (usable_ub_bytes(plan) / buffers - 4 * slack) / (2 * out.row_bytes());
  };
  const int64_t depth = rows_in(buffers_of(plan)) >= 2 ? buffers_of(plan) : 1;
  if (rows_in(depth) < 2) throw Refusal(Refusal::kTiling, "UB cannot hold one row of each operand");
  const int64_t wanted = wanted_tile(plan, count_of(shape)) / shape[4];
  const Cut heads = Cut::evenly(shape[3], std::min(wanted, rows_in(depth) - 1));
  const Cut positions =
      Cut::evenly(shape[2], std::min(wanted / heads.size, rows_in(depth) / (heads.size + 1)));

  DeviceKernel kernel(plan, "RotaryPositionEmbedding");
  x.allocate(kernel, "x", positions.size, heads.size, depth);
  cos.allocate(kernel, "cos", positions.size, 1, depth);
  sin.allocate(kernel, "sin", positions.size, 1, depth);
  out.allocate(kernel, "out", positions.size, heads.size, depth);
  for (Scalar job : kernel.jobs(shape[0] * shape[1] * positions.parts() * heads.parts())) {
    const Stretch some_heads = heads.take(job);
    const Stretch some_positions = positions.take(job);
    const Stretch middle = Cut{shape[1], 1}.take(job);
    const std::vector<Stretch> window{{job, 1}, middle, some_positions, some_heads};
    const std::vector<Stretch> one_head{{job, 1}, middle, some_positions, {0, 1}};
    for (PairedRows* input : {&cos, &sin, &x}) {
      const auto [from, transfer] = input->next(input == &x ? window : one_head);
      pl::copy_in(input->tile(), from, transfer);
    }
    const auto [to, transfer] = out.next(window);

    const auto turn = [&](const Scalar& position, int64_t group, const Scalar& pair, const auto& masks) {
      const RegPair c = cos.load({position, 0, group, pair});
      const RegPair s = sin.load({position, 0, group, pair});
      const Reg minus_sin = s.first * -1;
      const auto turn_head = [&](const Amount& head) {
        const auto [a, b] = x.load({position, head, group, pair});
        out.store({position, head, group, pair},
                  {vf::mul_add_dst(a * c.first, b, minus_sin), vf::mul_add_dst(b * c.second, a, s.second)},
                  masks);
      };
      if (heads.size == 1) return turn_head(0);
      for (const Scalar head : pl::range(some_heads.count)) turn_head(head);
    };
    pl::vector_function([&] {
      for (const Scalar trip : pl::range(ceil_div(shape[4] / (2 * groups), kPairsAtOnce))) {
        const Scalar pair = trip * kPairsAtOnce;
        const auto masks = out.masks_from(pair);
        for (const Scalar position : pl::range(some_positions.count)) {
          for (int64_t group = 0; group < groups; ++group) turn(position, group, pair, masks);
        }
      }
    });
    pl::copy_out(to, out.tile(), transfer);
  }
  kernel.finish();
}

void plan_rotary(Plan& plan, const Args& args) {
  const View& out = args.tensor("out");
  if (count_of(out.shape) == 0) return;
  std::vector<View> inputs;
  for (const char* name : {"x", "cos", "sin"}) {
    const View& view = args.tensor(name);
    inputs.push_back(broadcast_to(view.strides[3] == 1 ? view : contiguous(plan, view), out.shape));
  }
  const auto write = [&](const View& to) {
    rotate_pairs(plan, by_position_and_head({inputs[0], inputs[1], inputs[2], to}), args.integer("mode"));
  };
  if (out.strides[3] == 1) return write(out);
  write_densely(plan, out, write);
}

std::vector<Result> infer_rotary(const Args& args) {
  const View& x = args.tensor("x");
  const View& cos = args.tensor("cos");
  const View& sin = args.tensor("sin");
  const int64_t mode = args.integer("mode");
  if (cos.type != x.type || sin.type != x.type)
    throw Refusal(Refusal::kInvalid, "cos and sin must be {}, as x is", name_of(x.type));
  if (mode < kHalf || mode > kInterleaveHalf)
    throw Refusal(Refusal::kTiling, "mode is {}, outside 0 to 3", mode);
  if (count_of(x.shape) == 0) return {{x.type, x.shape}};
  const auto require = [&](bool holds, std::string_view rule) {
    if (holds) return;
    throw Refusal(Refusal::kTiling, "x is {}, cos {} and sin {}, but {}", text_of(x.type, x.shape),
                  text_of(cos.type, cos.shape), text_of(sin.type, sin.shape), rule);
  };
  require(x.shape.size() == 4 && cos.shape.size() == 4, "each must have 4 dimensions");
  require(cos.shape == sin.shape, "cos and sin must have one shape");
  require(cos.shape[3] == x.shape[3] && x.shape[3] <= kLongestHead,
          "the last dimensions must be equal and at most 1024");
  require(x.shape[3] % (mode == kQuarter ? 4 : 2) == 0,
          "the last dimension must be even, and in quarter mode a multiple of 4");
  for (size_t i = 0; i < 3; ++i)
    require(cos.shape[i] == 1 || cos.shape[i] == x.shape[i], "cos must broadcast to x");
  require(cos.shape[0] == x.shape[0] || cos.shape[1] == 1 || cos.shape[2] == 1,
          "cos cannot be broadcast along the first dimension alone");
  return {{x.type, x.shape}};
}

/// What multiplies cos and sin at place `i` of a row of `n`.
std::pair<Real, Real> rotary_factors(const Real* row, int64_t n, int64_t i, int64_t mode) {
  if (mode == kInterleave) return {row[i], i % 2 == 0 ? -row[i + 1] : row[i - 1]};
  if (mode == kInterleaveHalf)
    return i < n / 2 ? std::pair{row[2 * i], -row[2 * i + 1]} : std::pair{row[2 * i - n + 1], row[2 * i - n]};
  const int64_t part = n / (mode == kQuarter ? 4 : 2);
  return {row[i], i / part % 2 == 0 ? -row[i + part] : row[i - part]};
}

std::vector<Expected> rotary_reference(const Args& args) {
  const Array& x = args.array("x");
  if (x.values.empty()) return {{}};
  const Array cos = broadcast_to(args.array("cos"), x.shape);
  const Array sin = broadcast_to(args.array("sin"), x.shape);
  const int64_t n = x.shape[3];
  const auto overflows = [](Real term) { return std::isfinite(term) && std::abs(term) > FLT_MAX; };
  Expected out;
  for (int64_t at = 0; at < std::ssize(x.values); ++at) {
    const auto [own, turned] = rotary_factors(&x.values[at / n * n], n, at % n, args.integer("mode"));
    const Real a = own * cos.values[at];
    const Real b = turned * sin.values[at];
    // The terms may cancel, so their rounding counts in full.
    out.values.push_back(
        overflows(a) || overflows(b) ? kAnything : near(a + b, 1, (std::abs(a) + std::abs(b)) * kUlp / 2));
  }
  return {out};
}

}  // namespace

OperatorList rotary_operators() {
  return {
      {.name = "RotaryPositionEmbedding",
       .summary = "x * cos + rotated x * sin; mode is 0 half, 1 interleave, 2 quarter or 3 interleave-half",
       .types = sets::kFloats,
       .infer = infer_rotary,
       .plan = plan_rotary,
       .reference = rotary_reference,
       .defaults = {"mode=0"},
       .limits = "4 dimensions, of which the last is at most 1024"}};
}

}  // namespace aivsim
