// Where the driver keeps what it has made, under names that follow from the contents.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "sim/io/digest.h"

namespace aivsim::driver {

/// $AIVSIM_CACHE, or else aivsim in the user's cache folder. Throws UsageError.
std::filesystem::path cache_folder();

/// The file or folder `name` in the cache. If it is not there yet, `make` is given a path to write it to; the
/// result is empty if that gives false. Throws UsageError or std::filesystem::filesystem_error.
std::filesystem::path cached(const std::string& name,
                             const std::function<bool(const std::filesystem::path&)>& make);

}  // namespace aivsim::driver
