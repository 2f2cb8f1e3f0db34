// Reads a struct by the debug information of the running program.
#pragma once

#include <span>

#include <nlohmann/json.hpp>

namespace aivsim::op {

/// The fields in `bytes` of the struct that `marker` is an aivsim_struct_marker for: numbers, arrays and
/// objects. It is empty if the program has no debug information.
nlohmann::ordered_json fields_of(void (*marker)(), std::span<const uint8_t> bytes);

}  // namespace aivsim::op
