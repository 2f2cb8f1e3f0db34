// A launch's result for people and for programs.
#pragma once

#include <string>

#include "sim/config/config.h"
#include "sim/stream/result.h"

namespace aivsim {

/// Below this share of the run, assumed timings are not mentioned on the terminal.
inline constexpr double kNotableShare = 0.1;

/// Fits one screen.
std::string terminal_report(const LaunchResult& result, const Config& config);

/// The keys are in docs/cli.md.
std::string json_report(const LaunchResult& result, const Config& config);

/// `file:line:column: severity: message`, and a line for each further location and each call note.
std::string format_diagnostic(const Diagnostic& diagnostic);
/// The same for an exception that ended a command.
std::string format_failure(const std::exception& error);

double microseconds(uint64_t cycles, const Config& config);
CoreTimes microseconds(CoreTimes cycles, const Config& config);
/// The sum of `result.assumed`, at most 1.
double assumed_share(const LaunchResult& result);

}  // namespace aivsim
