// What a config tells kernels and their tiling functions of the chip.
#pragma once

#include "aivsim/native/block.h"
#include "runtime/acl/memory.h"
#include "sim/config/config.h"

namespace aivsim::native {

inline Chip chip_of(const Config& config) {
  return {config.name,
          config.chip.cores,
          config.chip.clock_mhz,
          config.ub.bytes,
          config.ub.bytes - config.ub.reserved_bytes,
          uint64_t{config.memory.l2_mib} << 20U,
          rt::kDeviceBytes};
}

}  // namespace aivsim::native
