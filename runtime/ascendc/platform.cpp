#include "aivsim/native/block.h"
#include "ascendc/constants.h"
#include "ascendc/platform/platform_ascendc.h"

namespace platform_ascendc {

uint32_t PlatformAscendC::GetCoreNumAiv() const { return aivsim::native::chip().cores; }
uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const { return AscendC::RESERVED_WORKSPACE; }
uint32_t PlatformAscendC::GetVecRegLen() const { return AscendC::VECTOR_REG_WIDTH; }

/// A block that uses both kinds of core has one cube core and its share of the vector cores.
uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores,
                                            uint32_t vector_cores) const {
  const uint32_t share = cube_cores == 0 || cube_cores > vector_cores ? 1 : vector_cores / cube_cores;
  return (slices + share - 1) / share;
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const {
  const aivsim::native::Chip chip = aivsim::native::chip();
  const uint64_t ub_bytes = chip.usable_ub_bytes - std::min(chip.usable_ub_bytes, reserved_ub_);
  bytes = memory == CoreMemType::UB   ? ub_bytes
          : memory == CoreMemType::L2 ? chip.l2_bytes
                                      : chip.device_bytes;
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* /*soc_version*/) {
  static PlatformAscendC platform;
  return &platform;
}

}  // namespace platform_ascendc
