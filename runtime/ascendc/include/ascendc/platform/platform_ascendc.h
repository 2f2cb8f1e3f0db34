// What host code can ask about the chip, in order to tile for it. The answers come from the simulator's
// config. The classes have the vendor's members, so that code which has the vendor's header links with ours.
#pragma once

#include <cstdint>
#include <mutex>

#include "platform/soc_spec.h"

namespace fe {
class PlatFormInfos;
}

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
  constexpr explicit PlatformAscendC(fe::PlatFormInfos* platform = nullptr) : platformInfo_(platform) {}

  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNum() const;
  /// The chip has a cube core for every two vector cores, though no kernel can use one here.
  uint32_t GetCoreNumAic() const;
  /// Of a kind that only other chips have.
  uint32_t GetCoreNumVector() const;

  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const;
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const;

  void GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const;
  void ReserveLocalMemory(ReservedSize size);
  uint32_t GetLibApiWorkSpaceSize() const;
  uint32_t GetVecRegLen() const;

  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;

 private:
  [[maybe_unused]] fe::PlatFormInfos* platformInfo_;
  uint32_t reservedMemSize_ = 0;
};

class PlatformAscendCManager {
 public:
  /// The chip is that of the config, whatever the name.
  static PlatformAscendC* GetInstance(const char* soc_version = nullptr) {
    return PlatformAscendCManagerInit(soc_version);
  }

 private:
  static PlatformAscendC* PlatformAscendCManagerInit(const char* soc_version);

  static PlatformAscendC* platformInfo;
  static std::mutex platformInitMtx;
};

}  // namespace platform_ascendc
