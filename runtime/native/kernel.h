// What the cores share during one launch of a compiled kernel.
#pragma once

#include <functional>

#include "aivsim/native/reserved_ub.h"
#include "runtime/acl/state.h"
#include "runtime/native/device_memory.h"
#include "runtime/native/function/recorded_functions.h"
#include "runtime/native/images.h"
#include "sim/launch.h"

namespace aivsim::native {

/// `settings` itself, unless the kernel's compiler gives up some of UB's top.
std::shared_ptr<const rt::Settings> with_reserved_ub(const rt::Settings& settings, ReservedUb reserved);

struct Kernel {
  Kernel(const std::function<void()>& run_block, GrowingCode empty_code, DeviceMemory device_memory,
         const rt::Settings& chip, ReservedUb reserved, const LaunchOptions& options)
      : body(run_block),
        settings(with_reserved_ub(chip, reserved)),
        config(settings->config),
        code(std::move(empty_code)),
        memory(std::move(device_memory)),
        launch(launch_state(code.code(), config, memory.buffers(), options)),
        nodes(code, settings->target, launch.use_shortcuts && !launch.inspects()),
        functions(nodes, code, settings->target) {
    launch.compiled = true;
    launch.lends_reserved_ub = reserved.is_lent;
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
  Tape tape;
  Images images;
  uint64_t cores = 0;  ///< That have begun a block.
};

}  // namespace aivsim::native
