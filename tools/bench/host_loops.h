// The large operators as anyone would write them for the host, to hold the simulator's speed against.
#pragma once

#include <cstddef>
#include <string_view>

namespace aivsim {

/// `other` is add's second operand, or rms_norm's weights.
void run_on_host(std::string_view name, const float* in, const float* other, float* out, size_t rows,
                 size_t columns);

}  // namespace aivsim
