#include "sim/check/shared_memory.h"

#include <set>

namespace aivsim {
namespace {

constexpr size_t kMostUnsorted = 1 << 17;
/// About how many comparisons of two tiles cost as much as sorting one row.
constexpr uint64_t kComparisonsPerRow = 8;

}  // namespace

void SharedMemory::Blocks::add(uint32_t block) {
  if (block == first) return;
  second = std::min(second, std::max(first, block));
  first = std::min(first, block);
}

void SharedMemory::Coverage::sort() {
  for (const Touch& touch : unsorted) {
    for (uint64_t i = 0; i < touch.rows.count; ++i) {
      const ByteRange row = touch.rows.row(i);
      by_byte.update(row.begin, row.end, [&](Blocks& owners) { owners.add(touch.block); });
    }
  }
  unsorted.clear();
}

void SharedMemory::add(uint64_t block, const Accessor& accessor, AccessHistory history,
                       const Knowledge& known) {
  history.list(touched_);
  signals_.add_accesses(block, accessor, std::move(history), known);
  Coverage& coverage = coverages_.try_emplace(accessor.key(), Coverage{accessor}).first->second;
  coverage.blocks.add(static_cast<uint32_t>(block));
  for (const Rows& rows : touched_) {
    coverage.hull.include(rows.hull());
    coverage.unsorted.push_back({rows, static_cast<uint32_t>(block)});
    if (coverage.unsorted.size() == kMostUnsorted) coverage.sort();
  }
}

void SharedMemory::settle() {
  for (auto earlier = coverages_.begin(); earlier != coverages_.end(); ++earlier) {
    for (auto later = earlier; later != coverages_.end(); ++later) compare(earlier->second, later->second);
  }
  coverages_.clear();
  signals_.clear();
}

/// Most kernels share nothing, and this shows it without taking their tiles apart into rows. It gives up,
/// and says yes, once that would have been cheaper.
bool SharedMemory::may_share(const Coverage& a, const Coverage& b) {
  struct Tile {
    const Touch* touch;
    const Coverage* coverage;
    uint64_t end;
  };
  std::vector<Tile> tiles;
  for (const Coverage* coverage : std::set<const Coverage*>{&a, &b}) {
    for (const Touch& touch : coverage->unsorted) tiles.push_back({&touch, coverage, touch.rows.hull().end});
  }
  std::sort(tiles.begin(), tiles.end(),
            [](const Tile& x, const Tile& y) { return x.touch->rows.address < y.touch->rows.address; });
  std::array<std::vector<Tile>, 2> open;
  uint64_t budget = 0;
  for (const Tile& tile : tiles) budget += kComparisonsPerRow * tile.touch->rows.count;
  for (const Tile& tile : tiles) {
    std::vector<Tile>& others = open[&a != &b && tile.coverage == &a ? 1 : 0];
    std::erase_if(others, [&](const Tile& other) { return other.end <= tile.touch->rows.address; });
    if (others.size() > budget) return true;
    budget -= others.size();
    for (const Tile& other : others) {
      if (other.touch->block != tile.touch->block &&
          !first_overlap(other.touch->rows, tile.touch->rows).empty())
        return true;
    }
    open[tile.coverage == &a ? 0 : 1].push_back(tile);
  }
  return false;
}

void SharedMemory::compare(Coverage& earlier, Coverage& later) {
  const auto one_block = [](const Blocks& a, const Blocks& b) { return a == b && a.second == kNobody; };
  if (!earlier.accessor.conflicts_with(later.accessor) || !earlier.hull.meets(later.hull) ||
      one_block(earlier.blocks, later.blocks))
    return;
  if (earlier.by_byte.empty() && later.by_byte.empty() && !may_share(earlier, later)) return;
  earlier.sort();
  later.sort();
  Race race{.earlier = earlier.accessor, .later = later.accessor, .bytes = {}, .count = 0};
  earlier.by_byte.any_of(later.hull.begin, later.hull.end, [&](uint64_t from, uint64_t to, const Blocks& a) {
    return later.by_byte.any_of(from, to, [&](uint64_t begin, uint64_t end, const Blocks& b) {
      if (one_block(a, b) || race.count++ != 0) return false;
      race.bytes = {begin, end};
      race.later_block = b.first == a.first && b.second != kNobody ? b.second : b.first;
      race.earlier_block = race.later_block == a.first ? a.second : a.first;
      return false;
    });
  });
  if (race.count == 0) return;
  if (const std::optional<Race> judged = signals_.judge(race)) races_.add(*judged);
}

}  // namespace aivsim
