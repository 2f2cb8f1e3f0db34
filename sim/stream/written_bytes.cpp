#include "sim/stream/written_bytes.h"

#include <algorithm>
#include <bit>

namespace aivsim {
namespace {

/// Calls `visit(word, bits)` for a run of bits, until it gives false.
template <class Visitor>
bool for_each_word(uint64_t first, uint64_t count, const Visitor& visit) {
  for (uint64_t at = first, end = first + count; at < end;) {
    const uint64_t width = std::min(64 - at % 64, end - at);
    if (!visit(at / 64, ~uint64_t{0} >> (64 - width) << (at % 64))) return false;
    at += width;
  }
  return true;
}

}  // namespace

WrittenBytes::WrittenBytes(uint64_t size)
    : size_(size), pages_((size + kPageBytes - 1) / kPageBytes), incomplete_(pages_.size()) {
  for (size_t i = 0; i < pages_.size(); ++i) pages_[i].missing = std::min(kPageBytes, size - i * kPageBytes);
}

template <class Pages, class Visitor>
bool WrittenBytes::for_each_page(Pages& pages, uint64_t offset, uint64_t count, const Visitor& visit) const {
  for (uint64_t at = offset, end = std::min(offset + count, size_); at < end && !is_complete();) {
    const uint64_t part = std::min(kPageBytes - at % kPageBytes, end - at);
    auto& page = pages[at / kPageBytes];
    if (page.missing != 0 && !visit(page, at % kPageBytes, part)) return false;
    at += part;
  }
  return true;
}

bool WrittenBytes::has_all(uint64_t offset, uint64_t count) const {
  return for_each_page(pages_, offset, count, [](const Page& page, uint64_t first, uint64_t part) {
    return page.bits && for_each_word(first, part, [&](size_t word, uint64_t bits) {
             return (~(*page.bits)[word] & bits) == 0;
           });
  });
}

void WrittenBytes::add(uint64_t offset, uint64_t count) {
  for_each_page(pages_, offset, count, [&](Page& page, uint64_t first, uint64_t part) {
    if (part == kPageBytes) {
      page.missing = 0;
    } else {
      if (!page.bits) page.bits = std::make_unique<decltype(page.bits)::element_type>();
      for_each_word(first, part, [&](size_t word, uint64_t bits) {
        const uint64_t added = bits & ~(*page.bits)[word];
        page.missing -= added == ~uint64_t{0} ? 64 : std::popcount(added);
        (*page.bits)[word] |= bits;
        return true;
      });
    }
    if (page.missing != 0) return true;
    page.bits.reset();
    --incomplete_;
    return true;
  });
}

void WrittenBytes::add_copy(uint64_t offset, const WrittenBytes& source, uint64_t source_offset,
                            uint64_t count) {
  if (source.has_all(source_offset, count)) return add(offset, count);
  const bool has_none = source.for_each_page(source.pages_, source_offset, count,
                                             [](const Page& page, uint64_t, uint64_t) { return !page.bits; });
  if (count == 1 || (has_none && source_offset / kPageBytes == (source_offset + count - 1) / kPageBytes))
    return;
  add_copy(offset, source, source_offset, count / 2);
  add_copy(offset + count / 2, source, source_offset + count / 2, count - count / 2);
}

}  // namespace aivsim
