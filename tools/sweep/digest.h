// Digests of what decides a point's result.
#pragma once

#include <filesystem>
#include <string>

#include "sim/config/config.h"
#include "sim/io/digest.h"

namespace aivsim::sweep {

using aivsim::digest_of;
/// Of the values, whatever their bases and the config's name.
std::string digest_of(Config config);
/// Throws InputError.
std::string file_digest(const std::filesystem::path& path);
/// Of the running program.
const std::string& build_digest();

}  // namespace aivsim::sweep
