// An operator project's tiling, in each kind of report.
#pragma once

#include <nlohmann/json.hpp>

#include "sim/stream/result.h"

namespace aivsim {

// `result` must have a tiling.
nlohmann::ordered_json tiling_json(const LaunchResult& result);
/// Such as `key 3, 8 blocks, 0 bytes of workspace, 24 of data`.
std::string tiling_headline(const LaunchResult& result);
/// Each as `name=value`, with a dot for a struct within it, and long lists cut short.
std::vector<std::string> tiling_fields(const LaunchResult& result);

}  // namespace aivsim
