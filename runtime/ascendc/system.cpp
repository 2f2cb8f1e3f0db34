#include "ascendc/system.h"

#include "ascendc/copy.h"

namespace aivsim::ascendc {
namespace {

constexpr unsigned kFloatBit = saturation_bit(AscendC::SaturationMode::FLOAT);

uint64_t field(unsigned first_bit, unsigned last_bit) {
  return ~uint64_t{0} >> (63 - last_bit + first_bit) << first_bit;
}

}  // namespace

uint64_t read_ctrl(unsigned first_bit, unsigned last_bit) {
  int64_t bits = 0;
  native::issue("pto.get_ctrl", native::scalar_out(bits));
  return (bits & field(first_bit, last_bit)) >> first_bit;
}

void write_ctrl(unsigned first_bit, unsigned last_bit, uint64_t value) {
  const uint64_t place = field(first_bit, last_bit);
  const uint64_t bits = (read_ctrl(0, 63) & ~place) | (value << first_bit & place);
  native::issue("pto.set_ctrl", static_cast<int64_t>(bits));
}

void clean_cache(const Element& element, AscendC::CacheLine extent, AscendC::DcciDst target) {
  constexpr std::array kExtents{"SINGLE_CACHE_LINE", "ENTIRE_DATA_CACHE"};
  constexpr std::array kTargets{"CACHELINE_ALL", "CACHELINE_UB", "CACHELINE_OUT", "CACHELINE_ATOMIC"};
  const auto clean = [&](auto pointer) {
    native::issue("pto.dcci", pointer, native::attr("cache", kExtents.at(static_cast<size_t>(extent))),
                  native::attr("dst", kTargets.at(static_cast<size_t>(target))));
  };
  // For the whole cache kernels pass a tensor that was never set.
  if (element.in_ub || element.base == nullptr) return clean(native::ub(native::block().ub));
  clean(native::gm(element.base, element.offset_bytes));
}

}  // namespace aivsim::ascendc

void AscendC::InitSocState() {
  constexpr uint64_t kKept = uint64_t{1} << aivsim::ascendc::kFloatBit;
  const uint64_t bits =
      (aivsim::native::kCtrlAtLaunch & ~kKept) | (aivsim::ascendc::read_ctrl(0, 63) & kKept);
  aivsim::native::issue("pto.set_ctrl", static_cast<int64_t>(bits));
  aivsim::native::issue("aiv.set_mask_bits", int64_t{-1}, int64_t{-1});
  ResetLoopModePara(DataCopyMVType::UB_TO_OUT);
  ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
}
