// What comes before the source of an operator's kernel. The command line has DTYPE_* and TILING_KEY_VAR.
#pragma once

// The vendor's header, if there is one, must come before those that change its macros.
// clang-format off
#include <kernel_operator.h>
#include <kernel_tiling/kernel_tiling.h>
#include "ascendc/tiling_macros.h"
// clang-format on

/// Bit 0 says that some TILING_KEY_IS is false, and bit 1 that some is true.
extern "C" {
inline unsigned aivsim_key_tests = 0;
}

namespace aivsim::tiling {

template <bool Matches>
inline const unsigned kNotedTest = aivsim_key_tests |= Matches ? 2U : 1U;

template <bool Matches>
constexpr bool key_test() {
  [[maybe_unused]] const unsigned* const noted = &kNotedTest<Matches>;
  return Matches;
}

/// For a template argument that a tiling key gives by its number.
template <uint64_t Code>
struct TypeOf;

}  // namespace aivsim::tiling

template <uint64_t Code>
struct TypeFromId {
  using type = typename aivsim::tiling::TypeOf<Code>::Type;
};

namespace AscendC {

/// The device compiler has `half` built in, so there a whole number is nearer to it than to a tensor's
/// address.
template <class T, std::integral Whole>
requires std::is_class_v<T>
void Duplicate(const LocalTensor<T>& to, Whole value, const int32_t& count) {
  Duplicate<T>(to, static_cast<T>(value), count);
}

}  // namespace AscendC

#undef TILING_KEY_IS
#define TILING_KEY_IS(key) (::aivsim::tiling::key_test<(TILING_KEY_VAR == (key))>())
