#include "isa/ops/simd.h"

#include <atomic>

namespace aivsim {
namespace {

std::atomic<SimdTarget>& chosen() {
  static std::atomic<SimdTarget> target = host_simd_targets().back();
  return target;
}

}  // namespace

std::string_view name_of(SimdTarget target) {
  constexpr std::array<std::string_view, 3> kNames{"baseline", "avx2", "avx512"};
  return kNames[static_cast<size_t>(target)];
}

std::vector<SimdTarget> host_simd_targets() {
  std::vector<SimdTarget> targets{SimdTarget::kBaseline};
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return targets;
  targets.push_back(SimdTarget::kAvx2);
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    targets.push_back(SimdTarget::kAvx512);
  }
#endif
  return targets;
}

SimdTarget simd_target() { return chosen(); }
void set_simd_target(SimdTarget target) { chosen() = target; }

}  // namespace aivsim
