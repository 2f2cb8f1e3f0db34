#include "sim/exec/reserved_ub.h"

#include <algorithm>

#include "sim/exec/operands.h"
#include "sim/stream/cures.h"

namespace aivsim {
namespace {

/// A gather or scatter has one span for each active lane.
std::string lane_of(const Context& x, size_t span) {
  const std::optional<size_t> offsets = steering_vector(*x.inst);
  if (!offsets) return {};
  size_t lane = 0;
  while (!x.mask(*offsets + 1).lane(lane, bytes_of(x.form().type2)) || span-- != 0) ++lane;
  return fmt::format("lane {}: ", lane);
}

}  // namespace

void check_reserved_ub(const Context& x, const LaunchState& launch, std::span<const Span> spans) {
  const Code& code = launch.code;
  const uint64_t usable = launch.usable_ub_bytes;
  // A load has no mask, so the last vector of a buffer may run over into the reserved bytes.
  const bool loads = x.form().info->role == Role::kLoad;
  const auto stray = std::find_if(spans.begin(), spans.end(), [&](const Span& span) {
    return span.space == Space::kUb && (loads ? span.address >= usable : span.end() > usable);
  });
  if (stray == spans.end() || x.inst->from_allocator) return;
  const bool on_spills =
      std::any_of(code.functions.begin(), code.functions.end(), [&](const VectorFunction& function) {
        return std::max(stray->address, usable) < usable + function.stack_bytes;
      });
  if (launch.lends_reserved_ub && !on_spills) return;
  throw KernelFault(
      kinds::kOutOfBounds,
      "{}{} UB bytes [{:#x}, {:#x}), but those from {:#x} up are reserved for the compiler{}; keep "
      "{} below that address, or{}",
      lane_of(x, stray - spans.begin()), stray->write ? "writes" : "reads", stray->address, stray->end(),
      usable, on_spills ? ", and this kernel's spilled registers are there" : "",
      Cures(x.form().loc).words().buffers,
      launch.compiled
          ? " compile with --cce-disable-vf-stack-reserved-ubuf and --cce-disable-asc-reserved-ubuf"
          : ", if the device's compiler is told to give them up, use --set ub.reserved_bytes=0");
}

}  // namespace aivsim
