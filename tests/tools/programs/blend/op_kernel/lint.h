// For tools/lint: what `aivsim op` would generate.
#pragma once

#include <array>
#include <cstdint>

struct aivsim_tiling_type {
  int64_t count;
  struct {
    uint8_t used;
    std::array<int32_t, 3> values;
  } weights;
};
