// AscendC::Simt, the other spelling of the SIMT API.
#pragma once

#include <concepts>

#include "ascendc/modes.h"
#include "simt_api/common_functions.h"
#include "simt_api/float_functions.h"

namespace aivsim::ascendc {

constexpr ROUND thread_rounding(AscendC::RoundMode mode) {
  // By RoundMode.
  constexpr auto kRounds = std::array{ROUND::R, ROUND::R, ROUND::F, ROUND::C, ROUND::A,
                                      ROUND::Z, ROUND::O, ROUND::H, ROUND::R, ROUND::Z};
  return kRounds[static_cast<size_t>(mode)];
}

template <int32_t Dim>
uint32_t along(const dim3& dims) {
  static_assert(Dim >= 0 && Dim < 3, "a dimension is 0, 1 or 2");
  return Dim == 0 ? dims.x : Dim == 1 ? dims.y : dims.z;
}

}  // namespace aivsim::ascendc

namespace AscendC::Simt {

using Dim3 = dim3;
enum class SatMode { NO_SAT, SAT };

template <auto Function, class... Args>
void VF_CALL(Dim3 threads, Args&&... args) {
  cce::async_invoke<Function>(threads, args...);
}

inline int32_t GetWarpSize() { return warpSize; }
template <int32_t Dim = 0>
uint32_t GetThreadNum() {
  return aivsim::ascendc::along<Dim>(blockDim);
}
template <int32_t Dim = 0>
uint32_t GetThreadIdx() {
  return aivsim::ascendc::along<Dim>(threadIdx);
}
inline uint32_t GetBlockIdx() { return blockIdx.x; }
inline uint32_t GetBlockNum() { return gridDim.x; }
inline void ThreadBarrier() { __sync_workitems(); }
inline void ThreadFence() { __threadfence(); }

#define AIVSIM_SAME_AS(name, other)        \
  template <class T = void, class... Args> \
  auto name(Args... args) {                \
    return other(args...);                 \
  }
AIVSIM_SAME_AS(AtomicAdd, atomicAdd)
AIVSIM_SAME_AS(AtomicSub, atomicSub)
AIVSIM_SAME_AS(AtomicExch, atomicExch)
AIVSIM_SAME_AS(AtomicMax, atomicMax)
AIVSIM_SAME_AS(AtomicMin, atomicMin)
AIVSIM_SAME_AS(AtomicInc, atomicInc)
AIVSIM_SAME_AS(AtomicDec, atomicDec)
AIVSIM_SAME_AS(AtomicAnd, atomicAnd)
AIVSIM_SAME_AS(AtomicOr, atomicOr)
AIVSIM_SAME_AS(AtomicXor, atomicXOr)
AIVSIM_SAME_AS(AtomicCas, atomicCAS)
AIVSIM_SAME_AS(WarpAllSync, __all)
AIVSIM_SAME_AS(WarpAnySync, __any)
AIVSIM_SAME_AS(Uni, __uni)
AIVSIM_SAME_AS(WarpBallotSync, __ballot)
AIVSIM_SAME_AS(WarpActiveMask, __activemask)
AIVSIM_SAME_AS(IsFinite, aivsim::simt::isfinite)
AIVSIM_SAME_AS(IsNan, aivsim::simt::isnan)
AIVSIM_SAME_AS(IsInf, aivsim::simt::isinf)
AIVSIM_SAME_AS(BytePerm, __byte_perm)
AIVSIM_SAME_AS(RemQuo, aivsim::simt::remquof)
AIVSIM_SAME_AS(ScaLbn, aivsim::simt::scalblnf)
AIVSIM_SAME_AS(Ldexp, aivsim::simt::ldexpf)
AIVSIM_SAME_AS(Ilogb, aivsim::simt::ilogbf)
AIVSIM_SAME_AS(Norm, aivsim::simt::normf)
AIVSIM_SAME_AS(Rnorm, aivsim::simt::rnormf)
AIVSIM_SAME_AS(Norm3d, aivsim::simt::norm3df)
AIVSIM_SAME_AS(Rnorm3d, aivsim::simt::rnorm3df)
AIVSIM_SAME_AS(Norm4d, aivsim::simt::norm4df)
AIVSIM_SAME_AS(Rnorm4d, aivsim::simt::rnorm4df)
AIVSIM_SAME_AS(Jn, aivsim::simt::jnf)
AIVSIM_SAME_AS(Yn, aivsim::simt::ynf)
#undef AIVSIM_SAME_AS

// The type of the first operand may be given.
// NOLINTBEGIN(bugprone-macro-parentheses): `other` names a template.
#define AIVSIM_SAME_AS(name, other)  \
  template <class T, class... More>  \
  auto name(T first, More... more) { \
    return other<T>(first, more...); \
  }
// NOLINTEND(bugprone-macro-parentheses)
AIVSIM_SAME_AS(WarpShflSync, __shfl)
AIVSIM_SAME_AS(WarpShflUpSync, __shfl_up)
AIVSIM_SAME_AS(WarpShflDownSync, __shfl_down)
AIVSIM_SAME_AS(WarpShflXorSync, __shfl_xor)
AIVSIM_SAME_AS(WarpReduceAddSync, __reduce_add)
AIVSIM_SAME_AS(WarpReduceMaxSync, __reduce_max)
AIVSIM_SAME_AS(WarpReduceMinSync, __reduce_min)
AIVSIM_SAME_AS(Fma, aivsim::simt::__fma)
AIVSIM_SAME_AS(Brev, __brev)
AIVSIM_SAME_AS(Clz, __clz)
AIVSIM_SAME_AS(Popc, __popc)
AIVSIM_SAME_AS(Ffs, __ffs)
#undef AIVSIM_SAME_AS

#define AIVSIM_OF_FLOATS(name, own_name, ...) \
  template <class T, class... More>           \
  requires(!std::is_integral_v<T>) T own_name(T x, More... more) { return aivsim::simt::name(x, more...); }
AIVSIM_UNARY_FUNCTIONS(AIVSIM_OF_FLOATS)
AIVSIM_BINARY_FUNCTIONS(AIVSIM_OF_FLOATS)
#undef AIVSIM_OF_FLOATS

template <std::integral T>
T Abs(T x) {
  return aivsim::builtins::integer_result<T>(x < 0 ? -x : x);
}
template <std::integral T>
T Max(T x, T y) {
  return __max(x, y);
}
template <std::integral T>
T Min(T x, T y) {
  return __min(x, y);
}
template <std::integral T>
T MulHi(T x, T y) {
  if constexpr (sizeof(T) == sizeof(int64_t)) return std::is_signed_v<T> ? __mul64hi(x, y) : __umul64hi(x, y);
  return std::is_signed_v<T> ? __mulhi(x, y) : __umulhi(x, y);
}
/// Divides by the number that the host has worked `magic` and `shift` out for.
template <class T>
T UintDiv(T dividend, T magic, T shift) {
  return aivsim::builtins::integer_result<T>((dividend + MulHi(dividend, magic)) >> shift, 2);
}

template <class T>
void Sincos(T x, T& sine, T& cosine) {
  aivsim::simt::sincosf(x, &sine, &cosine);
}
template <class T>
void Sincospi(T x, T& sine, T& cosine) {
  aivsim::simt::sincospif(x, &sine, &cosine);
}
template <class T, class U>
T Frexp(T x, U& exponent) {
  return aivsim::simt::frexpf(x, &exponent);
}

template <class To, class From, RoundMode Round, SatMode Saturation = SatMode::NO_SAT>
To Cast(From x) {
  return aivsim::builtins::converted<To, aivsim::ascendc::thread_rounding(Round), Saturation == SatMode::SAT>(
      x);
}

}  // namespace AscendC::Simt
