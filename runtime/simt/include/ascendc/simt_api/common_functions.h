// How a vector kernel starts threads, and their assertions.
#pragma once

#include "aivsim/assertion.h"
#include "simt_api/device_types.h"

template <auto Function, class... Args>
void asc_vf_call(dim3 threads, Args&&... args) {
  cce::async_invoke<Function>(threads, args...);
}
