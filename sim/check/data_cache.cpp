#include "sim/check/data_cache.h"

#include <bit>

namespace aivsim {
namespace {

/// More than the hardware has, so that a line is forgotten here only when it is gone there.
constexpr size_t kMostLines = 1024;

uint64_t line_of(uint64_t address) { return address & ~(kCacheLineBytes - 1); }

}  // namespace

ByteRange DataCache::first_run(uint64_t address, uint64_t mask) {
  const int first = std::countr_zero(mask);
  return {address + first, address + first + std::countr_one(mask >> first)};
}

uint64_t DataCache::mask_of(uint64_t address, const Rows& rows) {
  uint64_t mask = 0;
  uint64_t index = rows.count > 1 && address > rows.address ? (address - rows.address) / rows.stride : 0;
  for (; index < rows.count && rows.row(index).begin < address + kCacheLineBytes; ++index) {
    const uint64_t begin = std::max(rows.row(index).begin, address);
    const uint64_t end = std::min(rows.row(index).end, address + kCacheLineBytes);
    if (begin < end) mask |= ~uint64_t{0} >> (kCacheLineBytes - (end - begin)) << (begin - address);
  }
  return mask;
}

template <class Visitor>
void DataCache::for_each_in(const Rows& rows, const Visitor& visit) {
  if (!hull_.meets(rows.hull())) return;
  for (auto at = lines_.lower_bound(line_of(rows.address)); at != lines_.end() && at->first < rows.hull().end;
       ++at) {
    if (const uint64_t mask = mask_of(at->first, rows); mask != 0) visit(at->first, at->second, mask);
  }
}

void DataCache::access(uint64_t block, const Accessor& accessor, const ByteRange& bytes, Time time,
                       const WriteBackLine& evict) {
  const uint64_t address = line_of(bytes.begin);
  if (!lines_.contains(address)) {
    if (oldest_first_.size() == kMostLines) flush({oldest_first_.front(), oldest_first_.front() + 1}, evict);
    oldest_first_.push_back(address);
    hull_.include({address, address + kCacheLineBytes});
  }
  Line& line = lines_[address];
  const uint64_t mask = mask_of(address, {bytes.begin, bytes.end - bytes.begin});
  if (accessor.write) {
    line.dirty |= mask;
    line.stale &= ~mask;
    line.store = accessor;
    line.stored_at = time;
  }
  // A store brings the stale bytes around it back to memory.
  if (const uint64_t used = accessor.write ? line.stale : line.stale & mask; used != 0)
    races_.add({.earlier = line.writer,
                .later = accessor,
                .bytes = bytes,
                .earlier_block = line.writer_block,
                .later_block = block,
                .stale = true});
}

void DataCache::bypass(uint64_t block, const Accessor& accessor, const Rows& rows) {
  for_each_in(rows, [&](uint64_t address, const Line& line, uint64_t mask) {
    const uint64_t shared = line.dirty & mask;
    if (line.dirty == 0 || (shared == 0 && !accessor.write)) return;
    Accessor store = line.store;
    store.write_back = shared != 0 ? WriteBack::kUnflushed : WriteBack::kWholeLine;
    races_.add({store, accessor, first_run(address, shared != 0 ? shared : mask), block, block});
  });
}

void DataCache::outdate(uint64_t block, const Accessor& writer, const Rows& rows) {
  for_each_in(rows, [&](uint64_t /*address*/, Line& line, uint64_t mask) {
    line.stale |= mask;
    line.writer = writer;
    line.writer_block = block;
  });
}

void DataCache::for_each_dirty(const WriteBackLine& visit) const {
  for (const auto& [address, line] : lines_) {
    if (line.dirty != 0) visit(address, line);
  }
}

void DataCache::flush(const ByteRange& bytes, const WriteBackLine& write_back) {
  auto at = lines_.lower_bound(line_of(bytes.begin));
  for (; at != lines_.end() && at->first < bytes.end; at = lines_.erase(at)) {
    if (at->second.dirty != 0) write_back(at->first, at->second);
    oldest_first_.erase(std::find(oldest_first_.begin(), oldest_first_.end(), at->first));
  }
  if (lines_.empty()) hull_ = {};
}

}  // namespace aivsim
