// Sums, extremes and histograms across lanes.
#include "isa/numerics/convert.h"
#include "isa/numerics/saturate.h"
#include "isa/ops/vector/lanewise.h"

namespace aivsim {
namespace {

constexpr DTypeSet kReduced = (sets::kInts & ~sets::kInt8) | sets::kHalfAndSingle;

/// Adds neighbours, then neighbouring sums, until each `Bytes` of the input (two lanes if 0) has one sum.
/// Narrow integers add up in twice their width.
template <class L, size_t Bytes>
void sum_tree(Context& x) {
  using Stored = typename L::Stored;
  constexpr size_t kLanes = kVectorBytes / sizeof(Stored);
  constexpr size_t kSums = Bytes == 0 ? kLanes / 2 : kVectorBytes / Bytes;
  VReg input = x.v(0);
  zero_inactive(input, x.mask(1), sizeof(Stored));
  VReg out{};
  if constexpr (std::is_integral_v<typename L::Value>) {
    for (size_t group = 0; group < kSums; ++group) {
      uint64_t sum = 0;
      for (size_t i = 0; i < kLanes / kSums; ++i)
        sum += static_cast<uint64_t>(int64_t{0} + input.get<Stored>(group * (kLanes / kSums) + i));
      out.set_lane(group, sizeof(Stored) < 4 ? 2 * sizeof(Stored) : sizeof(Stored), sum);
    }
  } else {
    for (size_t count = kLanes / 2; count >= kSums; count /= 2) {
      for (size_t i = 0; i < count; ++i) {
        input.set(i, L::store(L::load(input.get<Stored>(2 * i)) + L::load(input.get<Stored>(2 * i + 1))));
      }
      if (!std::is_same_v<L, F16Lane> || !x.specials->ctrl.floats_saturate()) continue;
      for (size_t i = 0; i < count; ++i) input.set(i, saturated_f16(input.get<uint16_t>(i)));
    }
    std::memcpy(out.data(), input.data(), kSums * sizeof(Stored));
  }
  x.out_v() = out;
}

template <DTypeSet Types, size_t Bytes>
Binding bind_sum(const Form& form) {
  return visit_lane<Types>(form.type, []<class L>(L) { return Binding{sum_tree<L, Bytes>}; });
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
  const Mask active = x.mask(1);
  VReg input;
  input.fill(static_cast<uint64_t>(O::identity()), kWidth);
  merge_lanes(input, x.v(0), active, kWidth);
  VReg out{};
  Mask ties;
  for (size_t first = 0; first < kVectorBytes / kWidth; first += kGroup) {
    typename O::Key best = 0;
    for (size_t i = first; i < first + kGroup; ++i) best = std::max(best, O::key(input.get<Stored>(i)));
    const auto wins = [&](size_t i) {
      return O::key(input.get<Stored>(i)) == best && active.lane(i, kWidth);
    };
    size_t index = first;
    while (index < first + kGroup && !wins(index)) ++index;
    if (index == first + kGroup) index = first;
    out.set(first / kGroup, L::store(L::load(input.get<Stored>(index))));
    if constexpr (Kind == Extreme::kWithIndex) out.set_lane(1, kWidth, index);
    if constexpr (Kind == Extreme::kWithMask) {
      for (size_t i = 0; i < kGroup; ++i) {
        // Zeros of either sign match.
        const bool equal = L::load(input.get<Stored>(i)) == L::load(input.get<Stored>(index));
        ties.set_bit(i * kWidth, wins(i) || (equal && active.lane(i, kWidth)));
      }
    }
  }
  x.out_v() = out;
  if constexpr (Kind == Extreme::kWithMask) x.out_p(1) = ties;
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
            return visit_lane<kTypes>(form.type,
                                      []<class L>(L) { return Binding{find_extreme<L, Greatest, Kind>}; });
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
