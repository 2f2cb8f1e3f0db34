// The modules of a core that a user may replace.
#pragma once

#include <functional>

#include "sim/timing/vector/pipeline.h"

namespace aivsim {

/// Each that is set is called once for each core. With any of them, every call of a vector function is
/// simulated, so a module may keep state from one to the next.
struct CoreParts {
  template <class Interface>
  using Factory = std::function<std::unique_ptr<Interface>(const char* name, CoreContext& core)>;

  Factory<UbInterface> ub{};
  Factory<RegisterFileInterface> registers{};
  Factory<MaskUnitInterface> masks{};
  Factory<PipelineModule> pipeline{};
};

/// A factory for a module that is constructed as ours are: `parts.ub = make_part<MyUb>`.
template <class Module>
std::unique_ptr<Module> make_part(const char* name, CoreContext& core) {
  return std::make_unique<Module>(name, core);
}

}  // namespace aivsim
