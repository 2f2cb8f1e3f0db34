// The mathematics that the C library lacks. The driver finds the rest.
#pragma once

#include "simt_api/float_functions.h"
#include "simt_api/math_constants.h"

using aivsim::simt::cyl_bessel_i0f, aivsim::simt::cyl_bessel_i1f, aivsim::simt::erfcinvf,
    aivsim::simt::erfcxf, aivsim::simt::erfinvf, aivsim::simt::norm3df, aivsim::simt::norm4df,
    aivsim::simt::normcdff, aivsim::simt::normcdfinvf, aivsim::simt::normf, aivsim::simt::rcbrtf,
    aivsim::simt::rhypotf, aivsim::simt::rnorm3df, aivsim::simt::rnorm4df, aivsim::simt::rnormf,
    aivsim::simt::sincospif;

inline float fdividef(float a, float b) { return __fdividef(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return __max(a, b); }
inline unsigned umin(unsigned a, unsigned b) { return __min(a, b); }
inline long long llmax(long long a, long long b) { return __max(a, b); }
inline long long llmin(long long a, long long b) { return __min(a, b); }
inline unsigned long long ullmax(unsigned long long a, unsigned long long b) { return __max(a, b); }
inline unsigned long long ullmin(unsigned long long a, unsigned long long b) { return __min(a, b); }
