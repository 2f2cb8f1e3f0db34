#include "isa/ops/context.h"

namespace aivsim {

uint8_t* Context::touch(const Span& span) const {
  if (spans == nullptr) return ub + span.address;
  const bool in_ub = span.space == Space::kUb;
  if (in_ub && (span.address >= ub_bytes || span.end() > ub_bytes)) fault_outside_ub(span);
  uint8_t* host = in_ub ? ub + span.address : environment->global(span);
  spans->push_back(span);
  return host;
}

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
