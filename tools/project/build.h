// Steps of a build, whose results stay in the cache for as long as the files that they read stay the same.
#pragma once

#include <functional>

#include "tools/kernel_file/kernel_file.h"
#include "tools/project/project.h"

namespace aivsim::project {

/// The file that `recipe` names. If it is missing or stale, `make` is given a path to write it to, and gives
/// the files that it has read. Threads and processes that want the same file wait for the first.
fs::path kept(const Words& recipe, const std::function<Words(const fs::path&)>& make);

struct DriverRun : DriverOutput {
  Words files_read;  ///< The driver among them.
};

/// With `lists_headers`, the command must compile one source. Throws InputError if the driver is missing.
DriverRun run_driver(Words command, bool lists_headers);

/// Throws InputError: `failure`, the compiler's messages, and the flag that is likely to help.
[[noreturn]] void refuse_build(const std::string& file, std::string_view failure,
                               const std::string& messages);

/// Makes `count` calls on all processors, and throws what the first of them in order has thrown.
void in_parallel(size_t count, const std::function<void(size_t)>& step);

}  // namespace aivsim::project
