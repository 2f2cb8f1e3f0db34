// Names each rounding of a conversion, as in `__float2int_rn`.
#pragma once

#include "simt_api/device_types.h"

#define AIVSIM_CAST(name, To, From, round, saturates)                       \
  inline To name(const From& value) {                                       \
    return aivsim::builtins::converted<To, ROUND::round, saturates>(value); \
  }

#define AIVSIM_EACH_ROUNDING(name, ending, To, From, saturates) \
  AIVSIM_CAST(name##_rn##ending, To, From, R, saturates)        \
  AIVSIM_CAST(name##_rz##ending, To, From, Z, saturates)        \
  AIVSIM_CAST(name##_rd##ending, To, From, F, saturates)        \
  AIVSIM_CAST(name##_ru##ending, To, From, C, saturates)        \
  AIVSIM_CAST(name##_rna##ending, To, From, A, saturates)

#define AIVSIM_CASTS(name, To, From) AIVSIM_EACH_ROUNDING(name, , To, From, false)
#define AIVSIM_CASTS_WITH_SATURATION(name, To, From) \
  AIVSIM_CASTS(name, To, From)                       \
  AIVSIM_EACH_ROUNDING(name, _sat, To, From, true)

/// To and from the integers of 32 and 64 bits, and to whole numbers of its own type.
#define AIVSIM_WHOLE_CASTS(name, T, from_32_bits)                             \
  AIVSIM_CASTS(__##name##2##name, T, T)                                       \
  AIVSIM_CASTS(__##name##2int, int, T)                                        \
  AIVSIM_CASTS(__##name##2uint, unsigned, T)                                  \
  AIVSIM_CASTS(__##name##2ll, long long, T)                                   \
  AIVSIM_CASTS(__##name##2ull, unsigned long long, T)                         \
  from_32_bits(__int2##name, T, int) from_32_bits(__uint2##name, T, unsigned) \
      AIVSIM_CASTS(__ll2##name, T, long long) AIVSIM_CASTS(__ull2##name, T, unsigned long long)
