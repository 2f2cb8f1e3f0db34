// The device's allocations as a natively running kernel sees them: through host pointers.
#pragma once

#include "runtime/acl/memory.h"
#include "sim/stream/buffers.h"

namespace aivsim::native {

class GlobalMemory {
 public:
  /// `arguments` are whole allocations, and host pointers with no allocation. Others join as they are used.
  GlobalMemory(const rt::Memory& device, const std::vector<rt::Range>& arguments);

  /// The address in GM for a host or device pointer. Throws KernelFault if it is near no allocation.
  uint64_t address_of(uintptr_t pointer);
  /// As Buffers::resolve().
  uint8_t* resolve(const Span& span);

  /// The same addresses for a second run, which reads what the first read and changes none of its results.
  /// Unless `keeps_writes`, what it writes and never reads is dropped, which spares the host's memory.
  Buffers for_second_run(bool keeps_writes);

 private:
  struct Use {
    std::shared_ptr<rt::Allocation> allocation;
    bool read = false;
    bool written = false;
    /// From just before it had been both. Until then no read has seen a byte that was overwritten.
    std::unique_ptr<rt::Allocation> copy{};
  };

  void add(const rt::Range& range);

  const rt::Memory& device_;
  Buffers buffers_;
  std::vector<Use> uses_;  ///< By buffer.
  std::vector<rt::Range> host_pointers_;
};

}  // namespace aivsim::native
