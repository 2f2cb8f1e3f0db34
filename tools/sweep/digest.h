// Names for contents: equal digests stand for equal bytes.
#pragma once

#include <filesystem>
#include <string>

#include "sim/config/config.h"
#include "tools/driver/cache.h"

namespace aivsim::sweep {

using driver::digest_of;
/// Of the values, whatever their bases and the config's name.
std::string digest_of(Config config);
/// Throws InputError.
std::string file_digest(const std::filesystem::path& path);
/// Of the running program.
const std::string& build_digest();

}  // namespace aivsim::sweep
