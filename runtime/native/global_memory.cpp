#include "runtime/native/global_memory.h"

#include <algorithm>

#include "runtime/acl/values.h"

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

GlobalMemory::GlobalMemory(const rt::Memory& device, const std::vector<rt::Range>& arguments)
    : device_(device) {
  for (const rt::Range& range : arguments) range.allocation ? add(range) : host_pointers_.push_back(range);
}

void GlobalMemory::add(const rt::Range& range) {
  if (std::any_of(uses_.begin(), uses_.end(),
                  [&](const Use& use) { return use.allocation == range.allocation; }))
    return;
  uses_.push_back({range.allocation});
  buffers_.add(range.name, {range.allocation->data(), range.allocation->size()});
}

uint64_t GlobalMemory::address_of(uintptr_t pointer) {
  const auto* const as_pointer = reinterpret_cast<const void*>(pointer);  // NOLINT(performance-no-int-to-ptr)
  if (rt::Memory::side_of(as_pointer) == rt::Side::kDevice) {
    try {
      const rt::Range range =
          device_.range(rt::Side::kDevice, as_pointer, 0, 0, "memory that no argument names");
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

uint8_t* GlobalMemory::resolve(const Span& span) {
  uint8_t* const host = buffers_.resolve(span);
  Use& use = uses_[buffers_.number_at(span.address)];
  use.read = use.read || !span.write || span.atomic;
  use.written = use.written || span.write;
  if (use.read && use.written && !use.copy) {
    use.copy = std::make_unique<rt::Allocation>(use.allocation->size());
    std::copy_n(use.allocation->data(), use.allocation->size(), use.copy->data());
  }
  return host;
}

Buffers GlobalMemory::for_second_run(bool keeps_writes) {
  Buffers buffers;
  for (size_t i = 0; i < uses_.size(); ++i) {
    const Buffers::Buffer& buffer = buffers_.all()[i];
    Use& use = uses_[i];
    const bool only_written = use.written && !use.read;
    if (only_written) use.copy = std::make_unique<rt::Allocation>(buffer.bytes.size());
    const std::span bytes = use.copy ? std::span(use.copy->data(), buffer.bytes.size()) : buffer.bytes;
    if (only_written && !keeps_writes) {
      buffers.add_sink(buffer.name, bytes);
    } else {
      buffers.add(buffer.name, bytes);
    }
  }
  return buffers;
}

}  // namespace aivsim::native
