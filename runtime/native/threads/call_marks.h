// The bits of the word that the driver puts after a call in the code of threads, as the operand of a `nop`.
#pragma once

#include <cstdint>

namespace aivsim::native::call_marks {

/// For the hook of an access, the bit width of its alignment. Otherwise 0.
inline constexpr uint32_t kAlignment = 7;
inline constexpr uint32_t kFollowsLoad = 8;
inline constexpr uint32_t kVolatile = 16;
inline constexpr uint32_t kRankShift = 5;
/// Always set, so that the assembler must use the long form.
inline constexpr uint32_t kHighBit = 1U << 30U;

}  // namespace aivsim::native::call_marks
