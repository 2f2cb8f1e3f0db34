// Large buffers, whose first touch would otherwise take longer than the simulation.
#pragma once

#include <cstdint>
#include <vector>

namespace aivsim {

/// Asks the host for huge pages, if there are enough bytes. Call it before they are touched.
void prefer_huge_pages(void* begin, uint64_t bytes);

std::vector<uint8_t> zero_bytes(uint64_t count);

}  // namespace aivsim
