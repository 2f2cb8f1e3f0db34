#pragma once

#include <cstdint>

namespace aivsim {

using Cycle = int64_t;
/// Later than any run, and far enough from overflow that delays may be added to it.
inline constexpr Cycle kNever = Cycle{1} << 60U;

}  // namespace aivsim
