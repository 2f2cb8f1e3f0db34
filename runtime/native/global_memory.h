// The device's allocations as a natively running kernel sees them: through host pointers.
#pragma once

#include "runtime/memory.h"
#include "sim/exec/buffers.h"

namespace aivsim::native {

class GlobalMemory {
 public:
  /// `arguments` are whole allocations, and host pointers with no allocation. Others join as they are used.
  GlobalMemory(const rt::Memory& device, const std::vector<rt::Range>& arguments);

  /// The address in GM for a host or device pointer. Throws KernelFault if it is near no allocation.
  uint64_t address_of(uintptr_t pointer);
  /// As Buffers::resolve().
  uint8_t* resolve(const Span& span);

  /// The same addresses for a second run, with what they held before the first wrote to them.
  Buffers untouched() const;

 private:
  void add(const rt::Range& range);

  const rt::Memory& device_;
  Buffers buffers_;
  /// For each buffer: the allocation, and its copy once it has been written.
  std::vector<std::shared_ptr<rt::Allocation>> allocations_;
  std::vector<std::unique_ptr<rt::Allocation>> copies_;
  std::vector<rt::Range> host_pointers_;
};

}  // namespace aivsim::native
