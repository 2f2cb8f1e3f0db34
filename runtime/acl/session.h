// Control of the runtime for programs that hold it in their own process, such as `aivsim op` and tests.
#pragma once

#include "aivsim/cost.h"
#include "runtime/acl/options.h"

namespace aivsim {

/// Takes each message that would go to stderr, without its last newline. It must not call the runtime.
using MessageSink = std::function<void(const std::string&)>;

/// Drops every handle, allocation, queued task and cost, and starts again with device 0 set on this thread.
/// AIVSIM_OPTIONS is not read. Without a sink nothing is printed.
void restart_runtime(const RuntimeOptions& options, Config config, MessageSink sink = {});

/// Completes the trace and the other outputs of the options, and gives what is meant for standard output.
std::string finish_outputs();

/// Makes the caller's bytes device memory, without a copy, until aclrtFree takes the address that is
/// returned.
void* lend_to_device(std::span<uint8_t> bytes);

/// The kernels of an executor that is not yet spent, in the order of their launches. Throws Refusal.
std::vector<Program> programs_of(const aclOpExecutor* executor);

}  // namespace aivsim
