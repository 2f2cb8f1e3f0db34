// What host code can ask about the chip, in order to tile for it. The answers come from the simulator's
// config.
#pragma once

#include <cstdint>

enum class NpuArch : uint32_t {
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3510 = 3510,
  DAV_5102 = 5102,
  DAV_RESV = 0xffff
};

namespace platform_ascendc {

/// The cube unit's memories are left out.
enum class CoreMemType { L2 = 4, UB, HBM };
enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910_93 = 12,
  RESERVED_VERSION = 99999,
};
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class PlatformAscendC {
 public:
  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  /// The chip has a cube core for every two vector cores, though no kernel can use one here.
  uint32_t GetCoreNumAic() const { return GetCoreNumAiv() / 2; }
  /// Of a kind that only other chips have.
  uint32_t GetCoreNumVector() const { return 0; }

  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const;
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    return CalcTschNumBlocks(slices, cube_cores, vector_cores);
  }

  void GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const;
  void ReserveLocalMemory(ReservedSize size) { reserved_ub_ = uint64_t{8192} << static_cast<unsigned>(size); }
  uint32_t GetLibApiWorkSpaceSize() const;
  uint32_t GetVecRegLen() const;

  SocVersion GetSocVersion() const { return SocVersion::ASCEND950; }
  NpuArch GetCurNpuArch() const { return NpuArch::DAV_3510; }

 private:
  uint64_t reserved_ub_ = 0;
};

struct PlatformAscendCManager {
  /// The chip is that of the config, whatever the name.
  static PlatformAscendC* GetInstance(const char* soc_version = nullptr);
};

}  // namespace platform_ascendc
