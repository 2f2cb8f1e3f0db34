// The definitions and functions that the sources of this program have registered.
#pragma once

#include <nlohmann/json.hpp>

#include "aivsim/operator/definition.h"

namespace aivsim::op {

using Json = nlohmann::ordered_json;

/// Each from the latest chip's folder that has one. `file` is that of the tiling function.
Functions functions_of(const std::string& type);

/// Every definition as the 950 has it, and the tiling structs that the macros declare.
Json descriptions();

}  // namespace aivsim::op
