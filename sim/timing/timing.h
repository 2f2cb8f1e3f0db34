// Times a launch on the SystemC model of the chip.
#pragma once

#include "sim/config/config.h"
#include "sim/report/result.h"
#include "sim/stream/piece.h"

namespace aivsim {

/// Draws all of `stream` through `result.cores` cores, and fills in the cycles, pipe times, counters and the
/// costs of `result.functions`.
void time_launch(const Code& code, const Config& config, Stream& stream, LaunchResult& result);

}  // namespace aivsim
