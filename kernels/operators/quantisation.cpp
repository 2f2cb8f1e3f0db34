// From floats to 8- and 4-bit types, with given scales or with one for each row.
#include <cmath>

#include "isa/numerics/convert.h"
#include "kernels/host/reference.h"
#include "kernels/tiling/elementwise.h"
#include "kernels/tiling/rows.h"

namespace aivsim {
namespace {

using D = DType;
using vf::RoundMode;

constexpr DTypeSet kFp8 = set_of(D::kHF8, D::kF8E5M2, D::kF8E4M3);
/// Here an i32 holds eight i4.
constexpr DTypeSet kPackedTargets = kFp8 | set_of(D::kI8, D::kI4, D::kI32);
constexpr int64_t kNibblesInWord = 8;

/// What the values become: rounded, and clamped to the type's range. NaN becomes 0.
struct Encoding {
  DType type;
  RoundMode mode = type == D::kHF8 ? RoundMode::kRound : RoundMode::kRint;

  Real largest() const {
    if (is_float(type)) return type == D::kHF8 ? 32768 : type == D::kF8E5M2 ? 57344 : 448;
    return std::ldexp(1.0L, static_cast<int>(bits_of(type)) - (is_signed(type) ? 1 : 0)) - 1;
  }
  Real least() const { return is_float(type) ? -largest() : is_signed(type) ? -largest() - 1 : 0; }

  Reg of(const Reg& value) const {
    if (is_float(type) || type == D::kI32) return vf::astype(value, type, {mode, true});
    // Clamping first takes the float units, which are twice as fast as the integer ones.
    return vf::astype(vf::min(vf::max(value, least()), largest()), D::kI32, {mode, true});
  }

  Real reference(Real value, bool upper) const {
    if (std::isnan(value)) return 0;
    value = std::clamp(value, least(), largest());
    if (mode == RoundMode::kHybrid) return neighbour(value, upper);
    if (is_float(type)) return as_type(value, type);
    if (mode == RoundMode::kRint) return std::nearbyint(value);
    return mode == RoundMode::kTrunc   ? std::trunc(value)
           : mode == RoundMode::kFloor ? std::floor(value)
                                       : std::ceil(value);
  }
  Interval reference(const Interval& value) const {
    return {reference(value.low, false), reference(value.high, true)};
  }

 private:
  /// Hybrid rounding may go either way, and by its published rule may even take an exact value away from
  /// zero.
  Real neighbour(Real value, bool upper) const {
    Real best = upper ? largest() : least();
    for (uint64_t bits = 0; bits <= UINT8_MAX; ++bits) {
      const Real code = to_double(bits, type);
      if (code == value && (upper ? value > 0 : value < 0)) continue;
      if (upper ? code >= value && code < best : code <= value && code > best) best = code;
    }
    return best;
  }
};

void require(bool holds, std::string_view rule) {
  if (!holds) throw Refusal(Refusal::kInvalid, "{}", rule);
}

DType target_in(DType type, DTypeSet allowed, const char* name) {
  require(contains(allowed, type),
          fmt::format("{} is {}, but must be one of {}", name, name_of(type), to_string(allowed)));
  return type;
}

Result packed_result(DType type, Dims shape) {
  const int64_t group = type == D::kI32 ? kNibblesInWord : type == D::kI4 ? 2 : 1;
  require(shape.back() % group == 0,
          fmt::format("for {}, the last dimension of x must be a multiple of {}", name_of(type), group));
  if (type == D::kI32) shape.back() /= group;
  return {type, shape};
}

DType element_of(DType packed) { return packed == D::kI32 ? D::kI4 : packed; }

/// Lets `fill` write the elements of an output that may be packed.
void write_packed(Plan& plan, const View& out, const std::function<void(const View&)>& fill) {
  if (out.type != D::kI32) return fill(out);
  const View words = is_contiguous(out) ? out : plan.temporary(out.type, out.shape);
  Dims shape = out.shape;
  shape.back() *= kNibblesInWord;
  View nibbles = reshaped(retyped(words, D::kI4), shape);
  nibbles.offset *= kNibblesInWord;
  fill(nibbles);
  if (!is_contiguous(out)) copy_elements(plan, words, out);
}

/// round(x * scale + offset), or with x / scale, where the scale runs along one axis. The parameters are the
/// first three.
struct Affine {
  enum class Scaling : uint8_t { kMultiply, kMultiplyTwice, kDivide };

  Affine(const Args& given, Scaling how, Encoding to) : args(given), scaling(how), encoding(to) {
    const View& x = args.tensor(0);
    const View& scale = args.tensor(1);
    require(is_float(x.type) && is_float(scale.type), "x and its scale must be floats");
    require(!x.shape.empty(), "x must have at least one dimension");
    const int64_t count = count_of(scale.shape);
    along.assign(x.shape.size(), 1);
    if (count != 1 || scaling != Scaling::kDivide) {
      const size_t axis = axis_of(args.integer("axis"), x.shape.size(), "axis");
      along[axis] = count;
      require(count == 1 || count == x.shape[axis],
              "the scale must have one element, or one for each along axis");
    }
    require(scale.shape.size() == 1 || scale.shape == along,
            "the scale must be a vector, or have 1 on all but axis");
    require(!args.has(2) || args.tensor(2).shape == scale.shape,
            fmt::format("{} must have the scale's shape", args[2].name));
  }

  void add_launch(Plan& plan, const View& out) const {
    Operands inputs{{args[0].name, args.tensor(0)}};
    for (size_t i = 1; i < (args.has(2) ? 3 : 2); ++i) {
      View vector = args.tensor(i);
      if (vector.shape != along)
        vector = {vector.storage, vector.type, along, Dims(along.size(), vector.strides[0]), vector.offset};
      inputs.push_back({args[i].name, vector});
    }
    map_elements(plan, "Quantise", inputs, {{"y", out}}, 0, [&](Elements& at) {
      const Reg scale = at.get(1, D::kF32);
      Reg value = scaling == Scaling::kDivide ? at.get(0, D::kF32) / scale : at.get(0, D::kF32) * scale;
      if (scaling == Scaling::kMultiplyTwice) value = value * scale;
      const Reg code = encoding.of(args.has(2) ? value + at.get(2, D::kF32) : value);
      at.put(0, code, code.dtype());
    });
  }

  Expected reference() const {
    const Array& x = args.array(0);
    const auto spread = [&](size_t i) {
      return broadcast_to(Array{D::kF32, along, args.array(i).values}, x.shape).values;
    };
    const std::vector<Real> scales = spread(1);
    const std::vector<Real> offsets = args.has(2) ? spread(2) : std::vector<Real>(scales.size());
    Expected y;
    for (size_t i = 0; i < scales.size(); ++i) {
      Real value =
          as_type(scaling == Scaling::kDivide ? x.values[i] / scales[i] : x.values[i] * scales[i], D::kF32);
      if (scaling == Scaling::kMultiplyTwice) value = as_type(value * scales[i], D::kF32);
      const Real offset = as_type(offsets[i], D::kF32);
      // Products and sums are rounded correctly. A quotient is within an ULP, and takes denormals for zero.
      const Interval scaled = scaling == Scaling::kDivide ? near(value, 1) : exactly(value);
      const auto denormal = [](Real v) { return v != 0 && std::abs(v) < kTiny; };
      const bool flushed = scaling == Scaling::kDivide && (denormal(x.values[i]) || denormal(scales[i]));
      y.values.push_back(flushed ? kAnything
                                 : encoding.reference(as_type(
                                       Interval{scaled.low + offset, scaled.high + offset}, D::kF32)));
    }
    return y;
  }

  const Args& args;
  Scaling scaling;
  Encoding encoding;
  /// The scale's shape, with x's rank.
  Dims along;
};

Affine quantize(const Args& args) {
  const DType type = target_in(args.dtype("dtype"), kFp8 | set_of(D::kI8, D::kU8, D::kI32), "dtype");
  return {args, Affine::Scaling::kDivide, {type}};
}

Affine ascend_quant(const Args& args) {
  Encoding encoding{element_of(target_in(args.dtype("dstType"), kPackedTargets, "dstType"))};
  const std::string mode = args.has("roundMode") ? args.text("roundMode") : "round";
  const bool whole = !is_float(encoding.type);
  if (whole && mode == "ceil") encoding.mode = RoundMode::kCeil;
  if (whole && mode == "floor") encoding.mode = RoundMode::kFloor;
  if (whole && mode == "trunc") encoding.mode = RoundMode::kTrunc;
  if (encoding.type == D::kHF8 && mode == "hybrid") encoding.mode = RoundMode::kHybrid;
  require(mode == "round" || encoding.mode != Encoding{encoding.type}.mode,
          "roundMode must be round; or ceil, floor or trunc for integers; or hybrid for hif8");
  const size_t rank = args.tensor("x").shape.size();
  require(axis_of(args.integer("axis"), rank, "axis") + 2 >= rank, "axis must be one of the last two");
  return {args, args.flag("sqrtMode") ? Affine::Scaling::kMultiplyTwice : Affine::Scaling::kMultiply,
          encoding};
}

Expected as_packed(Expected y, DType output) {
  if (output == D::kI32) y.packs = D::kI4;
  return y;
}

std::vector<Result> dynamic_results(const Args& args) {
  const View& x = args.tensor("x");
  require(x.shape.size() >= 2, "x must have at least two dimensions");
  if (args.has(1))
    require(args.tensor(1).type == x.type && args.tensor(1).shape == Dims{x.shape.back()},
            "smoothScalesOptional must be like one row of x");
  Result y = packed_result(
      args.has("yOut") ? target_in(args.tensor("yOut").type, kPackedTargets, "yOut") : D::kI8, x.shape);
  if (y.type == D::kI8) y.or_types = kFp8;
  return {y, {D::kF32, {x.shape.begin(), x.shape.end() - 1}}};
}

void dynamic_quant(Plan& plan, const Args& args) {
  const View& x = args.tensor("x");
  const View scales = unsqueezed(args.tensor("scaleOut"), x.shape.size() - 1);
  if (x.shape.back() == 0) return fill_elements(plan, scales, 0);
  Operands inputs{{"x", x}};
  if (args.has(1)) inputs.push_back({"smooth", args.tensor(1)});
  const auto value = [&](const RowElements& row) {
    return args.has(1) ? row.get(0) * row.get(1) : row.get(0);
  };
  write_packed(plan, args.tensor("yOut"), [&](const View& y) {
    const Encoding encoding{y.type};
    const RowTotal scale{
        RowTotal::Kind::kMax, [&](const RowElements& row) { return vf::abs(value(row)); },
        [&](const Reg& most, const auto& /*earlier*/) { return most * (1 / encoding.largest()); }};
    map_rows(plan,
             {.name = "DynamicQuant",
              .shape = x.shape,
              .axes = {x.shape.size() - 1},
              .inputs = inputs,
              .totals = {scale},
              .outputs = {{"y", y}},
              .map = [&](const RowElements& row) { row.put(0, encoding.of(value(row) / row.totals[0])); },
              .row_outputs = {{"scale", scales}},
              .row_values = [](const std::vector<Reg>& totals) { return totals; }});
  });
}

std::vector<Expected> dynamic_reference(const Args& args) {
  Array x = args.array("x");
  const Encoding encoding{element_of(args.tensor("yOut").type)};
  for (size_t i = 0; args.has(1) && i < x.values.size(); ++i)
    x.values[i] = as_type(x.values[i] * args.array(1).values[i % x.shape.back()], D::kF32);
  Expected y;
  Expected scales;
  for (const std::vector<size_t>& row : rows_of(x.shape, {x.shape.size() - 1})) {
    Real most = 0;
    for (const Real value : pick(x, row)) most = std::isnan(value) ? value : std::max(most, std::abs(value));
    const Real scale = most / encoding.largest();
    scales.values.push_back(near(scale, 1));
    // Division takes a denormal for zero.
    for (const Real value : pick(x, row)) {
      const bool flushed = value != 0 && std::min(std::abs(value), scale / 2) < kTiny;
      y.values.push_back(flushed ? kAnything : encoding.reference(near(value / scale, 3)));
    }
  }
  return {as_packed(y, args.tensor("yOut").type), scales};
}

}  // namespace

OperatorList quantisation_operators() {
  return {
      {.name = "Quantize",
       .summary = "round(x / scales + zeroPoints), saturated, as i8, ui8, i32 or an 8-bit float",
       .types = sets::kFloats | set_of(D::kI8, D::kU8, D::kI32),
       .infer =
           [](const Args& args) {
             return std::vector<Result>{{quantize(args).encoding.type, args.tensor("x").shape}};
           },
       .plan = [](Plan& plan, const Args& args) { quantize(args).add_launch(plan, args.tensor("out")); },
       .reference = [](const Args& args) { return std::vector{quantize(args).reference()}; },
       .defaults = {"dtype=i8", "axis=-1"},
       .limits = "Only zeroPoints may be integers"},
      {.name = "AscendQuantV3",
       .summary = "round(x * scale + offset), saturated, as i8, i4, eight i4 to an i32, or an 8-bit float",
       .types = sets::kFloats,
       .infer =
           [](const Args& args) {
             ascend_quant(args);
             return std::vector{packed_result(args.dtype("dstType"), args.tensor("x").shape)};
           },
       .plan =
           [](Plan& plan, const Args& args) {
             write_packed(plan, args.tensor("y"),
                          [&](const View& y) { ascend_quant(args).add_launch(plan, y); });
           },
       .reference =
           [](const Args& args) {
             return std::vector{as_packed(ascend_quant(args).reference(), args.dtype("dstType"))};
           },
       .outputs = {"y"},
       .defaults = {"sqrtMode=false", "roundMode=round", "dstType=2", "axis=-1"},
       .limits = "dstType is an aclDataType: 2, 29, 3, 34, 35 or 36"},
      {.name = "DynamicQuant",
       .summary = "Each row divided by its own scale, max(abs(row)) over the largest value of yOut's type",
       .types = set_of(D::kF16, D::kBF16),
       .infer = dynamic_results,
       .plan = dynamic_quant,
       .reference = dynamic_reference,
       .outputs = {"yOut", "scaleOut"},
       .limits = "yOut is i8, i4, eight i4 to an i32, or an 8-bit float"},
  };
}

}  // namespace aivsim
