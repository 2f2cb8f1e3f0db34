#include "runtime/acl/memory.h"

#include <algorithm>
#include <new>
#include <utility>

#include "acl/acl_base.h"
#include "runtime/acl/values.h"
#include "sim/io/pages.h"

namespace aivsim::rt {
namespace {

constexpr size_t kRetiredKept = 256;

/// Above every host address and every handle.
constexpr uint64_t kFirstDeviceAddress = uint64_t{0xd0} << 48;
/// Outlives a restart, so that an old address stays stale.
uint64_t next_device_address = kFirstDeviceAddress;

uint8_t* zeros(uint64_t bytes) {
  try {
    void* const begin = allocate_zeros(bytes);
    prefer_huge_pages(begin, bytes);
    return static_cast<uint8_t*>(begin);
  } catch (const std::bad_alloc&) {
    throw Refusal(ACL_ERROR_RT_MEMORY_ALLOCATION, "the host cannot map {} bytes", bytes);
  }
}

template <class... Args>
[[noreturn]] void refuse_address(fmt::format_string<Args...> format, Args&&... args) {
  throw Refusal(ACL_ERROR_RT_PARAM_INVALID, format, std::forward<Args>(args)...);
}

}  // namespace

Allocation::Allocation(uint64_t bytes)
    : size_(bytes), data_(zeros(bytes + std::min(red_zone(), UINT64_MAX - bytes))) {}

Allocation::~Allocation() {
  if (owned_) free_zeros(data_, size_ + red_zone());
}

uint64_t Allocation::red_zone() const {
  constexpr uint64_t kLeast = 64 << 10;
  constexpr uint64_t kMost = 64 << 20;
  return owned_ ? std::clamp(size_, kLeast, kMost) : 0;
}

void Allocation::release_pages() {
  if (owned_) release_zeros(data_, size_ + red_zone());
}

void Range::mark_written(uint64_t offset, uint64_t count, WrittenPart source) const {
  const WrittenPart own = written();
  if (own.bytes == nullptr) return;
  if (source.bytes == nullptr) return own.bytes->add(own.offset + offset, count);
  own.bytes->add_copy(own.offset + offset, *source.bytes, source.offset, count);
}

Side Memory::side_of(const void* pointer) {
  const uint64_t address = number_of_address(pointer);
  return address >= kFirstDeviceAddress && address < next_device_address ? Side::kDevice : Side::kHost;
}

void* Memory::allocate(Side side, uint64_t bytes) {
  if (bytes == 0) throw Refusal(ACL_ERROR_INVALID_PARAM, "the size is 0");
  if (side == Side::kDevice && bytes > kDeviceBytes - device_.bytes) {
    throw Refusal(ACL_ERROR_RT_MEMORY_ALLOCATION, "{} bytes were asked for, but the device has {} left",
                  bytes, kDeviceBytes - device_.bytes);
  }
  const auto allocation = std::make_shared<Allocation>(bytes);
  if (side == Side::kDevice) allocation->count_as_unwritten();
  return add(side, allocation);
}

void* Memory::add(Side side, std::shared_ptr<Allocation> allocation) {
  const uint64_t bytes = allocation->size();
  uint64_t address = number_of_address(allocation->data());
  if (side == Side::kDevice) {
    address = next_device_address;
    // With a gap, so that a pointer to the end is not in the next allocation.
    const uint64_t taken = round_up(bytes + 1, kDeviceAlignment);
    next_device_address += taken;
    allocation->placed_at = std::exchange(next_place_, next_place_ + taken);
  }
  pool(side).live.emplace(address, std::move(allocation));
  pool(side).bytes += bytes;
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

Range Memory::range(Side side, const void* pointer, uint64_t offset, uint64_t bytes, std::string name) const {
  if (pointer == nullptr) throw Refusal(ACL_ERROR_INVALID_PARAM, "{} is null", name);
  if (side_of(pointer) != side) {
    if (side == Side::kHost)
      refuse_address("{} ({}) is device memory, but host memory is needed", name, pointer);
    refuse_address("{} ({}) is a host pointer, but device memory from aclrtMalloc is needed", name, pointer);
  }
  const uint64_t address = number_of_address(pointer);
  if (auto found = pool(side).live.upper_bound(address); found != pool(side).live.begin()) {
    --found;
    const uint64_t start = address - found->first;
    const uint64_t size = found->second->size();
    // The program's own memory may start where an allocation on the host ends.
    if (start < (side == Side::kDevice ? round_up(size + 1, kDeviceAlignment) : size)) {
      if (start > size || offset > size - start || bytes > size - start - offset) {
        refuse_address("{} needs {} bytes from byte {} of its allocation, which has {}", name, bytes,
                       start + offset, size);
      }
      return {found->second, found->second->data() + start + offset, bytes, std::move(name)};
    }
  }
  const auto holds = [&](const auto& old) { return address - number_of_address(old->data()) < old->size(); };
  if (side == Side::kDevice || std::any_of(retired_.begin(), retired_.end(), holds))
    refuse_address("{} ({}) was already freed", name, pointer);
  return {nullptr, static_cast<uint8_t*>(const_cast<void*>(pointer)) + offset, bytes, std::move(name)};
}

Range Memory::allocation_at(Side side, const void* pointer) const {
  Range found = range(side, pointer, 0, 0, "the memory");
  if (!found.allocation)
    refuse_address("the memory ({}) is not from aclrtMallocHost, or was already freed", pointer);
  if (found.begin != found.allocation->data())
    refuse_address("the pointer is {} bytes past the start of its allocation",
                   found.begin - found.allocation->data());
  found.bytes = found.allocation->size();
  return found;
}

void Memory::free(Side side, const void* pointer) {
  auto node = pool(side).live.extract(number_of_address(pointer));
  pool(side).bytes -= node.mapped()->size();
  if (side == Side::kHost) retire(std::move(node.mapped()));
}

void Memory::retire(std::shared_ptr<Allocation> allocation) {
  if (allocation.use_count() == 1) allocation->release_pages();
  if (retired_.size() == kRetiredKept) retired_.pop_front();
  retired_.push_back(std::move(allocation));
}

}  // namespace aivsim::rt
