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
void compare_lanes(VReg& out, const VReg& a, const VReg& b, const VReg& wanted) {
  using Stored = typename L::Stored;
  const uint8_t outcomes = wanted.bytes[0];
  std::array<Stored, kVectorBytes / sizeof(Stored)> flags;
  for (size_t i = 0; i < flags.size(); ++i) {
    const auto x = L::load(a.get<Stored>(i));
    const auto y = L::load(b.get<Stored>(i));
    const int ordered = (x < y ? kLess : 0) | (x == y ? kEqual : 0) | (x > y ? kGreater : 0);
    flags[i] = ((ordered == 0 ? kUnordered : ordered) & outcomes) != 0 ? 1 : 0;
  }
  std::memcpy(out.data(), flags.data(), kVectorBytes);
}

void run_compare(Context& x) {
  VReg scalar;
  const bool with_scalar = x.inst->in[1].file == RegFile::kScalar;
  if (with_scalar) scalar.fill(x.s(1), x.width());
  VReg flags;
  flags.bytes[0] = kOutcomes[x.attr(0)];
  x.inst->binding.lanes(flags, x.v(0), with_scalar ? scalar : x.v(1), flags);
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
            return visit_lane<sets::kNumbers>(form.type, []<class L>(L) {
              return Binding{run_compare, simd::dispatch<compare_lanes<L>>()};
            });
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
