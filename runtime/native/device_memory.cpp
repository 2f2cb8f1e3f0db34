#include "runtime/native/device_memory.h"

#include <algorithm>

#include "isa/types/registers.h"
#include "runtime/acl/values.h"
#include "runtime/native/sharing.h"

namespace aivsim::native {
namespace {

/// A pointer that is this far outside an allocation is taken as an overrun of it.
constexpr uint64_t kNear = uint64_t{1} << 32;

/// 0 only inside. One allocation may begin where another ends.
uint64_t distance(uintptr_t pointer, const uint8_t* begin, uint64_t bytes) {
  const uint64_t first = rt::number_of_address(begin);
  return pointer < first ? first - pointer : pointer + 1 - std::min(pointer + 1, first + bytes);
}

}  // namespace

DeviceMemory::DeviceMemory(const rt::Memory& device, const std::vector<rt::Range>& arguments)
    : device_(device) {
  for (const rt::Range& range : arguments) range.allocation ? add(range) : host_pointers_.push_back(range);
}

bool DeviceMemory::has(const rt::Range& range) const {
  return std::find(allocations_.begin(), allocations_.end(), range.allocation) != allocations_.end();
}

void DeviceMemory::add(const rt::Range& range) {
  if (has(range)) return;
  allocations_.push_back(range.allocation);
  const rt::Allocation& allocation = *range.allocation;
  // aclrtMalloc rounds up to a block on the device. Here that comes off the red zone.
  const uint64_t room = allocation.size() + allocation.red_zone();
  const uint64_t bytes = std::min(round_up(allocation.size(), kBlockBytes), room);
  buffers_.add(range.name, {allocation.data(), bytes}, 0, room - bytes,
               allocation.written_from(allocation.data()), allocation.placed_at);
}

bool DeviceMemory::covers(uintptr_t pointer) const {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return rt::Memory::side_of(reinterpret_cast<const void*>(pointer)) == rt::Side::kDevice ||
         std::any_of(allocations_.begin(), allocations_.end(), [&](const auto& allocation) {
           return pointer - rt::number_of_address(allocation->data()) <
                  allocation->size() + allocation->red_zone();
         });
}

bool DeviceMemory::is_near_argument(uintptr_t pointer) const {
  constexpr uint64_t kStray = 1 << 20;
  return std::any_of(
             allocations_.begin(), allocations_.end(),
             [&](const auto& known) { return distance(pointer, known->data(), known->size()) < kStray; }) ||
         std::any_of(host_pointers_.begin(), host_pointers_.end(),
                     [&](const rt::Range& host) { return distance(pointer, host.begin, 0) < kStray; });
}

[[gnu::noinline]] uint64_t DeviceMemory::address_of(uintptr_t pointer) {
  const auto* const as_pointer = reinterpret_cast<const void*>(pointer);  // NOLINT(performance-no-int-to-ptr)
  if (rt::Memory::side_of(as_pointer) == rt::Side::kDevice) {
    try {
      const rt::Range range =
          device_.range(rt::Side::kDevice, as_pointer, 0, 0, "memory that no argument names");
      if (!find_or_take_turn([&] { return has(range); })) flush_other_blocks();
      add(range);
      pointer = rt::number_of_address(range.begin);
    } catch (const Refusal& refusal) {
      throw KernelFault(kinds::kOutOfBounds, "{}", refusal.what());
    }
  }
  const Buffers::Buffer* nearest = nullptr;
  uint64_t least = kNear;
  for (const Buffers::Buffer& buffer : buffers_.all()) {
    const uint64_t apart = distance(pointer, buffer.bytes.data(), buffer.bytes.size());
    if (apart >= least) continue;
    least = apart;
    nearest = &buffer;
  }
  for (const rt::Range& host : host_pointers_) {
    if (distance(pointer, host.begin, 0) >= least) continue;
    throw KernelFault(kinds::kOutOfBounds, "{} is {}, but device memory from aclrtMalloc is needed",
                      host.name, host.begin == nullptr ? "null" : "a host pointer");
  }
  if (nearest == nullptr) {
    throw KernelFault(
        kinds::kOutOfBounds, "the GM pointer {}",
        pointer < kNear ? "is null, or was never set" : "points into no memory from aclrtMalloc");
  }
  return nearest->address + (pointer - rt::number_of_address(nearest->bytes.data()));
}

}  // namespace aivsim::native
