// Atomic updates of UB and GM. Each gives the value that was there.
#pragma once

#include "simt_api/device_types.h"

#define AIVSIM_ATOMIC(name, built_in)                        \
  template <class T>                                         \
  T name(T* address, const std::type_identity_t<T>& value) { \
    return built_in(address, value);                         \
  }
AIVSIM_ATOMIC(asc_atomic_add, atomicAdd)
AIVSIM_ATOMIC(asc_atomic_sub, atomicSub)
AIVSIM_ATOMIC(asc_atomic_exch, atomicExch)
AIVSIM_ATOMIC(asc_atomic_max, atomicMax)
AIVSIM_ATOMIC(asc_atomic_min, atomicMin)
AIVSIM_ATOMIC(asc_atomic_inc, atomicInc)
AIVSIM_ATOMIC(asc_atomic_dec, atomicDec)
AIVSIM_ATOMIC(asc_atomic_and, atomicAnd)
AIVSIM_ATOMIC(asc_atomic_or, atomicOr)
AIVSIM_ATOMIC(asc_atomic_xor, atomicXOr)
#undef AIVSIM_ATOMIC

template <class T>
T asc_atomic_cas(T* address, const std::type_identity_t<T>& expected, const std::type_identity_t<T>& value) {
  return atomicCAS(address, expected, value);
}
