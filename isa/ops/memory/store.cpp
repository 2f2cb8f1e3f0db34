// Stores of vector, mask and special registers to consecutive bytes.
#include "isa/ops/memory/distribution.h"
#include "isa/ops/table.h"
#include "isa/ops/vector/mask_bits.h"
#include "isa/ops/vector/shuffle.h"

namespace aivsim {
namespace {

enum class Layout : uint8_t { kNormal, kFirst, kPack2, kPack4, kMerge2, kMerge4, kTogether };
using Row = Distribution<Layout>;

/// The width is that at which the mask is read.
constexpr std::array kSingle{Row{"NORM", Layout::kNormal},          Row{"NORM_B8", Layout::kNormal, 1},
                             Row{"NORM_B16", Layout::kNormal, 2},   Row{"NORM_B32", Layout::kNormal, 4},
                             Row{"1PT_B8", Layout::kFirst, 1},      Row{"1PT_B16", Layout::kFirst, 2},
                             Row{"1PT_B32", Layout::kFirst, 4},     Row{"1PT", Layout::kFirst},
                             Row{"PK_B16", Layout::kPack2, 2},      Row{"PK_B32", Layout::kPack2, 4},
                             Row{"PK_B64", Layout::kPack2, 8},      Row{"PK4_B32", Layout::kPack4, 4},
                             Row{"MRG2CHN_B8", Layout::kMerge2, 2}, Row{"MRG2CHN_B16", Layout::kMerge2, 4},
                             Row{"MRG4CHN_B8", Layout::kMerge4, 4}};
constexpr std::array kDouble{Row{"INTLV_B8", Layout::kTogether, 1}, Row{"INTLV_B16", Layout::kTogether, 2},
                             Row{"INTLV_B32", Layout::kTogether, 4}, Row{"INTLV", Layout::kTogether}};
constexpr std::array kMasks{Row{"NORM", Layout::kNormal, 32}, Row{"PK", Layout::kPack2, 16}};

/// Keeps the low part of each lane.
template <class Wide, class Narrow>
void store_packed(const Context& x, uint64_t address) {
  constexpr size_t kLanes = kVectorBytes / sizeof(Wide);
  if (x.mask(3).all(sizeof(Wide))) {
    uint8_t* to = x.write(address, kLanes * sizeof(Narrow), 1);
    return resize_elements<Wide, Narrow>(to, x.v(0).data(), kLanes);
  }
  VReg packed;
  resize_elements<Wide, Narrow>(packed.data(), x.v(0).data(), kLanes);
  write_active(x, address, packed.data(),
               gather_bits(x.mask(3).bytes(sizeof(Wide)), sizeof(Wide) / sizeof(Narrow)));
}

template <size_t Dist>
void store_vector(Context& x) {
  constexpr Row kDist = kSingle[Dist];
  constexpr Layout kLayout = kDist.layout;
  const size_t width = kDist.width(x.form());
  const uint64_t address = x.address(1, x.s(2) * x.form().scale, 0);
  x.require_aligned(address, kLayout == Layout::kFirst ? width : kBlockBytes);
  if constexpr (kLayout == Layout::kNormal) {
    if (!x.mask(3).all(width)) return write_active(x, address, x.v(0).data(), x.mask(3).bytes(width));
    uint8_t* to = x.write(address, kVectorBytes, 1);
    copy_blocks(to, x.v(0).data());
  } else if constexpr (kLayout == Layout::kFirst) {
    store_bits(x.write(address, width, 1), width, x.v(0).lane(0, width));
  } else if constexpr (kLayout == Layout::kPack2 || kLayout == Layout::kPack4) {
    store_packed<Unsigned<kDist.bytes>, Unsigned<kDist.bytes / (kLayout == Layout::kPack2 ? 2 : 4)>>(x,
                                                                                                     address);
  } else {
    const size_t element = width / (kLayout == Layout::kMerge2 ? 2 : 4);
    write_active(x, address, transpose_blocks(x.v(0).data(), kBlockBytes / width, element).data(),
                 x.mask(3).bytes(width));
  }
}

Binding bind_vector(const Form& form) {
  return bind_dist<kSingle>(form,
                            []<class Dist>(Dist) { return simd::dispatch<store_vector<Dist::value>>(); });
}

std::string check_mask(const Form& form, const Signature& types) {
  const Type& mask = types.operands[3];
  const Row& dist = kSingle[form.attrs[0]];
  if (mask == Type::mask(form.type) || bytes_of(mask.element) == std::min<size_t>(dist.bytes, 4)) return {};
  return fmt::format("{} fits neither {} lanes nor {}", to_string(mask), name_of(form.type), dist.token);
}

template <class T>
void store_pair(Context& x) {
  uint8_t* to = x.write(x.address(2, x.s(3) * x.form().scale, 0), 2 * kVectorBytes, kBlockBytes);
  interleave<T>(to, to + kVectorBytes, x.v(0), x.v(1));
}

Binding bind_pair(const Form& form) {
  return visit_width(kDouble[form.attrs[0]].width(form),
                     []<class T>(T) { return simd::dispatch<store_pair<T>>(); });
}

template <bool Immediate>
void store_mask(Context& x) {
  const Row& dist = kMasks[x.attr(0)];
  uint8_t* to = x.write(x.address(1, x.s(2) * (Immediate ? dist.bytes : 1), 0), dist.bytes, dist.bytes);
  std::memcpy(to, bytes_of(dist.layout == Layout::kNormal ? x.p(0) : gather_bits(x.p(0), 2)), dist.bytes);
}

template <size_t Unit>
void store_ar(Context& x) {
  store_bits(x.write(x.address(0, x.s(1) * Unit, 0), 4, 4), 4, x.shadow ? 0 : x.vector_specials->ar);
}

OpInfo store(const char* name, const char* syntax, AttrSpec attr, std::string_view timing,
             decltype(OpInfo::bind) bind, std::string_view summary) {
  return {.name = name,
          .syntax = syntax,
          .role = Role::kStore,
          .attrs = {attr},
          .timing = timing,
          .flow = Flow::kMove,
          .summary = summary,
          .bind = bind};
}

OpInfo vector_store(const char* name, const char* syntax, std::string_view summary) {
  OpInfo op = store(name, syntax, dist_attr<kSingle>(0), "vsts", bind_vector, summary);
  op.check = check_mask;
  op.timing_of = [](const Form& form) -> std::string_view {
    const Row& dist = kSingle[form.attrs[0]];
    return dist.layout == Layout::kFirst && dist.width(form) < 4 ? "vsts_narrow" : "vsts";
  };
  return op;
}

}  // namespace

OpList store_ops() {
  constexpr const char* kMaskStore = "%value:M, %dest:P[%offset:I], @dist -> P?";
  constexpr const char* kSprStore = "@spr, %dest:P[%offset:I] -> P?";
  constexpr AttrSpec kSpr{"spr", "AR"};
  return {
      vector_store("pto.vsts", "%value:V, %dest:P[%offset:i], %mask:K -> P?",
                   "Stores the active lanes; 1PT stores lane 0 whatever the mask"),
      vector_store("pto.vast", "%value:V, %dest:P[%offset:R], %mask:K", "As vsts, at a loop offset"),
      store("pto.vstsx2", "%even:V, %odd:V, %dest:P[%offset:I], @dist, %mask:K -> P?", dist_attr<kDouble>(),
            "vstsx2", bind_pair, "Stores two vectors interleaved; ignores the mask"),
      store("pto.vastx2", "%even:V, %odd:V, %dest:P[%offset:R], @dist, %mask:K", dist_attr<kDouble>(),
            "vstsx2", bind_pair, "As vstsx2, at a loop offset"),
      store("pto.psts", kMaskStore, dist_attr<kMasks>(), "psts", simd::bind<store_mask<false>>,
            "Stores a mask; the offset is in bytes"),
      store("pto.psti", kMaskStore, dist_attr<kMasks>(), "psts", simd::bind<store_mask<true>>,
            "Stores a mask; the offset is in units of 32 bytes, or 16 for PK"),
      store("pto.past", "%value:M, %dest:P[%offset:R], @dist", dist_attr<kMasks>(), "psts",
            simd::bind<store_mask<false>>, "As psts, at a loop offset"),
      reading(state::kAr, store("pto.sprsts", kSprStore, kSpr, "psts", simd::bind<store_ar<1>>,
                                "Stores AR as 32 bits; the offset is in bytes")),
      reading(state::kAr, store("pto.sprsti", kSprStore, kSpr, "psts", simd::bind<store_ar<4>>,
                                "Stores AR as 32 bits; the offset is in words")),
  };
}

}  // namespace aivsim
