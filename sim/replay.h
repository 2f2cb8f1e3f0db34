// Times and checks the launches of a trace again, under any config that would have given the same
// instructions.
#pragma once

#include "sim/launch.h"

namespace aivsim {

/// Calls `done` with each launch's result. Throws InputError for a trace that is damaged or only an excerpt,
/// and for a config that would have changed the instructions.
void replay_trace(const std::string& path, const Config& config, const LaunchOptions& options,
                  const std::function<void(const LaunchLabel&, LaunchResult)>& done);

}  // namespace aivsim
