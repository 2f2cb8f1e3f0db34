// The functions that make short vectors, such as make_float4.
#pragma once

#include "simt_api/device_types.h"

#define AIVSIM_MAKERS(name, T)                                       \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
AIVSIM_FOR_SHORT_VECTORS(AIVSIM_MAKERS)
#undef AIVSIM_MAKERS
