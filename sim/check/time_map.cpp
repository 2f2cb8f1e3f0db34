#include "sim/check/time_map.h"

#include <bit>

namespace aivsim {
namespace {

constexpr uint64_t kEndOfCells = 1 << 20;
/// The array grows by so many bytes at a time.
constexpr uint64_t kPageBytes = 4096;

}  // namespace

void TimeMap::clear() {
  cells_.clear();
  shift_ = kWidestShift;
  ranges_.clear();
}

void TimeMap::stamp_elsewhere(const ByteRange& range, Time time) {
  if (range.end > kEndOfCells) {
    ranges_.update(std::max(range.begin, kEndOfCells), range.end,
                   [&](Time& latest) { latest = std::max(latest, time); });
    if (range.begin < kEndOfCells) stamp({range.begin, kEndOfCells}, time);
    return;
  }
  const unsigned shift = std::min<unsigned>(shift_, std::countr_zero(range.begin | range.end));
  if (shift != shift_) {
    cells_.resize(cells_.size() << (shift_ - shift));
    for (size_t cell = cells_.size(); cell-- != 0;) cells_[cell] = cells_[cell >> (shift_ - shift)];
    shift_ = shift;
  }
  const uint64_t page = range.begin / kPageBytes * kPageBytes;
  if (cells_.empty()) base_ = page;
  if (page < base_) {
    cells_.insert(cells_.begin(), (base_ - page) >> shift_, 0);
    base_ = page;
  }
  cells_.resize(std::max<size_t>(cells_.size(), (round_up(range.end, kPageBytes) - base_) >> shift_));
  stamp(range, time);
}

ByteRange TimeMap::first_after(Time time, const ByteRange& range) const {
  const uint64_t begin = std::max(range.begin, base_);
  const uint64_t end = std::min(range.end, base_ + (cells_.size() << shift_));
  if (begin < end) {
    const auto is_later = [&](Time latest) { return latest > time; };
    const Time* const last = cells_.data() + ((end - 1 - base_) >> shift_) + 1;
    const Time* const first = std::find_if(cells_.data() + ((begin - base_) >> shift_), last, is_later);
    const auto address = [&](const Time* cell) {
      return base_ + (static_cast<uint64_t>(cell - cells_.data()) << shift_);
    };
    if (first != last)
      return {std::max(begin, address(first)),
              std::min(end, address(std::find_if_not(first, last, is_later)))};
  }
  ByteRange found;
  ranges_.any_of(range.begin, range.end, [&](uint64_t from, uint64_t to, Time latest) {
    if (!found.empty() && (latest <= time || from != found.end)) return true;
    if (latest > time) found.include({from, to});
    return false;
  });
  return found;
}

}  // namespace aivsim
