// Writes the trace format of docs/traces.md.
#pragma once

#include "sim/output/record/outputs.h"

namespace aivsim {

std::unique_ptr<Listener> make_trace_writer(const std::string& path, const Excerpt& excerpt);

}  // namespace aivsim
