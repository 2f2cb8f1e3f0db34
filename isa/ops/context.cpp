#include "isa/ops/context.h"

namespace aivsim {

void Context::fault_outside_ub(const Span& span) const {
  throw KernelFault(kinds::kOutOfBounds, "{} UB bytes [{:#x}, {:#x}), but UB has {:#x} bytes",
                    span.write ? "writes" : "reads", static_cast<int64_t>(span.address),
                    static_cast<int64_t>(span.end()), ub_bytes);
}

void Context::fault_misaligned(uint64_t address, size_t alignment, std::string_view what) {
  throw KernelFault(kinds::kMisaligned, "{} {:#x} is not a multiple of {} bytes", what,
                    static_cast<int64_t>(address), alignment);
}

}  // namespace aivsim
