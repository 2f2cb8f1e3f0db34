#include "sim/io/pages.h"

#include <memory>

#include <sys/mman.h>

namespace aivsim {

void prefer_huge_pages(void* begin, uint64_t bytes) {
  constexpr size_t kHugePage = 2 << 20;
  size_t room = bytes;
  if (bytes >= 4 * kHugePage && std::align(kHugePage, kHugePage, begin, room) != nullptr)
    madvise(begin, room / kHugePage * kHugePage, MADV_HUGEPAGE);
}

std::vector<uint8_t> zero_bytes(uint64_t count) {
  std::vector<uint8_t> bytes;
  bytes.reserve(count);
  prefer_huge_pages(bytes.data(), count);
  bytes.resize(count);
  return bytes;
}

}  // namespace aivsim
