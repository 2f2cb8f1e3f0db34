// Votes, shuffles and reductions among the active lanes of a warp.
#pragma once

#include "simt_api/device_types.h"

inline int32_t asc_all(int32_t predicate) { return __all(predicate); }
inline int32_t asc_any(int32_t predicate) { return __any(predicate); }
inline uint32_t asc_ballot(int32_t predicate) { return __ballot(predicate); }
inline uint32_t asc_activemask() { return __activemask(); }

#define AIVSIM_SHUFFLE(name)                                       \
  template <class T>                                               \
  T asc_##name(T value, uint32_t lane, int32_t width = warpSize) { \
    return __##name(value, lane, width);                           \
  }
AIVSIM_SHUFFLE(shfl)
AIVSIM_SHUFFLE(shfl_up)
AIVSIM_SHUFFLE(shfl_down)
AIVSIM_SHUFFLE(shfl_xor)
#undef AIVSIM_SHUFFLE

// A narrower integer is promoted, as it would be for the vendor's overloads.
#define AIVSIM_REDUCTION(name)                                                              \
  template <class T>                                                                        \
  auto asc_##name(T value) {                                                                \
    return __##name<std::conditional_t<std::is_integral_v<T>, decltype(+value), T>>(value); \
  }
AIVSIM_REDUCTION(reduce_add)
AIVSIM_REDUCTION(reduce_max)
AIVSIM_REDUCTION(reduce_min)
#undef AIVSIM_REDUCTION
