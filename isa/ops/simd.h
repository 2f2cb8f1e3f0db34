// Chooses, at run time, the host instruction set that lane loops use. All of them give the same bits.
#pragma once

#include <string_view>
#include <vector>

#include "isa/ops/op_info.h"

namespace aivsim {

enum class SimdTarget : uint8_t { kBaseline, kAvx2, kAvx512 };

std::string_view name_of(SimdTarget target);
/// What this host can run, best last.
std::vector<SimdTarget> host_simd_targets();
SimdTarget simd_target();
/// For kernels lowered from now on. `target` must be one of host_simd_targets().
void set_simd_target(SimdTarget target);

namespace simd {

#if defined(__x86_64__)
template <LaneFn Loop>
[[gnu::target("avx2,fma"), gnu::flatten]] void on_avx2(VReg& out, const VReg& a, const VReg& b,
                                                       const VReg& c) {
  Loop(out, a, b, c);
}

template <LaneFn Loop>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,fma"), gnu::flatten]] void on_avx512(VReg& out,
                                                                                       const VReg& a,
                                                                                       const VReg& b,
                                                                                       const VReg& c) {
  Loop(out, a, b, c);
}
#endif

/// `Loop`, compiled for the current target.
template <LaneFn Loop>
LaneFn dispatch() {
#if defined(__x86_64__)
  if (simd_target() == SimdTarget::kAvx512) return on_avx512<Loop>;
  if (simd_target() == SimdTarget::kAvx2) return on_avx2<Loop>;
#endif
  return Loop;
}

}  // namespace simd
}  // namespace aivsim
