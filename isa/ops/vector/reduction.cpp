// Sums, extremes and histograms across lanes.
#include "isa/numerics/convert.h"
#include "isa/numerics/saturate.h"
#include "isa/ops/vector/lanewise.h"
#include "isa/ops/vector/shuffle.h"

namespace aivsim {
namespace {

constexpr DTypeSet kReduced = (sets::kInts & ~sets::kInt8) | sets::kHalfAndSingle;

/// Kernels mostly reduce these, and only they get code for each SIMD target.
template <class L, ExecFn Exec>
Binding dispatch_common() {
  if constexpr (std::is_floating_point_v<typename L::Value> || std::is_same_v<L, IntLane<int32_t>>) {
    return simd::dispatch<Exec>();
  } else {
    return {Exec};
  }
}

/// Adds neighbours, then neighbouring sums, until `Count` lanes have become `Sums`.
template <class L, size_t Count, size_t Sums>
void add_pairs(VReg& out, const VReg& in, bool saturate) {
  using Stored = typename L::Stored;
  VReg sums;
  if (Count / 2 == Sums) assign(sums, kZeros);
  for (size_t i = 0; i < Count / 2; ++i)
    sums.set(i, L::store(L::load(in.get<Stored>(2 * i)) + L::load(in.get<Stored>(2 * i + 1))));
  if (std::is_same_v<L, F16Lane> && saturate) {
    for (size_t i = 0; i < Count / 2; ++i) sums.set(i, saturated_f16(sums.get<uint16_t>(i)));
  }
  if constexpr (Count / 2 == Sums) {
    assign(out, sums);
  } else {
    add_pairs<L, Count / 2, Sums>(out, sums, saturate);
  }
}

/// One sum for each `Bytes` of the input, or for each two lanes if 0. Narrow integers add up in twice their
/// width.
template <class L, size_t Bytes>
void sum_tree(Context& x) {
  using Stored = typename L::Stored;
  constexpr size_t kLanes = kLanesOf<L>;
  constexpr size_t kSums = Bytes == 0 ? kLanes / 2 : kVectorBytes / Bytes;
  VReg input;
  assign(input, x.v(0));
  zero_inactive(input, x.mask(1), sizeof(Stored));
  if constexpr (std::is_integral_v<typename L::Value>) {
    using Sum = Unsigned<sizeof(Stored) < 4 ? 2 * sizeof(Stored) : sizeof(Stored)>;
    VReg& out = x.out_v();
    assign(out, kZeros);
    for (size_t group = 0; group < kSums; ++group) {
      Sum sum = 0;
      for (size_t i = 0; i < kLanes / kSums; ++i) sum += input.get<Stored>(group * (kLanes / kSums) + i);
      out.set(group, sum);
    }
  } else {
    add_pairs<L, kLanes, kSums>(x.out_v(), input, x.specials->ctrl.floats_saturate());
  }
}

template <DTypeSet Types, size_t Bytes>
Binding bind_sum(const Form& form) {
  return visit_lane<Types>(form.type, []<class L>(L) { return dispatch_common<L, sum_tree<L, Bytes>>(); });
}

std::string check_sum(const Form& form, const Signature& /*types*/) {
  const bool widens = !is_float(form.type) && form.width < 4;
  const bool fits =
      widens ? !is_float(form.type2) && bytes_of(form.type2) == 2U * form.width : form.type2 == form.type;
  if (fits) return {};
  return widens ? fmt::format("the sum of {} lanes is a {}-bit integer", name_of(form.type), 16 * form.width)
                : "the result must have the type of the input";
}

/// Maps lanes to unsigned keys in which the wanted extreme is the greatest, and NaN greater still.
template <class L, bool Greatest>
struct Order {
  using Stored = typename L::Stored;
  using Key = std::make_unsigned_t<Stored>;
  static constexpr bool kFloat = std::is_floating_point_v<typename L::Value>;
  static constexpr Key kSign = Key{1} << (8 * sizeof(Key) - 1);
  static constexpr Key kAll = std::numeric_limits<Key>::max();

  static Key key(Stored lane) {
    const auto bits = static_cast<Key>(lane);
    Key rising = std::is_signed_v<Stored> ? bits ^ kSign : bits;
    if constexpr (kFloat) {
      if ((bits & ~kSign) > L::kExponent) return kAll;
      rising = (bits & kSign) != 0 ? ~bits : bits | kSign;
    }
    return Greatest ? rising : ~rising;
  }

  /// The inverse of key(); a NaN comes back as the canonical one.
  static Stored lane(Key of) {
    const Key rising = Greatest ? of : ~of;
    if constexpr (kFloat) {
      if (of == kAll) return kAll / 2;
      return (rising & kSign) != 0 ? rising ^ kSign : ~rising;
    }
    return std::is_signed_v<Stored> ? rising ^ kSign : rising;
  }

  /// What an inactive lane counts as.
  static Stored identity() {
    if constexpr (kFloat) return Greatest ? L::kExponent | kSign : L::kExponent;
    return Greatest ? std::numeric_limits<Stored>::min() : std::numeric_limits<Stored>::max();
  }
};

enum class Extreme : uint8_t { kWithIndex, kWithMask, kPerBlock };

template <class L, bool Greatest, Extreme Kind>
void find_extreme(Context& x) {
  using Stored = typename L::Stored;
  using O = Order<L, Greatest>;
  constexpr size_t kWidth = sizeof(Stored);
  constexpr size_t kGroup = (Kind == Extreme::kPerBlock ? kBlockBytes : kVectorBytes) / kWidth;
  using Key = typename O::Key;
  const Mask active = x.mask(1);
  VReg input;
  input.fill(static_cast<uint64_t>(O::identity()), kWidth);
  select_lanes(input, x.v(0), input, active, kWidth);
  VReg keys;
  for (size_t i = 0; i < kLanesOf<L>; ++i) keys.set(i, O::key(input.get<Stored>(i)));
  VReg& out = x.out_v();
  assign(out, kZeros);
  Key best = 0;
  for (size_t group = 0; group < kLanesOf<L> / kGroup; ++group) {
    best = 0;
    for (size_t i = 0; i < kGroup; ++i) best = std::max(best, keys.get<Key>(group * kGroup + i));
    out.set(group, O::lane(best));
  }
  const auto active_where = [&](auto holds) {
    VReg flags;
    for (size_t i = 0; i < kLanesOf<L>; ++i) flags.set<Key>(i, holds(i) ? 1 : 0);
    Mask found = low_bits(flags);
    for (size_t w = 0; w < found.words.size(); ++w) found.words[w] &= active.words[w];
    return found;
  };
  if constexpr (Kind == Extreme::kWithIndex) {
    const Mask winners = active_where([&](size_t i) { return keys.get<Key>(i) == best; });
    out.set<Key>(1, winners.find(0, true) % kVectorBytes / kWidth);
  } else if constexpr (Kind == Extreme::kWithMask) {
    // Zeros of either sign match.
    const auto value = L::load(O::lane(best));
    x.out_p(1) = active_where(
        [&](size_t i) { return keys.get<Key>(i) == best || L::load(input.get<Stored>(i)) == value; });
  }
}

template <bool Greatest, Extreme Kind>
OpInfo extreme(const char* name, std::string_view summary) {
  constexpr DTypeSet kTypes =
      Kind == Extreme::kWithMask ? (kReduced | sets::kInt8) & ~sets::kInt64 : kReduced;
  return {.name = name,
          .syntax = Kind == Extreme::kWithMask ? "%input:V, %mask:M -> V, M" : kUnary,
          .types = kTypes,
          .timing = Kind == Extreme::kPerBlock ? "vcgmax" : "vcmax",
          .flow = Flow::kReduce,
          .summary = summary,
          .bind = [](const Form& form) {
            return visit_lane<kTypes>(
                form.type, []<class L>(L) { return dispatch_common<L, find_extreme<L, Greatest, Kind>>(); });
          }};
}

template <bool Cumulative>
void histogram(Context& x) {
  constexpr size_t kBins = 128;
  if (x.s(3) > 1)
    throw KernelFault(kinds::kInvalidOperand, "the half must be 0 or 1, not {}",
                      static_cast<int64_t>(x.s(3)));
  std::array<uint16_t, 2 * kBins> counts{};
  for (size_t i = 0; i < kVectorBytes; ++i) counts[x.v(1).bytes[i]] += x.mask(2).bit(i) ? 1 : 0;
  for (size_t bin = 1; Cumulative && bin < counts.size(); ++bin) counts[bin] += counts[bin - 1];
  for (size_t i = 0; i < kBins; ++i)
    x.out_v().set<uint16_t>(i, x.v(0).get<uint16_t>(i) + counts[x.s(3) * kBins + i]);
}

OpInfo histogram_op(const char* name, ExecFn exec, std::string_view summary) {
  return {.name = name,
          .syntax = "%bins:W, %input:V, %mask:M, %half:I -> W",
          .types = sets::kInt8,
          .timing = "vhistogram",
          .flow = Flow::kReduce,
          .summary = summary,
          .exec = exec,
          .check = [](const Form& form, const Signature&) -> std::string {
            return contains(sets::kInt16, form.type2) ? "" : "the bins must be 16-bit integers";
          },
          .pinned = true};
}

}  // namespace

OpList reduction_ops() {
  constexpr DTypeSet kSummed = kReduced | sets::kInt8;
  constexpr DTypeSet kBlockSummed = kReduced & ~sets::kInt64;
  return {
      {.name = "pto.vcadd",
       .syntax = "%input:V, %mask:M -> W",
       .types = kSummed,
       .timing = "vcadd",
       .flow = Flow::kReduce,
       .summary = "Tree sum in lane 0; 8- and 16-bit integers widen",
       .bind = bind_sum<kSummed, kVectorBytes>,
       .check = check_sum},
      {.name = "pto.vcgadd",
       .syntax = kUnary,
       .types = kBlockSummed,
       .timing = "vcgadd",
       .flow = Flow::kReduce,
       .summary = "Tree sum of each 32-byte block in lanes 0 to 7; 16-bit integers give 32-bit sums",
       .bind = bind_sum<kBlockSummed, kBlockBytes>},
      {.name = "pto.vcpadd",
       .syntax = kUnary,
       .types = sets::kHalfAndSingle,
       .timing = "vcpadd",
       .flow = Flow::kReduce,
       .summary = "Sums of adjacent pairs in the low half",
       .bind = bind_sum<sets::kHalfAndSingle, 0>},
      extreme<true, Extreme::kWithIndex>("pto.vcmax",
                                         "The first maximum or NaN in lane 0, and its index in lane 1"),
      extreme<false, Extreme::kWithIndex>("pto.vcmin",
                                          "The first minimum or NaN in lane 0, and its index in lane 1"),
      extreme<true, Extreme::kPerBlock>("pto.vcgmax", "The maximum of each 32-byte block in lanes 0 to 7"),
      extreme<false, Extreme::kPerBlock>("pto.vcgmin", "The minimum of each 32-byte block in lanes 0 to 7"),
      extreme<true, Extreme::kWithMask>("pto.vcbmax",
                                        "The maximum in lane 0, and the mask of the lanes that hold it"),
      extreme<false, Extreme::kWithMask>("pto.vcbmin",
                                         "The minimum in lane 0, and the mask of the lanes that hold it"),
      histogram_op("pto.dhistv2", histogram<false>,
                   "Adds to bin i the number of bytes equal to 128 * half + i"),
      histogram_op("pto.chistv2", histogram<true>, "Adds to bin i the number of bytes up to 128 * half + i"),
  };
}

}  // namespace aivsim
