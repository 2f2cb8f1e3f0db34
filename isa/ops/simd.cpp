#include "isa/ops/simd.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace aivsim {

std::atomic<SimdTarget> simd::chosen = host_simd_targets().back();

std::string_view name_of(SimdTarget target) {
  constexpr std::array<std::string_view, 3> kNames{"baseline", "avx2", "avx512"};
  return kNames[static_cast<size_t>(target)];
}

std::vector<SimdTarget> host_simd_targets() {
  std::vector<SimdTarget> targets{SimdTarget::kBaseline};
#if defined(__x86_64__)
  __builtin_cpu_init();
  std::array<unsigned, 4> id{};
  const bool has_f16c = __get_cpuid(1, id.data(), &id[1], &id[2], &id[3]) != 0 && (id[2] & bit_F16C) != 0;
  if (!has_f16c || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return targets;
  targets.push_back(SimdTarget::kAvx2);
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    targets.push_back(SimdTarget::kAvx512);
  }
#endif
  return targets;
}

void set_simd_target(SimdTarget target) { simd::chosen = target; }

}  // namespace aivsim
