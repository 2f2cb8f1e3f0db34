// What the cores share during one launch of a compiled kernel.
#pragma once

#include <functional>

#include "runtime/acl/state.h"
#include "runtime/native/device_memory.h"
#include "runtime/native/function/recorded_functions.h"
#include "runtime/native/images.h"
#include "sim/launch.h"

namespace aivsim::native {

struct Kernel {
  Kernel(const std::function<void()>& run_block, GrowingCode empty_code, DeviceMemory device_memory,
         const rt::Settings& settings, const LaunchOptions& options)
      : body(run_block),
        config(settings.config),
        code(std::move(empty_code)),
        memory(std::move(device_memory)),
        launch(launch_state(code.code(), config, memory.buffers(), options)),
        nodes(code, settings.target, launch.use_shortcuts && !launch.inspects()),
        functions(nodes, code, settings.target) {
    launch.compiled = true;
  }

  const std::function<void()>& body;
  const Config& config;
  GrowingCode code;
  DeviceMemory memory;
  LaunchState launch;
  Nodes nodes;
  RecordedFunctions functions;
  Tape tape;
  Images images;
};

}  // namespace aivsim::native
