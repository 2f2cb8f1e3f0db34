// Times a launch on the SystemC model of the chip.
#pragma once

#include "sim/config/config.h"
#include "sim/stream/piece.h"
#include "sim/stream/result.h"
#include "sim/stream/times.h"

namespace aivsim {

/// Draws all of `stream` through `result.cores` cores, and fills in the cycles, pipe times, counters and the
/// costs of `result.functions` and `result.insts`, which the stream must keep as long as the code's.
/// `sinks` has one for each core, which may be null.
void time_launch(const Code& code, const Config& config, Stream& stream, std::span<TimesSink* const> sinks,
                 LaunchResult& result);

}  // namespace aivsim
