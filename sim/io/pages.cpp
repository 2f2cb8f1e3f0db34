#include "sim/io/pages.h"

#include <cstring>
#include <memory>
#include <new>

#include <sys/mman.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace aivsim {
namespace {

constexpr size_t kMappedFrom = 64 << 10;
constexpr std::align_val_t kLineAlignment{64};

}  // namespace

void* allocate_zeros(size_t bytes) {
  if (bytes < kMappedFrom) return std::memset(operator new(bytes, kLineAlignment), 0, bytes);
  void* pages =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return pages;
}

void release_zeros(void* begin, size_t bytes) {
  if (bytes >= kMappedFrom) madvise(begin, bytes, MADV_DONTNEED);
}

void free_zeros(void* begin, size_t bytes) {
  if (bytes < kMappedFrom) {
    operator delete(begin, kLineAlignment);
  } else {
    munmap(begin, bytes);
  }
}

void prefer_huge_pages(void* begin, uint64_t bytes) {
  constexpr size_t kHugePage = 2 << 20;
  size_t room = bytes;
  if (bytes >= 4 * kHugePage && std::align(kHugePage, kHugePage, begin, room) != nullptr)
    madvise(begin, room / kHugePage * kHugePage, MADV_HUGEPAGE);
}

void copy_past_cache(std::span<const uint8_t> bytes, uint8_t* to) {
  size_t done = 0;
#ifdef __SSE2__
  constexpr size_t kLine = 64;
  if (bytes.size() >= 64 * kLine) {
    done = -reinterpret_cast<uintptr_t>(to) % kLine;
    std::memcpy(to, bytes.data(), done);
    for (; done + kLine <= bytes.size(); done += kLine) {
      const auto* const source = reinterpret_cast<const __m128i*>(bytes.data() + done);
      auto* const line = reinterpret_cast<__m128i*>(to + done);
#pragma GCC unroll 4
      for (size_t i = 0; i < kLine / sizeof *line; ++i)
        _mm_stream_si128(line + i, _mm_loadu_si128(source + i));
    }
    _mm_sfence();
  }
#endif
  std::memcpy(to + done, bytes.data() + done, bytes.size() - done);
}

std::vector<uint8_t> zero_bytes(uint64_t count) {
  std::vector<uint8_t> bytes;
  bytes.reserve(count);
  prefer_huge_pages(bytes.data(), count);
  bytes.resize(count);
  return bytes;
}

}  // namespace aivsim
