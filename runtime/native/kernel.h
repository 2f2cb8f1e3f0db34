// What the cores share during one launch of a compiled kernel.
#pragma once

#include <functional>

#include "aivsim/native/device_flags.h"
#include "runtime/acl/state.h"
#include "runtime/native/device_memory.h"
#include "runtime/native/function/recorded_functions.h"
#include "runtime/native/images.h"
#include "runtime/native/threads/thread_block.h"
#include "sim/exec/call_script.h"
#include "sim/launch.h"

namespace aivsim::native {

/// `settings` itself, unless the flags differ from the usual ones.
std::shared_ptr<const rt::Settings> with_flags(const rt::Settings& settings, DeviceFlags flags);

struct Kernel {
  Kernel(const std::function<void()>& run_block, GrowingCode empty_code, DeviceMemory device_memory,
         const rt::Settings& chip, DeviceFlags flags, const LaunchOptions& options)
      : body(run_block),
        settings(with_flags(chip, flags)),
        config(settings->config),
        code(std::move(empty_code)),
        memory(std::move(device_memory)),
        launch(launch_state(code.code(), config, memory.buffers(), options)),
        nodes(code, settings->target, launch.use_shortcuts && !launch.inspects()),
        functions(nodes, code, settings->target),
        shape(options.shape),
        has_hooks(flags.has_hooks),
        stacks(cores_of(config, options)) {
    launch.compiled = true;
    launch.lends_reserved_ub = flags.lends_reserved;
  }

  LaunchResult run(LaunchOptions options);

  const std::function<void()>& body;
  std::shared_ptr<const rt::Settings> settings;
  const Config& config;
  GrowingCode code;
  DeviceMemory memory;
  LaunchState launch;
  Nodes nodes;
  RecordedFunctions functions;
  const LaunchShape shape;
  const bool has_hooks;
  const FiberStacks stacks;
  std::map<const Site*, ThreadFunction> thread_functions;
  /// Most calls end within their piece, so that one of these serves all cores.
  std::vector<std::unique_ptr<ThreadBlock>> idle_threads;
  CallScripts scripts;
  /// How often what the blocks share has changed, which may outdate any script.
  uint64_t flushes = 0;
  Images images;
  uint64_t cores = 0;  ///< That have begun a block.
};

}  // namespace aivsim::native
