#include "sim/check/shared_memory.h"

namespace aivsim {
namespace {

constexpr size_t kMostUnsorted = 1 << 15;

}  // namespace

void SharedMemory::Blocks::add(uint32_t block) {
  if (block == first) return;
  second = std::min(second, std::max(first, block));
  first = std::min(first, block);
}

void SharedMemory::Site::sort() {
  for (const auto& entry : unsorted) {
    for (uint64_t i = 0; i < entry.first.count; ++i) {
      const ByteRange row = entry.first.row(i);
      by_byte.update(row.begin, row.end, [&](Blocks& owners) { owners.add(entry.second); });
    }
  }
  unsorted.clear();
}

void SharedMemory::add(uint64_t round, uint64_t block, const Party& party, std::span<const Rows> touched) {
  if (round != round_) settle();
  round_ = round;
  Site& site = sites_.try_emplace(party.key(), Site{party}).first->second;
  site.blocks.add(static_cast<uint32_t>(block));
  for (const Rows& rows : touched) {
    site.hull.include(rows.hull());
    site.unsorted.emplace_back(rows, static_cast<uint32_t>(block));
    if (site.unsorted.size() == kMostUnsorted) site.sort();
  }
}

void SharedMemory::settle() {
  for (auto earlier = sites_.begin(); earlier != sites_.end(); ++earlier) {
    for (auto later = earlier; later != sites_.end(); ++later) compare(earlier->second, later->second);
  }
  sites_.clear();
}

void SharedMemory::compare(Site& earlier, Site& later) {
  const auto one_block = [](const Blocks& a, const Blocks& b) { return a == b && a.second == kNobody; };
  if (!earlier.party.conflicts_with(later.party) || !earlier.hull.meets(later.hull) ||
      one_block(earlier.blocks, later.blocks))
    return;
  earlier.sort();
  later.sort();
  Race race{.earlier = earlier.party, .later = later.party, .bytes = {}, .count = 0};
  earlier.by_byte.any_of(later.hull.begin, later.hull.end, [&](uint64_t from, uint64_t to, const Blocks& a) {
    return later.by_byte.any_of(from, to, [&](uint64_t begin, uint64_t end, const Blocks& b) {
      if (one_block(a, b) || race.count++ != 0) return false;
      race.bytes = {begin, end};
      race.later_block = b.first == a.first && b.second != kNobody ? b.second : b.first;
      race.earlier_block = race.later_block == a.first ? a.second : a.first;
      return false;
    });
  });
  if (race.count != 0) races_.add(race);
}

}  // namespace aivsim
