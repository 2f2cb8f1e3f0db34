// Conversions, loads and stores with a hint for the cache, and questions about addresses.
#pragma once

#include "aivsim/builtins/auto_sync.h"
#include "simt_api/conversions.h"
#include "simt_api/device_atomic_functions.h"
#include "simt_api/device_sync_functions.h"
#include "simt_api/device_warp_functions.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the language has these names.
AIVSIM_WHOLE_CASTS(float, float, AIVSIM_CASTS)

inline float __int_as_float(int bits) { return std::bit_cast<float>(bits); }
inline float __uint_as_float(unsigned bits) { return std::bit_cast<float>(bits); }
inline int __float_as_int(float value) { return std::bit_cast<int>(value); }
inline unsigned __float_as_uint(float value) { return std::bit_cast<unsigned>(value); }

template <class T>
auto asc_ldca(T* address) {
  return __ldg<LD_L2CacheType::L2_CACHE_HINT_NORMAL_FV, L1CacheType::CACHEABLE>(address);
}
template <class T>
auto asc_ldcg(T* address) {
  return __ldg<LD_L2CacheType::L2_CACHE_HINT_NORMAL_FV, L1CacheType::NON_CACHEABLE>(address);
}
template <class T>
void asc_stwt(T* address, const std::type_identity_t<T>& value) {
  __stg<ST_L2CacheType::L2_CACHE_HINT_NORMAL_FV, L1CacheType::CACHEABLE>(address, value);
}
template <class T>
void asc_stcg(T* address, const std::type_identity_t<T>& value) {
  __stg<ST_L2CacheType::L2_CACHE_HINT_NORMAL_FV, L1CacheType::NON_CACHEABLE>(address, value);
}
inline void asc_dcci_single(void* address) { dcci(address, SINGLE_CACHE_LINE); }
inline void asc_dcci_entire(void* address) { dcci(address, ENTIRE_DATA_CACHE); }
inline void asc_nop() { aivsim::builtins::count_integers(1); }

inline unsigned __isUbuf(const void* pointer) {
  return aivsim::builtins::is_in_ub(aivsim::native::address_of(pointer)) ? 1 : 0;
}
inline unsigned __isLocal(const void* pointer) { return aivsim::native::is_on_kernel_stack(pointer) ? 1 : 0; }
inline unsigned __isGlobal(const void* pointer) { return 1 - __isUbuf(pointer) - __isLocal(pointer); }

// A small number is an address in UB, and any other stands for itself.
// NOLINTBEGIN(performance-no-int-to-ptr)
inline size_t __cvta_generic_to_ubuf(const void* pointer) {
  return static_cast<uint32_t>(aivsim::native::address_of(pointer));
}
inline size_t __cvta_generic_to_global(const void* pointer) { return aivsim::native::address_of(pointer); }
inline size_t __cvta_generic_to_local(const void* pointer) { return aivsim::native::address_of(pointer); }
inline void* __cvta_ubuf_to_generic(size_t address) { return aivsim::native::block().ub + address; }
inline void* __cvta_global_to_generic(size_t address) { return reinterpret_cast<void*>(address); }
inline void* __cvta_local_to_generic(size_t address) { return reinterpret_cast<void*>(address); }
// NOLINTEND(performance-no-int-to-ptr)
// NOLINTEND(bugprone-reserved-identifier)
