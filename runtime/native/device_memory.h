// The device's allocations as a natively running kernel sees them: through host pointers.
#pragma once

#include "runtime/acl/memory.h"
#include "sim/stream/buffers.h"

namespace aivsim::native {

class DeviceMemory {
 public:
  /// `arguments` are whole allocations, and host pointers with no allocation. Others join as they are used.
  DeviceMemory(const rt::Memory& device, const std::vector<rt::Range>& arguments);

  const Buffers& buffers() const { return buffers_; }

  /// The address in GM for a host or device pointer. Throws KernelFault if it is near no allocation.
  uint64_t address_of(uintptr_t pointer);
  /// Whether it can be nothing but a pointer to GM, if perhaps past the end of its allocation.
  bool covers(uintptr_t pointer) const;
  /// Whether address_of() can name what a stray pointer was meant for.
  bool is_near_argument(uintptr_t pointer) const;

 private:
  bool has(const rt::Range& range) const;
  void add(const rt::Range& range);

  const rt::Memory& device_;
  Buffers buffers_;
  std::vector<std::shared_ptr<rt::Allocation>> allocations_;  ///< By buffer.
  std::vector<rt::Range> host_pointers_;
};

}  // namespace aivsim::native
