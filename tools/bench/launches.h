// The fixed cost of a call through the runtime.
#pragma once

#include <benchmark/benchmark.h>

namespace aivsim {

/// Each iteration launches kernels/add.pto on 8 floats and waits for it.
void tiny_kernel(benchmark::State& state);
/// The same for aclnnAdd, with its first phase and the making of its descriptors.
void tiny_add(benchmark::State& state);

}  // namespace aivsim
