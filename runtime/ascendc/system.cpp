#include "ascendc/system.h"

#include "ascendc/copy.h"
#include "runtime/builtins/misuse.h"

namespace aivsim::ascendc {
namespace {

constexpr unsigned kFloatBit = saturation_bit(AscendC::SaturationMode::FLOAT);

uint64_t field(unsigned first_bit, unsigned last_bit) {
  return ~uint64_t{0} >> (63 - last_bit + first_bit) << first_bit;
}

}  // namespace

void require_vector_task(KernelMetaType type, const char* name) {
  if (type == KERNEL_TYPE_AIV_ONLY || type == KERNEL_TYPE_MIX_AIV_1_0 || type == KERNEL_TYPE_VECTORCORE)
    return;
  refuse(kinds::kUnsupported, "'{}' is for the cube (matrix) unit, which aivsim does not simulate", name);
}

uint64_t read_ctrl(unsigned first_bit, unsigned last_bit) {
  return (get_ctrl() & field(first_bit, last_bit)) >> first_bit;
}

void write_ctrl(unsigned first_bit, unsigned last_bit, uint64_t value) {
  const uint64_t place = field(first_bit, last_bit);
  const uint64_t bits = (read_ctrl(0, 63) & ~place) | (value << first_bit & place);
  set_ctrl(bits);
}

void clean_cache(const Element& element, AscendC::CacheLine extent, AscendC::DcciDst target) {
  dcci({element.base, element.offset_bytes}, static_cast<uint64_t>(extent), static_cast<uint64_t>(target));
}

}  // namespace aivsim::ascendc

void AscendC::InitSocState() {
  constexpr uint64_t kKept = uint64_t{1} << aivsim::ascendc::kFloatBit;
  const uint64_t bits =
      (aivsim::native::kCtrlAtLaunch & ~kKept) | (aivsim::ascendc::read_ctrl(0, 63) & kKept);
  set_ctrl(bits);
  set_vector_mask(UINT64_MAX, UINT64_MAX);
  ResetLoopModePara(DataCopyMVType::UB_TO_OUT);
  ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
}
