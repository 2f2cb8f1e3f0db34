#include "runtime/ascendc/platform.h"

#include <optional>

#include "ascendc/constants.h"
#include "ascendc/platform/platform_ascendc.h"

namespace aivsim::ascendc {
namespace {

std::optional<native::Chip> given_chip;

native::Chip chip_to_tile_for() { return given_chip ? *given_chip : native::chip(); }

}  // namespace

void tile_for(const native::Chip& chip) { given_chip = chip; }

}  // namespace aivsim::ascendc

namespace platform_ascendc {

uint32_t PlatformAscendC::GetCoreNumAiv() const { return aivsim::ascendc::chip_to_tile_for().cores; }
uint32_t PlatformAscendC::GetCoreNum() const { return GetCoreNumAiv(); }
uint32_t PlatformAscendC::GetCoreNumAic() const { return GetCoreNumAiv() / 2; }
uint32_t PlatformAscendC::GetCoreNumVector() const { return 0; }
SocVersion PlatformAscendC::GetSocVersion() const { return SocVersion::ASCEND950; }
NpuArch PlatformAscendC::GetCurNpuArch() const { return NpuArch::DAV_3510; }
void PlatformAscendC::ReserveLocalMemory(ReservedSize size) {
  reservedMemSize_ = 8192U << static_cast<unsigned>(size);
}
uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const { return AscendC::RESERVED_WORKSPACE; }
uint32_t PlatformAscendC::GetVecRegLen() const { return AscendC::VECTOR_REG_WIDTH; }

/// A block that uses both kinds of core has one cube core and its share of the vector cores.
uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores,
                                            uint32_t vector_cores) const {
  const uint32_t share = cube_cores == 0 || cube_cores > vector_cores ? 1 : vector_cores / cube_cores;
  return (slices + share - 1) / share;
}

uint32_t PlatformAscendC::CalcTschBlockDim(uint32_t slices, uint32_t cube_cores,
                                           uint32_t vector_cores) const {
  return CalcTschNumBlocks(slices, cube_cores, vector_cores);
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const {
  const aivsim::native::Chip chip = aivsim::ascendc::chip_to_tile_for();
  const uint64_t ub_bytes = chip.usable_ub_bytes - std::min<uint64_t>(chip.usable_ub_bytes, reservedMemSize_);
  bytes = memory == CoreMemType::UB    ? ub_bytes
          : memory == CoreMemType::L2  ? chip.l2_bytes
          : memory == CoreMemType::HBM ? chip.device_bytes
                                       : 0;
}

namespace {
PlatformAscendC only_platform;
}

PlatformAscendC* PlatformAscendCManager::platformInfo = &only_platform;
std::mutex PlatformAscendCManager::platformInitMtx;

PlatformAscendC* PlatformAscendCManager::PlatformAscendCManagerInit(const char* /*soc_version*/) {
  return platformInfo;
}

}  // namespace platform_ascendc
