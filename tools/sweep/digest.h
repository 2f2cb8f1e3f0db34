// Names for contents: equal digests stand for equal bytes.
#pragma once

#include <filesystem>
#include <string>

#include "sim/config/config.h"

namespace aivsim::sweep {

/// 32 hex digits. XXH3 guards against accidents, not against forgery.
std::string digest_of(std::string_view bytes);
/// Of the values, whatever their bases and the config's name.
std::string digest_of(Config config);
/// Throws InputError.
std::string file_digest(const std::filesystem::path& path);
/// Of the running program.
const std::string& build_digest();

}  // namespace aivsim::sweep
