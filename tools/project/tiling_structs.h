// The plain structs that a kernel sees of the tiling data that its host code declares by macros.
#pragma once

#include "tools/project/project.h"

namespace aivsim::project {

/// As C++, with the name that GET_TILING_DATA uses for this key's. `description` is that of HostCode. Those
/// of the `devkit` are left out, as its own header has them.
std::string tiling_structs(const Json& description, const std::string& type, uint64_t key,
                           const std::string& devkit);

}  // namespace aivsim::project
