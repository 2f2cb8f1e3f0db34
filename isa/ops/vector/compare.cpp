// Comparisons into masks.
#include "isa/ops/vector/lanewise.h"

namespace aivsim {
namespace {

// Every mode is a set of these outcomes, so one loop per type serves all six.
constexpr uint8_t kLess = 1;
constexpr uint8_t kEqual = 2;
constexpr uint8_t kGreater = 4;
constexpr uint8_t kUnordered = 8;
constexpr std::array<uint8_t, 6> kOutcomes{
    kEqual, kLess | kGreater | kUnordered, kLess, kLess | kEqual, kGreater, kGreater | kEqual};

template <class L>
void compare_lanes(Context& x) {
  using Stored = typename L::Stored;
  VReg spare;
  const Values<L> a(x.v(0));
  const Values<L> b(vector_operand<L>(x, 1, spare));
  const auto wanted = [&](uint8_t outcome) -> Stored {
    return (kOutcomes[x.attr(0)] & outcome) != 0 ? 1 : 0;
  };
  const Stored less = wanted(kLess);
  const Stored equal = wanted(kEqual);
  const Stored greater = wanted(kGreater);
  const Stored unordered = wanted(kUnordered);
  VReg flags;
  for (size_t i = 0; i < kLanesOf<L>; ++i) {
    const auto lhs = a[i];
    const auto rhs = b[i];
    const Stored level = lhs == rhs ? equal : unordered;
    const Stored not_less = lhs > rhs ? greater : level;
    flags.set<Stored>(i, lhs < rhs ? less : not_less);
  }
  Mask result = low_bits(flags);
  for (size_t w = 0; w < result.words.size(); ++w) result.words[w] &= x.mask(2).words[w];
  x.out_p() = result;
}

OpInfo comparison(const char* name, const char* syntax, std::string_view summary) {
  return {.name = name,
          .syntax = syntax,
          .types = sets::kNumbers,
          .attrs = {{"cmp_mode", "eq ne lt le gt ge"}},
          .timing = "vcmp",
          .flow = Flow::kLanewise,
          .summary = summary,
          .bind = [](const Form& form) {
            return visit_lane<sets::kNumbers>(form.type,
                                              []<class L>(L) { return simd::dispatch<compare_lanes<L>>(); });
          }};
}

}  // namespace

OpList compare_ops() {
  return {
      comparison("pto.vcmp", "%lhs:V, %rhs:V, %mask:M, @cmp_mode -> M",
                 "Compares active lanes; only `ne` holds for NaN"),
      comparison("pto.vcmps", "%input:V, %scalar:S, %mask:M, @cmp_mode -> M", "As vcmp, against a scalar"),
  };
}

}  // namespace aivsim
