#include "aivsim/operator/platform.h"

#include <map>

#include "ascendc/platform/platform_ascendc.h"

namespace fe {

using platform_ascendc::PlatformAscendC;

PlatFormInfos the_platform;

uint32_t PlatFormInfos::GetCoreNum() const { return PlatformAscendC().GetCoreNumAiv(); }

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
  return type == "VectorCore" ? GetCoreNum() : PlatformAscendC().GetCoreNumAic();
}

void PlatFormInfos::GetLocalMemSize(const LocalMemType& memory, uint64_t& bytes) const {
  PlatformAscendC().GetCoreMemSize(static_cast<platform_ascendc::CoreMemType>(memory), bytes);
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key,
                                   std::string& value) const {
  const auto size = [&](LocalMemType memory) {
    uint64_t bytes = 0;
    GetLocalMemSize(memory, bytes);
    return std::to_string(bytes);
  };
  const std::map<std::string, std::string> entries{
      {"version.SoC_version", OptionalInfo().soc_version},
      {"version.Short_SoC_version", PlatformInfo().str_info.short_soc_version},
      {"version.NpuArch", "3510"},
      {"SoCInfo.vector_core_cnt", std::to_string(GetCoreNum())},
      {"SoCInfo.ai_core_cnt", std::to_string(GetCoreNumByType("AiCore"))},
      {"SoCInfo.l2_size", size(LocalMemType::L2)},
      {"AICoreSpec.ub_size", size(LocalMemType::UB)},
      {"AICoreSpec.ubblock_size", "32"}};
  const auto found = entries.find(section + "." + key);
  if (found != entries.end()) value = found->second;
  return found != entries.end();
}

}  // namespace fe
