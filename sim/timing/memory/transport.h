#pragma once

#include <cstdint>

namespace aivsim {

/// How a chip talks to its memory.
struct Transport {
  /// `b_transport`, one call at a time, in place of `nb_transport_fw`.
  bool is_blocking = false;
  /// No payload with data crosses a multiple of this.
  uint32_t most_bytes = 64;
};

}  // namespace aivsim
