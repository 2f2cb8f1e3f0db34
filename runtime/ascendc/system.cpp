#include "ascendc/system.h"

#include "ascendc/copy.h"
#include "isa/ops/context.h"

namespace aivsim::ascendc {
namespace {

struct Strategy {
  bool chosen;  ///< The kernel has written the override bit.
};

constexpr unsigned kFloatBit = saturation_bit(AscendC::SaturationMode::FLOAT);
constexpr unsigned kCastBit = saturation_bit(AscendC::SaturationMode::CAST);

uint64_t field(unsigned first_bit, unsigned last_bit) {
  return ~uint64_t{0} >> (63 - last_bit + first_bit) << first_bit;
}

}  // namespace

uint64_t read_ctrl(Site site, unsigned first_bit, unsigned last_bit) {
  int64_t bits = 0;
  native::issue(site, "pto.get_ctrl", native::scalar_out(bits));
  return (bits & field(first_bit, last_bit)) >> first_bit;
}

void write_ctrl(Site site, unsigned first_bit, unsigned last_bit, uint64_t value) {
  const uint64_t place = field(first_bit, last_bit);
  uint64_t bits = (read_ctrl(site, 0, 63) & ~place) | (value << first_bit & place);
  // The vendor documents the override bit as set, but a launch starts without it here, so that arithmetic is
  // IEEE. A kernel that writes one of the bits which it enables is counting on it.
  bool& chosen = native::block_local<Strategy>().chosen;
  chosen = chosen || first_bit == kOverrideBit;
  if (!chosen && (first_bit == kFloatBit || first_bit == kCastBit)) bits |= field(kOverrideBit, kOverrideBit);
  native::issue(site, "pto.set_ctrl", static_cast<int64_t>(bits));
}

void clean_cache(Site site, const Element& element, AscendC::CacheLine extent, AscendC::DcciDst target) {
  constexpr std::array kExtents{"SINGLE_CACHE_LINE", "ENTIRE_DATA_CACHE"};
  constexpr std::array kTargets{"CACHELINE_ALL", "CACHELINE_UB", "CACHELINE_OUT", "CACHELINE_ATOMIC"};
  const auto clean = [&](auto pointer) {
    native::issue(site, "pto.dcci", pointer, native::attr("cache", kExtents.at(static_cast<size_t>(extent))),
                  native::attr("dst", kTargets.at(static_cast<size_t>(target))));
  };
  settle_lent_elements();
  // For the whole cache kernels pass a tensor that was never set.
  if (element.in_ub || element.base == nullptr) return clean(native::ub(native::block().ub));
  clean(native::gm(element.base, element.offset_bytes));
}

}  // namespace aivsim::ascendc

void AscendC::InitSocState(aivsim::native::Site site) {
  using aivsim::ascendc::kFloatBit;
  const uint64_t kept = aivsim::ascendc::read_ctrl(site, kFloatBit, kFloatBit) << kFloatBit;
  aivsim::native::issue(site, "pto.set_ctrl", static_cast<int64_t>(aivsim::Ctrl().bits | kept));
  aivsim::native::block_local<aivsim::ascendc::Strategy>() = {};
  aivsim::native::issue(site, "aiv.set_mask_bits", int64_t{-1}, int64_t{-1});
  ResetLoopModePara(DataCopyMVType::UB_TO_OUT, site);
  ResetLoopModePara(DataCopyMVType::OUT_TO_UB, site);
}
