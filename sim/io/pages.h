// Large buffers, whose first touch would otherwise take longer than the simulation.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace aivsim {

/// Asks the host for huge pages, if there are enough bytes. Call it before they are touched.
void prefer_huge_pages(void* begin, uint64_t bytes);

std::vector<uint8_t> zero_bytes(uint64_t count);

/// For bytes that nothing will read soon.
void copy_past_cache(std::span<const uint8_t> bytes, uint8_t* to);

/// Zeros on a boundary of 64 bytes, which take no host memory until they are touched if there are many.
/// Throws std::bad_alloc.
void* allocate_zeros(size_t bytes);
/// Gives the pages of many such bytes back to the host, but keeps their addresses.
void release_zeros(void* begin, size_t bytes);
void free_zeros(void* begin, size_t bytes);

template <class T>
struct ZerosAllocator {
  using value_type = T;

  T* allocate(size_t count) { return static_cast<T*>(allocate_zeros(count * sizeof(T))); }
  void deallocate(T* begin, size_t count) { free_zeros(begin, count * sizeof(T)); }
  void construct(T* /*zeros*/) {}
  bool operator==(const ZerosAllocator&) const = default;
};

/// Of a fixed size, of which little may ever be used.
template <class T>
using SparseVector = std::vector<T, ZerosAllocator<T>>;

}  // namespace aivsim
