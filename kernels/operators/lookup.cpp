// Operators that pick slices by their indices.
#include "kernels/families/gather.h"
#include "kernels/host/reference.h"
#include "kernels/tiling/promotion.h"
#include "kernels/tiling/slabs.h"

namespace aivsim {
namespace {

/// The parameters' names. Without a `dim`, the slices are the table's rows.
struct Lookup {
  const char* table;
  const char* index;
  bool has_dim;
  NegativeIndex negative = NegativeIndex::kFaults;

  size_t axis(const Args& args) const {
    return has_dim ? axis_of(args.integer("dim"), args.tensor(table).shape.size()) : 0;
  }

  /// The table, with `picked` in the place of the axis.
  Result result(const Args& args, const Dims& picked) const {
    const View& from = args.tensor(table);
    const DType index_type = args.tensor(index).type;
    if (index_type != DType::kI32 && index_type != DType::kI64)
      throw Refusal(Refusal::kInvalid, "{} is {}, but must be i32 or i64", index, name_of(index_type));
    const auto at = static_cast<ptrdiff_t>(axis(args));
    Dims shape = from.shape.empty() ? Dims{1} : from.shape;
    shape.insert(shape.erase(shape.begin() + at), picked.begin(), picked.end());
    if (count_of(from.shape) == 0 && count_of(shape) != 0)
      throw Refusal(Refusal::kInvalid, "dimension {} of {} is empty, so no index is in range", at, table);
    return {from.type, shape};
  }

  std::vector<Expected> reference(const Args& args) const {
    const Array& from = args.array(table);
    const Slabs slabs(from.shape, axis(args));
    Expected out;
    for (int64_t slab = 0; slab < slabs.outer; ++slab) {
      for (const Real given : args.array(index).values) {
        const Real picked =
            given < 0 && negative == NegativeIndex::kFromTheEnd ? given + slabs.extent : given;
        const bool in_range = picked >= 0 && picked < slabs.extent;
        const int64_t row = in_range ? slab * slabs.extent + static_cast<int64_t>(picked) : 0;
        for (int64_t i = 0; i < slabs.inner; ++i)
          out.values.push_back(in_range ? exactly(from.values[row * slabs.inner + i]) : kAnything);
      }
    }
    return {out};
  }
};

constexpr Lookup kRowsOfWeight{"weight", "indices", false};
constexpr Lookup kSlicesOfSelf{"self", "index", true};
/// The vendor's page for GatherV2 forbids negative indices, but its code and its example take them.
constexpr Lookup kSlicesFromEitherEnd{"self", "index", true, NegativeIndex::kFromTheEnd};

Result embedding_result(const Args& args) {
  const size_t rank = args.tensor("weight").shape.size();
  if (rank != 2) throw Refusal(Refusal::kInvalid, "weight has {} dimensions, but must have 2", rank);
  return kRowsOfWeight.result(args, args.tensor("indices").shape);
}

Result gather_result(const Args& args) {
  const Dims& picked = args.tensor("index").shape;
  Result result = kSlicesFromEitherEnd.result(args, picked);
  // The vendor describes a scalar index both as dropping the axis and as a list of one.
  if (picked.empty()) result.fit = Result::Fit::kSameCount;
  return result;
}

Result index_select_result(const Args& args) {
  const Dims& picked = args.tensor("index").shape;
  if (picked.size() > 1)
    throw Refusal(Refusal::kInvalid, "index has {} dimensions; the most is 1", picked.size());
  if (!args.tensor("self").shape.empty()) return kSlicesOfSelf.result(args, {count_of(picked)});
  if (count_of(picked) != 1)
    throw Refusal(Refusal::kInvalid, "self is a scalar, so index must have one element");
  return kSlicesOfSelf.result(args, {});
}

Operator lookup(const char* name, const char* summary, const Lookup& of, Result (*result)(const Args&)) {
  return {.name = name,
          .summary = summary,
          .types = kCommonTypes | sets::kInts,
          .infer = [result](const Args& args) { return std::vector{result(args)}; },
          .plan =
              [name, of](Plan& plan, const Args& args) {
                gather_slices(plan, name, {of.table, args.tensor(of.table)}, of.axis(args),
                              {of.index, args.tensor(of.index)}, of.negative, args.tensor("out"));
              },
          .reference = [of](const Args& args) { return of.reference(args); },
          .defaults = of.has_dim ? std::vector<std::string>{"dim=0"} : std::vector<std::string>{},
          .limits =
              of.negative == NegativeIndex::kFaults
                  ? "Indices are i32 or i64. One that is negative or too large faults"
                  : "Indices are i32 or i64. Negative ones count from the end, and one out of range faults"};
}

}  // namespace

OperatorList lookup_operators() {
  return {
      lookup("Embedding", "the row of weight for each index", kRowsOfWeight, embedding_result),
      lookup("GatherV2", "the slice of self along dim for each index", kSlicesFromEitherEnd, gather_result),
      lookup("IndexSelect", "the slice of self along dim for each index of a list", kSlicesOfSelf,
             index_select_result)};
}

}  // namespace aivsim
