// Chooses, at run time, the host instruction set that lane loops use. All of them give the same bits.
#pragma once

#include <atomic>
#include <string_view>
#include <vector>

#include "isa/ops/op_info.h"

namespace aivsim {

enum class SimdTarget : uint8_t { kBaseline, kAvx2, kAvx512 };

namespace simd {
extern std::atomic<SimdTarget> chosen;
}  // namespace simd

std::string_view name_of(SimdTarget target);
/// What this host can run, best last.
std::vector<SimdTarget> host_simd_targets();
inline SimdTarget simd_target() { return simd::chosen.load(std::memory_order_relaxed); }
/// For kernels lowered from now on. `target` must be one of host_simd_targets().
void set_simd_target(SimdTarget target);

namespace simd {

#if defined(__x86_64__)
template <ExecFn Exec>
[[gnu::target("avx2,fma"), gnu::flatten]] void on_avx2(Context& x) {
  Exec(x);
}

template <ExecFn Exec>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,fma"), gnu::flatten]] void on_avx512(Context& x) {
  Exec(x);
}
#endif

/// `Exec` and all that it can inline, compiled for the current target. Keep rare paths `noinline`.
template <ExecFn Exec>
Binding dispatch() {
#if defined(__x86_64__)
  if (simd_target() == SimdTarget::kAvx512) return {on_avx512<Exec>};
  if (simd_target() == SimdTarget::kAvx2) return {on_avx2<Exec>};
#endif
  return {Exec};
}

/// dispatch() as an OpInfo::bind.
template <ExecFn Exec>
Binding bind(const Form& /*form*/) {
  return dispatch<Exec>();
}

}  // namespace simd
}  // namespace aivsim
