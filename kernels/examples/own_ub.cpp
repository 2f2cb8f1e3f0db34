// Runs one kernel on two cores side by side: one as it is, and one whose UB pauses to refresh itself.
#include <cstdio>

#include "sim/chip_module.h"
#include "sim/config/load.h"
#include "sim/timing/memory/global_memory.h"
#include "sim/timing/units/unified_buffer.h"

// The folder of the example kernels.
#ifndef KERNELS
#define KERNELS "kernels"
#endif

namespace {

using namespace aivsim;

class RefreshedUb : public UnifiedBuffer {
 public:
  RefreshedUb(const sc_core::sc_module_name& name, CoreContext& core)
      : UnifiedBuffer(name, core),
        refused_(core.counters.declare({"ub.refused", "accesses", "They met a refresh"})) {}

  Grant read(Cycle now, const Footprint& access, int32_t interval, bool exclusive) override {
    return refuses(now) ? Grant{Refusal::kPort} : UnifiedBuffer::read(now, access, interval, exclusive);
  }
  Grant write(Cycle now, Footprint& access, int32_t interval) override {
    return refuses(now) ? Grant{Refusal::kPort} : UnifiedBuffer::write(now, access, interval);
  }

 private:
  bool refuses(Cycle now) {
    if (now % 16 >= 4) return false;
    ++refused_;
    return true;
  }

  uint64_t& refused_;
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  const Config config = load_config(kDefaultConfig, {"chip.cores=1"});
  const Code code = lower_kernel_file(KERNELS "/add.pto", "", config);
  ChipModule usual("usual", config);
  ChipModule refreshed("refreshed", config, {.parts = {.ub = make_part<RefreshedUb>}});
  GlobalMemory first("first", config);
  GlobalMemory second("second", config);
  usual.socket.bind(first.socket);
  refreshed.socket.bind(second.socket);

  constexpr uint64_t kCount = 16384;
  constexpr uint64_t kBytes = kCount * sizeof(float);
  for (ChipModule* chip : {&usual, &refreshed})
    chip->launch(
        code, {MemoryRange{0, kBytes}, MemoryRange{kBytes, kBytes}, MemoryRange{2 * kBytes, kBytes}, kCount});
  sc_core::sc_start();

  std::printf("The vector function takes %lu cycles, or %lu with refreshes, which refuse %lu accesses.\n",
              usual.result().functions[0].cycles, refreshed.result().functions[0].cycles,
              refreshed.result().counters.at("ub.refused"));
  return 0;
}
