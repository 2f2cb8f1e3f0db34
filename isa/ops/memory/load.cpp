// Loads of consecutive bytes into vector and mask registers.
#include "isa/ops/memory/distribution.h"
#include "isa/ops/table.h"
#include "isa/ops/vector/mask_bits.h"
#include "isa/ops/vector/shuffle.h"

namespace aivsim {
namespace {

enum class Layout : uint8_t {
  kNormal,
  kBroadcast,
  kBlock,
  kUp,
  kDown,
  kUnpack,
  kUnpack4,
  kExpand,
  kSplit2,
  kSplit4,
  kApart
};
using Row = Distribution<Layout>;

constexpr std::array kSingle{Row{"NORM", Layout::kNormal},
                             Row{"BRC_B8", Layout::kBroadcast, 1},
                             Row{"BRC_B16", Layout::kBroadcast, 2},
                             Row{"BRC_B32", Layout::kBroadcast, 4},
                             Row{"BRC", Layout::kBroadcast},
                             Row{"BRC_BLK", Layout::kBlock},
                             Row{"US_B8", Layout::kUp, 1},
                             Row{"US_B16", Layout::kUp, 2},
                             Row{"DS_B8", Layout::kDown, 1},
                             Row{"DS_B16", Layout::kDown, 2},
                             Row{"UNPK_B8", Layout::kUnpack, 1},
                             Row{"UNPK_B16", Layout::kUnpack, 2},
                             Row{"UNPK_B32", Layout::kUnpack, 4},
                             Row{"UNPK4|UNPK4_B8", Layout::kUnpack4, 1},
                             Row{"E2B_B16", Layout::kExpand, 2},
                             Row{"E2B_B32", Layout::kExpand, 4},
                             Row{"SPLT2CHN_B8", Layout::kSplit2, 1},
                             Row{"SPLT2CHN_B16", Layout::kSplit2, 2},
                             Row{"SPLT4CHN|SPLT4CHN_B8", Layout::kSplit4, 1}};
constexpr std::array kDouble{Row{"DINTLV_B8", Layout::kApart, 1}, Row{"DINTLV_B16", Layout::kApart, 2},
                             Row{"DINTLV_B32", Layout::kApart, 4}, Row{"DINTLV", Layout::kApart},
                             Row{"BDINTLV", Layout::kApart, kBlockBytes}};
constexpr std::array kMasks{Row{"NORM", Layout::kNormal, 32}, Row{"US", Layout::kUp, 16},
                            Row{"DS", Layout::kDown, 32}};

uint64_t element_address(const Context& x, size_t results) {
  return x.address(0, x.s(1) * x.form().scale, results);
}

template <size_t Dist>
void load_vector(Context& x) {
  constexpr Row kDist = kSingle[Dist];
  constexpr Layout kLayout = kDist.layout;
  constexpr size_t kWidth = std::max<size_t>(kDist.bytes, 1);
  using T = Unsigned<kWidth>;
  const uint64_t address = element_address(x, 1);
  const auto read = [&](size_t bytes) { return x.read(address, bytes, std::min(bytes, kBlockBytes)); };
  VReg& out = x.out_v();
  if constexpr (kLayout == Layout::kNormal) {
    copy_blocks(out.data(), read(kVectorBytes));
  } else if constexpr (kLayout == Layout::kBroadcast) {
    const size_t width = kDist.width(x.form());
    out.fill(load_bits(read(width), width), width);
  } else if constexpr (kLayout == Layout::kBlock) {
    const uint8_t* from = read(kBlockBytes);
    for (size_t at = 0; at < kVectorBytes; at += kBlockBytes) copy_blocks<kBlockBytes>(out.data() + at, from);
  } else if constexpr (kLayout == Layout::kUp) {
    const uint8_t* from = read(kVectorBytes / 2);
    interleave<T>(out.data(), from, from);
  } else if constexpr (kLayout == Layout::kDown) {
    resize_elements<Unsigned<2 * kWidth>, T>(out.data(), read(2 * kVectorBytes), kVectorBytes / kWidth);
  } else if constexpr (kLayout == Layout::kUnpack || kLayout == Layout::kUnpack4) {
    constexpr size_t kWide = kLayout == Layout::kUnpack ? 2 * kWidth : 4;
    constexpr size_t kCount = kVectorBytes / kWide;
    resize_elements<T, Unsigned<kWide>>(out.data(), read(kCount * kWidth), kCount);
  } else if constexpr (kLayout == Layout::kExpand) {
    const uint8_t* from = read(kBlocksPerVector * kWidth);
    for (size_t block = 0; block < kBlocksPerVector; ++block) {
      const T value = load_as<T>(from + block * kWidth);
      for (size_t i = 0; i < kBlockBytes / kWidth; ++i) out.set(block * (kBlockBytes / kWidth) + i, value);
    }
  } else {
    out = transpose_blocks(read(kVectorBytes), kLayout == Layout::kSplit2 ? 2 : 4, kWidth);
  }
}

Binding bind_vector(const Form& form) {
  return bind_dist<kSingle>(form,
                            []<class Dist>(Dist) { return simd::dispatch<load_vector<Dist::value>>(); });
}

template <class T>
void load_pair(Context& x) {
  const uint8_t* from = x.read(element_address(x, 2), 2 * kVectorBytes, kBlockBytes);
  deinterleave<T>(x.out_v(0), x.out_v(1), from, from + kVectorBytes);
}

Binding bind_pair(const Form& form) {
  const size_t width = kDouble[form.attrs[0]].width(form);
  if (width == kBlockBytes) return {load_pair<std::array<uint8_t, kBlockBytes>>};
  return visit_width(width, []<class T>(T) { return simd::dispatch<load_pair<T>>(); });
}

/// An immediate offset counts in units of the alignment, any other in bytes.
template <bool Immediate>
void load_mask(Context& x) {
  const Row& dist = kMasks[x.attr(0)];
  const uint64_t address = x.address(0, x.s(1) * (Immediate ? dist.bytes : 1), 1);
  const uint8_t* from =
      x.read(address, dist.layout == Layout::kDown ? 2 * kMaskBytes : dist.bytes, dist.bytes);
  if (dist.layout == Layout::kUp) {
    x.out_p() = spread_bits(from, 2, true);
    return;
  }
  const auto word = [&](size_t w) { return load_as<uint64_t>(from + 8 * w); };
  for (size_t w = 0; w < 4; ++w) {
    x.out_p().words[w] =
        dist.layout == Layout::kDown ? even_bits(word(2 * w)) | even_bits(word(2 * w + 1)) << 32U : word(w);
  }
}

OpInfo load(const char* name, const char* syntax, AttrSpec dist, std::string_view timing,
            decltype(OpInfo::bind) bind, std::string_view summary) {
  return {.name = name,
          .syntax = syntax,
          .role = Role::kLoad,
          .attrs = {dist},
          .timing = timing,
          .flow = Flow::kMove,
          .summary = summary,
          .bind = bind};
}

OpInfo vector_load(const char* name, const char* syntax, std::string_view summary) {
  OpInfo op = load(name, syntax, dist_attr<kSingle>(0), "vlds", bind_vector, summary);
  op.timing_of = [](const Form& form) -> std::string_view {
    return kSingle[form.attrs[0]].layout == Layout::kDown ? "vldsx2" : "vlds";
  };
  return op;
}

}  // namespace

OpList load_ops() {
  constexpr const char* kMaskLoad = "%source:P[%offset:I], @dist -> M, P?";
  return {
      vector_load("pto.vlds", "%source:P[%offset:i] -> V, P?",
                  "Loads a vector. The SPLT layouts are inferred as the inverses of MRG"),
      vector_load("pto.vald", "%source:P[%offset:R] -> V", "As vlds, at a loop offset"),
      load("pto.vldsx2", "%source:P[%offset:I], @dist -> V, V, P?", dist_attr<kDouble>(), "vldsx2", bind_pair,
           "Loads 512 bytes: even elements or blocks, and odd ones"),
      load("pto.valdx2", "%source:P[%offset:R], @dist -> V, V", dist_attr<kDouble>(), "vldsx2", bind_pair,
           "As vldsx2, at a loop offset"),
      load("pto.plds", kMaskLoad, dist_attr<kMasks>(), "plds", simd::bind<load_mask<false>>,
           "Loads a mask; the offset is in bytes"),
      load("pto.pldi", kMaskLoad, dist_attr<kMasks>(), "plds", simd::bind<load_mask<true>>,
           "Loads a mask; the offset is in units of 32 bytes, or 16 for US"),
      load("pto.pald", "%source:P[%offset:R], @dist -> M", dist_attr<kMasks>(), "plds",
           simd::bind<load_mask<false>>, "As plds, at a loop offset"),
  };
}

}  // namespace aivsim
