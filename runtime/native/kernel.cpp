#include "runtime/native/kernel.h"

#include "runtime/native/block_runner.h"

namespace aivsim::native {

std::shared_ptr<const rt::Settings> with_flags(const rt::Settings& settings, DeviceFlags flags) {
  if (flags.reserves_spills && flags.reserves_ascend_c && flags.fuses_functions)
    return {std::shared_ptr<void>(), &settings};
  auto own = std::make_shared<rt::Settings>(settings);
  auto& ub = own->config.ub;
  const uint32_t stack = std::min(ub.stack_bytes, ub.reserved_bytes);
  ub.stack_bytes = flags.reserves_spills ? stack : 0;
  ub.reserved_bytes = ub.stack_bytes + (flags.reserves_ascend_c ? ub.reserved_bytes - stack : 0);
  own->target = own->config.target();
  own->target.allows_fusion = flags.fuses_functions;
  return own;
}

LaunchResult Kernel::run(LaunchOptions options) {
  options.label.checked = options.check;
  const Traps traps(BlockRunner::on_trap);
  return aivsim::launch(
      launch.code, config, launch.memory, [&] { return std::make_unique<BlockRunner>(*this); }, options);
}

}  // namespace aivsim::native
