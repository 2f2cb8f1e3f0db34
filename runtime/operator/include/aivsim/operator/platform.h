// The older ways in which tiling code asks about the chip. PlatformAscendC is the usual one.
#pragma once

#include <cstdint>
#include <string>

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM };

class PlatFormInfos {
 public:
  uint32_t GetCoreNum() const;
  /// `VectorCore` or `AiCore`.
  uint32_t GetCoreNumByType(const std::string& type) const;
  void GetLocalMemSize(const LocalMemType& memory, uint64_t& bytes) const;
  /// One entry of the chip's description, such as `SoCInfo` and `vector_core_cnt`. False if it has none.
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
  bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const {
    return GetPlatformRes(section, key, value);
  }
};

extern PlatFormInfos the_platform;

struct PlatformInfo {
  struct {
    std::string short_soc_version = "Ascend950";
  } str_info;
};
struct OptionalInfo {
  std::string soc_version = "Ascend950PR_9599";
};

struct PlatformInfoManager {
  static PlatformInfoManager& Instance() {
    static PlatformInfoManager manager;
    return manager;
  }
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) const {
    info = {};
    optional = {};
    return 0;
  }
};

}  // namespace fe
