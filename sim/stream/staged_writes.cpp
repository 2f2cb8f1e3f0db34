#include "sim/stream/staged_writes.h"

#include <algorithm>

#include "sim/io/pages.h"
#include "sim/stream/buffers.h"

namespace aivsim {

void GmCopy::make(const uint8_t* from, uint64_t from_stride) const {
  // So large a buffer would only drive the simulator's own state out of the host's cache.
  constexpr uint64_t kUncachedFrom = 16 << 20;
  for (size_t row = 0; row < rows; ++row) {
    const std::span source(from + row * from_stride, bytes);
    if (buffer_bytes >= kUncachedFrom) {
      copy_past_cache(source, to + row * stride);
    } else {
      std::copy(source.begin(), source.end(), to + row * stride);
    }
  }
}

void StagedWrites::add(const GmCopy& copy, const uint8_t* from, uint64_t from_stride) {
  copies_.push_back(copy);
  for (size_t row = 0; row < copy.rows; ++row, from += from_stride)
    data_.insert(data_.end(), from, from + copy.bytes);
}

bool StagedWrites::overlaps(std::span<const uint8_t> bytes) const {
  return std::any_of(copies_.begin(), copies_.end(),
                     [&](const GmCopy& copy) { return overlap(copy.hull(), bytes); });
}

void StagedWrites::make_copies() const {
  const uint8_t* from = data_.data();
  for (const GmCopy& copy : copies_) {
    copy.make(from, copy.bytes);
    from += size_t{copy.bytes} * copy.rows;
  }
}

void StagedWrites::commit_marks() {
  for (const Mark& mark : marks_) mark.written->add(mark.offset, mark.count);
  marks_.clear();
}

void StagedWrites::clear() {
  data_.clear();
  copies_.clear();
}

}  // namespace aivsim
