// The barrier of a block, and fences.
#pragma once

#include "simt_api/device_types.h"

inline void asc_syncthreads() { __sync_workitems(); }
inline void asc_threadfence() { __threadfence(); }
inline void asc_threadfence_block() { __threadfence_block(); }
