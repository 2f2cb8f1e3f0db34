// Sums, means and extremes over any axes.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "kernels/host/reference.h"
#include "kernels/tiling/elementwise.h"
#include "kernels/tiling/promotion.h"
#include "kernels/tiling/reduction.h"

namespace aivsim {
namespace {

using Kind = RowTotal::Kind;

constexpr DTypeSet kNumbers = kCommonTypes & ~set_of(DType::kBool);
// Every prototype has the axes and the flag that keeps them in these places, under various names.
constexpr size_t kAxes = 1;
constexpr size_t kKeep = 2;

/// In rising order. An empty list means all, and a scalar has none.
std::vector<size_t> axes_in(const Args& args) {
  const size_t rank = args.tensor("self").shape.size();
  const std::string& name = args[kAxes].name;
  const bool single = std::holds_alternative<Number>(args[kAxes].value);
  std::vector<size_t> axes;
  for (const int64_t axis : single ? Dims{args.integer(kAxes)} : args.integers(kAxes))
    axes.push_back(axis_of(axis, rank, name));
  std::sort(axes.begin(), axes.end());
  if (const auto twice = std::adjacent_find(axes.begin(), axes.end()); twice != axes.end())
    throw Refusal(Refusal::kInvalid, "{} names axis {} twice", name, *twice);
  return axes.empty() || rank == 0 ? other_axes(rank, {}) : axes;
}

/// The elements that go into each result.
int64_t count_in(const Args& args) {
  int64_t count = 1;
  for (const size_t axis : axes_in(args)) count *= args.tensor("self").shape[axis];
  return count;
}

std::vector<Result> reduced(const Args& args, DType type, DTypeSet or_types = 0) {
  const Dims& whole = args.tensor("self").shape;
  Dims shape = args.flag(kKeep) ? Dims(whole.size(), 1) : Dims{};
  for (const size_t axis : other_axes(whole.size(), axes_in(args)))
    (args.flag(kKeep) ? shape[axis] : shape.emplace_back()) = whole[axis];
  return {{type, shape, or_types, shape.empty() ? Result::Fit::kSameCount : Result::Fit::kExactly}};
}

void require_elements(const Args& args) {
  if (count_in(args) == 0)
    throw Refusal(Refusal::kInvalid, "{} takes in an axis of self that is empty", args[kAxes].name);
}

DType dtype_among(const Args& args, DTypeSet types) {
  const DType type = args.dtype("dtype");
  if (contains(types, type)) return type;
  throw Refusal(Refusal::kInvalid, "dtype is {}, but must be one of {}", name_of(type), to_string(types));
}

View out_with_axes(const Args& args) {
  View out = args.tensor("out");
  if (args.flag(kKeep)) return out;
  for (const size_t axis : axes_in(args)) out = unsqueezed(out, axis);
  return out;
}

void reduce(Plan& plan, const Args& args, const Reduction& reduction, Real of_nothing = 0) {
  const View& self = args.tensor("self");
  if (count_of(self.shape) == 0) return fill_elements(plan, args.tensor("out"), of_nothing);
  reduce_axes(plan, reduction, self, axes_in(args), out_with_axes(args));
}

/// The reference, given that of one row.
template <class Formula>
std::vector<Expected> each_row(const Args& args, const Formula& formula) {
  const Array& self = args.array("self");
  Expected out;
  for (const std::vector<size_t>& row : rows_of(self.shape, axes_in(args)))
    out.values.push_back(formula(pick(self, row)));
  return {out};
}

/// Rounding errors grow with the root of the count, in proportion to the terms' magnitudes. If those add up
/// to more than f32 holds, the order of the terms decides what overflows.
Interval float_sum(const std::vector<Real>& row, DType type, Real divisor) {
  Real sum = 0;
  Real size = 0;
  for (const Real element : row) {
    const Real term = as_type(element, type);
    sum += term;
    size += std::isfinite(term) ? std::abs(term) : 0;
  }
  if (size > FLT_MAX && !std::isnan(sum)) return kAnything;
  const Real ulps = 2 + std::sqrt(static_cast<Real>(row.size())) / 8;
  return as_type(near(sum / divisor, 1, ulps * kUlp * size / divisor), type);
}

/// Wraps at 64 bits.
Real integer_sum(const std::vector<Real>& row, DType type) {
  uint64_t sum = 0;
  for (const Real element : row) sum += static_cast<uint64_t>(static_cast<int64_t>(as_type(element, type)));
  return static_cast<int64_t>(sum);
}

/// What holds the sum of self's elements, once they are cast to `type`, without wrapping sooner than i64.
DType exact_sum_type(const Args& args, DType type) {
  const DType from = args.tensor("self").type;
  const unsigned bits = std::min(bits_of(from), bits_of(type));
  return !is_float(from) && bits < 32 && count_in(args) < int64_t{1} << (31 - bits) ? DType::kI32
                                                                                    : DType::kI64;
}

void sum(Plan& plan, const Args& args) {
  const DType type = args.dtype("dtype");
  Reduction reduction{"ReduceSum", type == DType::kBool ? Kind::kMax : Kind::kSum, compute_type(type), type};
  // Instructions on i64 are emulated, and slow.
  if (type == DType::kI64 && exact_sum_type(args, type) == DType::kI32)
    reduction.type = reduction.element_type = DType::kI32;
  reduce(plan, args, reduction);
}

std::vector<Expected> sum_reference(const Args& args) {
  const DType type = args.dtype("dtype");
  const bool from_floats = is_float(args.tensor("self").type);
  return each_row(args, [&](const std::vector<Real>& row) {
    if (is_float(type)) return float_sum(row, type, 1);
    // C++ leaves the cast of a float undefined if the integer type cannot hold it.
    const auto undefined = [&](Real element) { return as_type(element, type) != std::trunc(element); };
    if (from_floats && type != DType::kBool && std::any_of(row.begin(), row.end(), undefined))
      return kAnything;
    return exactly(integer_sum(row, type));
  });
}

std::vector<Result> mean_results(const Args& args) {
  const DType type = dtype_among(args, cast_targets(args.tensor("self").type) & kNumbers);
  return reduced(args, type, cast_targets(type));
}

void mean(Plan& plan, const Args& args) {
  const DType type = args.dtype("dtype");
  const DType out = args.tensor("out").type;
  const DType total = is_float(type) ? DType::kF32 : exact_sum_type(args, type);
  const auto divide = [&](const Reg& sum) {
    const Reg quotient = sum / count_in(args);
    return is_float(type) && out != type ? convert(convert(quotient, type), total) : quotient;
  };
  reduce(plan, args, {"Mean", Kind::kSum, total, type == DType::kI64 ? total : type, divide},
         is_float(out) ? NAN : 0);
}

std::vector<Expected> mean_reference(const Args& args) {
  const DType type = args.dtype("dtype");
  return each_row(args, [&](const std::vector<Real>& row) {
    const auto count = static_cast<Real>(row.size());
    if (row.empty()) return exactly(NAN);
    return is_float(type) ? float_sum(row, type, count) : exactly(std::trunc(integer_sum(row, type) / count));
  });
}

/// The first NaN, or else the first greatest or least element.
size_t place_of_extreme(const std::vector<Real>& row, Kind kind) {
  auto found = std::find_if(row.begin(), row.end(), [](Real element) { return std::isnan(element); });
  if (found == row.end())
    found = kind == Kind::kMax ? std::max_element(row.begin(), row.end())
                               : std::min_element(row.begin(), row.end());
  return found - row.begin();
}

Operator extreme(const char* name, const char* summary, Kind kind) {
  return {.name = name,
          .summary = summary,
          .types = kCommonTypes,
          .infer =
              [](const Args& args) {
                require_elements(args);
                return reduced(args, args.tensor("self").type);
              },
          .plan =
              [=](Plan& plan, const Args& args) {
                const DType type = compute_type(args.tensor("self").type);
                reduce(plan, args, {name, kind, type, type});
              },
          .reference =
              [=](const Args& args) {
                return each_row(args, [&](const std::vector<Real>& row) {
                  return exactly(row[place_of_extreme(row, kind)]);
                });
              },
          .defaults = {"dim=[]", "keepDim=false"}};
}

std::vector<Result> arg_max_results(const Args& args) {
  if (count_in(args) > INT32_MAX)
    throw Refusal(Refusal::kInvalid, "dim has {} elements; the most is {}", count_in(args), INT32_MAX);
  return reduced(args, DType::kI64, set_of(DType::kI32));
}

void arg_max(Plan& plan, const Args& args) {
  const View& self = args.tensor("self");
  if (count_of(self.shape) == 0) return;
  if (self.shape.empty()) return fill_elements(plan, args.tensor("out"), 0);
  locate_maximum(plan, self, axes_in(args)[0], out_with_axes(args));
}

std::vector<Expected> arg_max_reference(const Args& args) {
  return each_row(args, [](const std::vector<Real>& row) {
    return row.empty() ? kAnything : exactly(place_of_extreme(row, Kind::kMax));
  });
}

}  // namespace

OperatorList reductions_operators() {
  return {{.name = "ReduceSum",
           .summary = "the sum over dims, or over all axes if there are none, of self cast to dtype",
           .types = kCommonTypes,
           .infer = [](const Args& args) { return reduced(args, dtype_among(args, kCommonTypes)); },
           .plan = sum,
           .reference = sum_reference,
           .defaults = {"dims=[]", "keepDims=false", "dtype=f32"},
           .limits = "Floats add up in f32"},
          {.name = "Mean",
           .summary = "the mean over dim, or over all axes if it is empty, of self cast to dtype",
           .types = kNumbers,
           .infer = mean_results,
           .plan = mean,
           .reference = mean_reference,
           .defaults = {"dim=[]", "keepDim=false", "dtype=f32"},
           .limits = "Floats add up in f32. An integer dtype divides a 64-bit sum and truncates; the vendor "
                     "gives no rule for it"},
          extreme("Amax", "the maximum over dim, or over all axes if it is empty; NaN wins", Kind::kMax),
          extreme("Amin", "the minimum over dim, or over all axes if it is empty; NaN wins", Kind::kMin),
          {.name = "ArgMax",
           .summary = "the index along dim of the first NaN, or else of the first maximum",
           .types = kNumbers | set_of(DType::kU16),
           .infer = arg_max_results,
           .plan = arg_max,
           .reference = arg_max_reference,
           .defaults = {"dim=-1", "keepdim=false"},
           .limits = "dim has fewer than 2^31 elements. If it has none, out is not written"}};
}

}  // namespace aivsim
