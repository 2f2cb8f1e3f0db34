// The built-ins and the names of Ascend C that belong to what aivsim does not simulate.
#pragma once

#include <array>
#include <string_view>

namespace aivsim::driver {

inline constexpr std::string_view kCube = "the cube (matrix) unit";
inline constexpr std::array<std::string_view, 4> kThreadVariables{"threadIdx", "blockIdx", "blockDim",
                                                                  "gridDim"};

/// Such as kCube. Empty for any other name.
std::string_view purpose_of(std::string_view name);

}  // namespace aivsim::driver
