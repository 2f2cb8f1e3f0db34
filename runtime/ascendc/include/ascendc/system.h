// What a kernel can ask about its block, the control register, the scalar unit's cache, and the kernel's
// macros.
#pragma once

#include "ascendc/sync.h"
#include "ascendc/tiling_macros.h"

// clang-format off
enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY, KERNEL_TYPE_AIC_ONLY, KERNEL_TYPE_MIX_AIV_1_0, KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1, KERNEL_TYPE_MIX_AIC_1_2, KERNEL_TYPE_AICORE, KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE, KERNEL_TYPE_MIX_VECTOR_CORE, KERNEL_TYPE_MAX,
};
// clang-format on

#define KERNEL_TASK_TYPE_DEFAULT(type) ::aivsim::ascendc::require_vector_task(type, #type)
#define KERNEL_TASK_TYPE(key, type) static_assert(KernelMetaType{type} == (type))

// The driver knows the first of these by its tokens.
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_NOT_AIC constexpr(g_coreType != AscendC::AIC)
#define ASCEND_IS_NOT_AIV constexpr(g_coreType != AscendC::AIV)

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

/// The key is given to the compiler, as -DTILING_KEY_VAR=N.
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))

/// The function marks itself as a vector function, so this is a plain call.
template <auto Function, class... Args>
requires(!aivsim::native::Repeatable<Function, std::decay_t<Args>...>) void asc_vf_call(Args&&... args) {
  Function(args...);
}

template <auto Function, class... Args>
requires aivsim::native::Repeatable<Function, Args...>
void asc_vf_call(Args... args) {
  if (aivsim::native::repeat_call_with(args...)) return;
  Function(args...);
  aivsim::native::end_call();
}

namespace AscendC {

enum class EngineType : int32_t { AIV = 2 };

inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };
enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

}  // namespace AscendC

inline constexpr int32_t g_coreType = AscendC::AIV;

namespace aivsim::ascendc {

/// Faults for a kernel that runs on the cube unit too.
void require_vector_task(KernelMetaType type, const char* name);

uint64_t read_ctrl(unsigned first_bit, unsigned last_bit);
void write_ctrl(unsigned first_bit, unsigned last_bit, uint64_t value);
void clean_cache(const Element& element, AscendC::CacheLine extent, AscendC::DcciDst target);

inline constexpr unsigned kOverrideBit = 60;

constexpr unsigned saturation_bit(AscendC::SaturationMode mode) {
  return std::array{48U, 50U, 53U, 59U}[static_cast<size_t>(mode)];
}

}  // namespace aivsim::ascendc

namespace AscendC {

using ::asc_vf_call;

template <auto Function, class... Args>
void VF_CALL(Args&&... args) {
  asc_vf_call<Function>(args...);
}

template <EngineType Engine, auto Function, class... Args>
void Async(Args... args) {
  Function(args...);
}

inline int64_t GetBlockIdx() { return get_block_idx(); }
inline int64_t GetBlockNum() { return get_block_num(); }
// A block of a vector-only kernel is one core.
inline int64_t GetSubBlockIdx() { return 0; }
inline int64_t GetSubBlockNum() { return 1; }
inline int64_t GetTaskRatio() { return 1; }
inline int64_t GetTaskRation() { return 1; }
inline uint32_t GetRuntimeUBSize() { return static_cast<uint32_t>(aivsim::native::block().usable_ub_bytes); }

inline uint8_t* GetSysWorkSpacePtr() { return __get_kfc_workspace_addr(); }
inline void SetSysWorkspaceForce(uint8_t* workspace) { __set_kfc_workspace_addr(workspace); }
inline void SetSysWorkspace(uint8_t* workspace) {
  if (GetSysWorkSpacePtr() == nullptr) SetSysWorkspaceForce(workspace);
}
/// An operator's kernel is given the user's part already, and the whole workspace is known.
inline uint8_t* GetUserWorkspace(uint8_t* workspace) {
  return (GetSysWorkSpacePtr() != nullptr ? GetSysWorkSpacePtr() : workspace) + RESERVED_WORKSPACE;
}

/// It counts at 1 GHz, from the start of the launch.
inline int64_t GetSystemCycle() { return get_sys_cnt(); }
inline int64_t GetProgramCounter() { return get_pc(); }
inline void MetricsProfStart() { metrics_prof_start(); }
inline void MetricsProfStop() { metrics_prof_stop(); }

/// Puts CTRL, the vector mask and the copies' loops back as a launch has them.
void InitSocState();

inline void Trap() { trap(); }

template <int8_t First, int8_t Last>
int64_t GetCtrlSpr() {
  static_assert(0 <= First && First <= Last && Last < 64,
                "GetCtrlSpr takes bits from 0 to 63, the lower first");
  return static_cast<int64_t>(aivsim::ascendc::read_ctrl(First, Last));
}
template <int8_t First, int8_t Last>
void SetCtrlSpr(int64_t value) {
  static_assert((6 <= First && First <= Last && Last <= 10) ||
                    (First == Last && SupportEnum<int{First}, 45, 48, 50, 53, 59, 60>()),
                "SetCtrlSpr and ResetCtrlSpr take bits 6 to 10, or one of 45, 48, 50, 53, 59 and 60");
  aivsim::ascendc::write_ctrl(First, Last, static_cast<uint64_t>(value));
}
template <int8_t First, int8_t Last>
void ResetCtrlSpr() {
  SetCtrlSpr<First, Last>(First == aivsim::ascendc::kOverrideBit ? 1 : 0);
}

// Only for integers does a set bit mean saturation.
template <SaturationMode Mode>
void SetSaturationFlag(bool saturate) {
  constexpr auto bit = aivsim::ascendc::saturation_bit(Mode);
  SetCtrlSpr<bit, bit>(saturate == (Mode == SaturationMode::INT) ? 1 : 0);
}
template <SaturationMode Mode>
bool GetSaturationFlag() {
  constexpr auto bit = aivsim::ascendc::saturation_bit(Mode);
  return (GetCtrlSpr<bit, bit>() != 0) == (Mode == SaturationMode::INT);
}
template <OverrideStrategy Strategy>
void SetSaturationStrategy() {
  SetCtrlSpr<aivsim::ascendc::kOverrideBit, aivsim::ascendc::kOverrideBit>(static_cast<int64_t>(Strategy));
}
inline OverrideStrategy GetSaturationStrategy() {
  return static_cast<OverrideStrategy>(
      GetCtrlSpr<aivsim::ascendc::kOverrideBit, aivsim::ascendc::kOverrideBit>());
}

template <class T, CacheLine Extent, DcciDst Target = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor) {
  aivsim::ascendc::clean_cache(tensor.element(), Extent, Target);
}
template <class T, CacheLine Extent, DcciDst Target>
void DataCacheCleanAndInvalid(const LocalTensor<T>& tensor) {
  aivsim::ascendc::clean_cache(tensor.element(0), Extent, Target);
}

template <class T>
void DataCachePreload(const GlobalTensor<uint64_t>& src, T cacheOffset) {
  dc_preload(src.GetPhyAddr(), cacheOffset);
}
inline void ICachePreLoad(int64_t preFetchLen) { preload(nullptr, preFetchLen); }
inline int64_t GetICachePreloadStatus() { return get_icache_prl_st(); }

/// CTRL has 4 bits for reads and 4 for writes, in which 0 is the normal mode.
template <CacheRwMode Access, CacheMode Mode>
void SetScalarCacheMode() {
  constexpr auto code = std::array{4U, 0U, 1U, 0U, 2U}[static_cast<size_t>(Mode)];
  if constexpr (Access != CacheRwMode::WRITE) aivsim::ascendc::write_ctrl(16, 19, code);
  if constexpr (Access != CacheRwMode::READ) aivsim::ascendc::write_ctrl(20, 23, code);
}
template <CacheRwMode Access>
CacheMode GetScalarCacheMode() {
  using enum CacheMode;
  const int64_t code = Access == CacheRwMode::WRITE ? GetCtrlSpr<20, 23>() : GetCtrlSpr<16, 19>();
  return code < 3 ? std::array{CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT}[code]
                  : CACHE_MODE_DISABLE;
}

template <class..., class T>
T ReadGmByPassDCache(const T* address) {
  static_assert(std::is_integral_v<T>, "ReadGmByPassDCache takes an integer type");
  return static_cast<T>(aivsim::ascendc::load_element(
      {.base = address, .offset_bytes = 0, .bytes = sizeof(T), .in_ub = false, .is_cached = false}));
}
template <class T>
T ReadGmByPassDCache(T* address) {
  return ReadGmByPassDCache(static_cast<const T*>(address));
}
template <class T>
void WriteGmByPassDCache(T* address, T value) {
  static_assert(std::is_integral_v<T>, "WriteGmByPassDCache takes an integer type");
  aivsim::ascendc::store_element(
      {.base = address, .offset_bytes = 0, .bytes = sizeof(T), .in_ub = false, .is_cached = false},
      aivsim::ascendc::bit_pattern(value));
}

}  // namespace AscendC
