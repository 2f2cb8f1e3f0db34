// Making and combining masks.
#include <algorithm>

#include "isa/ops/context.h"
#include "isa/ops/table.h"
#include "isa/ops/vector/mask_bits.h"

namespace aivsim {
namespace {

constexpr AttrSpec kPatternAttr{"pattern",
                                "PAT_ALL PAT_ALLF PAT_H PAT_Q PAT_M3 PAT_M4 PAT_VL1 PAT_VL2 PAT_VL3 PAT_VL4 "
                                "PAT_VL8 PAT_VL16 PAT_VL32 PAT_VL64 PAT_VL128"};
constexpr AttrSpec kHalfAttr{"part", "LOWER HIGHER"};

void set_pattern(Context& x) {
  const size_t lanes = x.lanes();
  const std::array<size_t, 15> counts{lanes, 0, lanes / 2, lanes / 4, 3, 4, 1, 2, 3, 4, 8, 16, 32, 64, 128};
  const size_t count = counts[x.attr(0)];
  const bool multiples = x.attr(0) == 4 || x.attr(0) == 5;
  Mask mask = Mask::first(multiples ? 0 : count, x.width());
  for (size_t i = 0; multiples && i < lanes; i += count) mask.set_bit(i * x.width());
  x.out_p() = mask;
}

template <size_t Width>
void count_down(Context& x) {
  const auto count = static_cast<uint32_t>(x.s(0));
  x.out_p() = Mask::first(count, Width);
  x.out_s(1) =
      static_cast<uint64_t>(static_cast<int32_t>(count - std::min<size_t>(count, kVectorBytes / Width)));
}

void count_by_trip(Context& x) {
  const uint64_t done = static_cast<uint16_t>(x.s(0)) * x.lanes();
  const uint64_t bound = static_cast<uint32_t>(x.s(1));
  x.out_p() = Mask::first(bound - std::min(bound, done), x.width());
}

template <class F>
void combine(Context& x) {
  const size_t last = x.operand_count() - 1;
  for (size_t w = 0; w < 4; ++w)
    x.out_p().words[w] = F{}(x.p(0).words[w], x.p(last - 1).words[w], x.mask(last).words[w]);
}

template <class F>
OpInfo logic(const char* name, const char* syntax, std::string_view timing, F /*word*/,
             std::string_view summary) {
  return {.name = name,
          .syntax = syntax,
          .timing = timing,
          .flow = Flow::kMaskLogic,
          .summary = summary,
          .exec = combine<F>};
}

void pack(Context& x) {
  const Mask low = gather_bits(x.p(0), 2);
  x.out_p() = x.attr(0) == 0 ? low : Mask{{0, 0, low.words[0], low.words[1]}};
}

void unpack(Context& x) { x.out_p() = spread_bits(bytes_of(x.p(0)) + x.attr(0) * 16, 2, false); }

template <bool Interleave>
void zip(Context& x) {
  const size_t width = x.width();
  std::array<Mask, 2> out;
  for (size_t bit = 0; bit < 2 * kVectorBytes; ++bit) {
    const size_t lane = bit / width;
    const size_t side = lane % 2;
    const size_t apart = lane / 2 * width + bit % width;
    if constexpr (Interleave) {
      out[bit / kVectorBytes].set_bit(bit % kVectorBytes, x.p(side).bit(apart));
    } else {
      out[side].set_bit(apart, x.p(bit / kVectorBytes).bit(bit % kVectorBytes));
    }
  }
  x.out_p(0) = out[0];
  x.out_p(1) = out[1];
}

void from_vector(Context& x) {
  if (x.s(1) >= 8 * x.width()) {
    throw KernelFault(kinds::kInvalidOperand, "the slice must be below {}, not {}", 8 * x.width(),
                      static_cast<int64_t>(x.s(1)));
  }
  x.out_p() = spread_bits(x.v(0).data() + x.s(1) * (x.lanes() / 8), x.width(), true);
}

void from_spr(Context& x) {
  x.out_p() =
      spread_bits(bytes_of(Mask{{x.specials->mask_spr[0], x.specials->mask_spr[1]}}), x.width(), true);
}

template <DType Lane>
void add_sized(OpList& ops) {
  const auto sized = [&](const char* stem, OpInfo op) {
    op.name = fmt::format("pto.{}_b{}", stem, bits_of(Lane));
    op.types = set_of(Lane);
    ops.push_back(std::move(op));
  };
  constexpr const char* kZip = "%lhs:M, %rhs:M -> M, M";
  sized("pset", {.syntax = "@pattern -> M",
                 .attrs = {kPatternAttr},
                 .timing = "pset",
                 .summary = "A pattern; H and Q are the lowest half and quarter",
                 .exec = set_pattern});
  sized("pge", {.syntax = "@pattern -> M",
                .attrs = {kPatternAttr},
                .timing = "pset",
                .summary = "As pset",
                .exec = set_pattern});
  sized("plt", {.syntax = "%count:D -> M, D",
                .timing = "plt",
                .summary = "The first `count` lanes, and what is left of the count",
                .exec = count_down<bytes_of(Lane)>});
  sized("pltm", {.syntax = "%trip:I, %bound:I -> M",
                 .timing = "plt",
                 .summary = "The lanes with trip * lanes + i < bound",
                 .exec = count_by_trip,
                 .accuracy = Accuracy::kInferred});
  sized("pintlv", {.syntax = kZip,
                   .timing = "pintlv",
                   .flow = Flow::kMove,
                   .summary = "As vintlv, on masks",
                   .exec = zip<true>});
  sized("pdintlv", {.syntax = kZip,
                    .timing = "pintlv",
                    .flow = Flow::kMove,
                    .summary = "As vdintlv, on masks",
                    .exec = zip<false>});
}

}  // namespace

OpList predicate_ops() {
  constexpr const char* kBinary = "%lhs:M, %rhs:M, %mask:M -> M";
  using Word = uint64_t;
  OpList ops{
      logic(
          "pto.pand", kBinary, "plogic", [](Word a, Word b, Word m) { return a & b & m; },
          "lhs and rhs, under the mask"),
      logic(
          "pto.por", kBinary, "plogic", [](Word a, Word b, Word m) { return (a | b) & m; },
          "lhs or rhs, under the mask"),
      logic(
          "pto.pxor", kBinary, "plogic", [](Word a, Word b, Word m) { return (a ^ b) & m; },
          "lhs xor rhs, under the mask"),
      logic(
          "pto.pnot", "%input:M, %mask:M -> M", "pnot", [](Word a, Word, Word m) { return ~a & m; },
          "The complement, under the mask"),
      logic(
          "pto.psel", kBinary, "plogic", [](Word a, Word b, Word m) { return (a & m) | (b & ~m); },
          "lhs where the mask is set, rhs elsewhere"),
      {.name = "aiv.pmov",
       .syntax = "%input:M -> M",
       .timing = "pnot",
       .flow = Flow::kMove,
       .summary = "A copy",
       .exec = [](Context& x) { x.out_p() = x.p(0); }},
      {.name = "pto.ppack",
       .syntax = "%input:M, @part -> K",
       .attrs = {kHalfAttr},
       .timing = "ppack",
       .flow = Flow::kMove,
       .summary = "Every second bit, in one half of the result",
       .exec = pack},
      {.name = "pto.punpack",
       .syntax = "%input:M, @part -> K",
       .attrs = {kHalfAttr},
       .timing = "punpack",
       .flow = Flow::kMove,
       .summary = "The bits of one half, each followed by a zero",
       .exec = unpack},
      {.name = "pto.pbitcast",
       .syntax = "%input:M -> K",
       .role = Role::kAlias,
       .summary = "The same bits at another granularity; free"},
      {.name = "aiv.movvp",
       .syntax = "%input:V, %slice:I -> M",
       .types = sets::kInt16 | sets::kInt32,
       .timing = "movvp",
       .flow = Flow::kMove,
       .summary = "One bit per lane, from a 16- or 8-byte slice of a vector",
       .exec = from_vector,
       .pinned = true},
      {.name = "aiv.get_mask_spr",
       .syntax = "-> M",
       .types = set_of(DType::kU16, DType::kU32),
       .timing = "pset",
       .summary = "The mask SPR: for b16 all 128 bits doubled, for b32 the low 64 quadrupled",
       .exec = from_spr,
       .reads = state::kMaskSpr},
  };
  add_sized<DType::kU8>(ops);
  add_sized<DType::kU16>(ops);
  add_sized<DType::kU32>(ops);
  return ops;
}

}  // namespace aivsim
