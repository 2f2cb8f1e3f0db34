// What threads do together: their indices, barriers, exchanges among the lanes of a warp, and their ways to
// memory.
#pragma once

#include <cstdio>

#include "aivsim/builtins/format.h"
#include "aivsim/builtins/simt_types.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the language has these names.
#define LAUNCH_BOUND(threads) __launch_bounds__(threads)

namespace aivsim::builtins {

template <auto Function, class... Parameters>
void call_threads(void (* /*same*/)(Parameters...), dim3 threads,
                  std::type_identity_t<Parameters>... arguments) {
  run_threads(&threads, [&] { Function(arguments...); });
}

template <class T>
T exchange(WarpOp op, const T& value, uint32_t operand = 0, int32_t width = 32) {
  return from_bit_pattern<T>(warp_exchange(op, dtype_of<T>(), bit_pattern(value), operand, width));
}

/// The lanes whose predicate holds, and in the upper half all that are active.
inline uint64_t vote(bool predicate) {
  return warp_exchange(WarpOp::kBallot, DType::kU32, predicate ? 1 : 0);
}

template <class T>
T update_in_thread(AtomicUpdate update, T* address, const T& operand, const T& expected = T()) {
  const AtomicResult result = thread_atomic(update, address, dtype_of<typename PartOf<T>::Type>(), kIsPair<T>,
                                            bit_pattern(operand), bit_pattern(expected));
  return from_bit_pattern<T>(use_atomic_result(result.old, result.site));
}

}  // namespace aivsim::builtins

namespace cce {

template <auto Function, class... Args>
void async_invoke(dim3 threads, Args&&... args) {
  aivsim::builtins::call_threads<Function>(Function, threads, args...);
}

}  // namespace cce

/// The driver sends these calls of SIMT code here, whichever headers it has.
namespace aivsim::simt {

template <class... Args>
void printf(const char* format, const Args&... args) {
  if (builtins::kPrints) std::fputs(builtins::formatted(format, {args...}).c_str(), stdout);
}
template <class... Args>
void PRINTF(const char* format, const Args&... args) {
  simt::printf(format, args...);
}
inline uint64_t clock() { return native::thread_clock(); }
[[noreturn]] inline void __assert_fail(const char* condition, const char* file, int line,
                                       const char* /*function*/) {
  builtins::fail_assertion(file, line, condition, {});
}
template <class... Args>
[[noreturn]] void __assert_fail_msg(const char* condition, const char* file, int line,
                                    const char* /*function*/, const char* format, const Args&... args) {
  builtins::fail_assertion(file, line, condition, builtins::formatted(format, {args...}));
}
[[noreturn]] inline void __trap() { native::fault("trap", "it calls __trap()"); }

}  // namespace aivsim::simt

static constexpr const dim3& threadIdx = aivsim::native::thread_registers.thread_index;
static constexpr const dim3& blockIdx = aivsim::native::thread_registers.block_index;
static constexpr const dim3& blockDim = aivsim::native::thread_registers.block_dims;
static constexpr const dim3& gridDim = aivsim::native::thread_registers.grid_dims;
inline constexpr int32_t warpSize = 32;

inline int32_t laneid() { return static_cast<int32_t>(aivsim::native::thread_registers.lane); }
inline int32_t lanemask_eq() { return static_cast<int32_t>(1U << laneid()); }
inline int32_t lanemask_lt() { return static_cast<int32_t>((1U << laneid()) - 1); }
inline int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
inline int32_t lanemask_gt() { return ~lanemask_le(); }
inline int32_t lanemask_ge() { return ~lanemask_lt(); }

AIVSIM_ISSUES("simt.barrier")
inline void __sync_workitems() { aivsim::native::thread_barrier(); }
AIVSIM_ISSUES("simt.fence")
inline void __threadfence() { aivsim::native::thread_fence(); }
inline void __threadfence_block() { __threadfence(); }

AIVSIM_ISSUES("simt.exchange")
inline uint32_t __ballot(int32_t predicate) {
  return static_cast<uint32_t>(aivsim::builtins::vote(predicate != 0));
}
inline uint32_t __activemask() { return __ballot(1); }
inline int32_t __any(int32_t predicate) { return __ballot(predicate) != 0 ? 1 : 0; }
inline int32_t __all(int32_t predicate) { return __ballot(predicate == 0 ? 1 : 0) == 0 ? 1 : 0; }
/// Whether all active lanes agree.
AIVSIM_ISSUES("simt.exchange")
inline int32_t __uni(int32_t predicate) {
  const uint64_t both = aivsim::builtins::vote(predicate != 0);
  const auto holding = static_cast<uint32_t>(both);
  return holding == 0 || holding == both >> 32U ? 1 : 0;
}

#define AIVSIM_SHUFFLE(name, op)                                                       \
  AIVSIM_ISSUES("simt.exchange")                                                       \
  template <class T>                                                                   \
  T name(T value, uint32_t lane, int32_t width = warpSize) {                           \
    return aivsim::builtins::exchange(aivsim::native::WarpOp::op, value, lane, width); \
  }
AIVSIM_SHUFFLE(__shfl, kFromLane)
AIVSIM_SHUFFLE(__shfl_up, kFromBelow)
AIVSIM_SHUFFLE(__shfl_down, kFromAbove)
AIVSIM_SHUFFLE(__shfl_xor, kFromXor)
#undef AIVSIM_SHUFFLE

#define AIVSIM_REDUCTION(name, op)                                        \
  AIVSIM_ISSUES("simt.exchange")                                          \
  template <class T>                                                      \
  T name(T value) {                                                       \
    return aivsim::builtins::exchange(aivsim::native::WarpOp::op, value); \
  }
AIVSIM_REDUCTION(__reduce_add, kSum)
AIVSIM_REDUCTION(__reduce_max, kMax)
AIVSIM_REDUCTION(__reduce_min, kMin)
#undef AIVSIM_REDUCTION

enum class L1CacheType : uint8_t { NON_CACHEABLE, CACHEABLE };
enum class LD_L2CacheType : uint8_t { L2_CACHE_HINT_NORMAL_FV };
enum class ST_L2CacheType : uint8_t { L2_CACHE_HINT_NORMAL_FV };

AIVSIM_ISSUES("simt.load", "simt.load_uncached")
template <LD_L2CacheType, L1CacheType Cache, class T>
std::remove_cv_t<T> __ldg(T* address) {
  std::remove_cv_t<T> value;
  aivsim::native::thread_load(&value, address, sizeof value, Cache == L1CacheType::CACHEABLE);
  return value;
}
/// Every store goes through to memory, so its hints change nothing here.
AIVSIM_ISSUES("simt.store")
template <ST_L2CacheType, L1CacheType, class T>
void __stg(T* address, const std::type_identity_t<T>& value) {
  const T copy = value;
  aivsim::native::thread_store(address, &copy, sizeof copy);
}
// NOLINTEND(bugprone-reserved-identifier)
