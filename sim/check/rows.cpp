#include "sim/check/rows.h"

namespace aivsim {
namespace {

/// The first row that ends after `address`, or `rows.count`.
uint64_t first_row_after(const Rows& rows, uint64_t address) {
  const uint64_t first_end = rows.address + rows.bytes;
  if (address < first_end) return 0;
  return rows.count == 1 ? 1 : std::min(rows.count, (address - first_end) / rows.stride + 1);
}

/// Whether both are columns of one matrix, and different ones.
bool side_by_side(const Rows& low, const Rows& high) {
  if (low.stride != high.stride || low.count == 1) return false;
  const uint64_t column = (high.address - low.address) % low.stride;
  return column >= low.bytes && column + high.bytes <= low.stride;
}

}  // namespace

ByteRange first_overlap(const Rows& a, const Rows& b) {
  if (a.count > b.count) return first_overlap(b, a);
  if (!a.hull().meets(b.hull()) || (a.address < b.address ? side_by_side(a, b) : side_by_side(b, a)))
    return {};
  for (uint64_t i = first_row_after(a, b.address); i < a.count; ++i) {
    const ByteRange mine = a.row(i);
    const uint64_t k = first_row_after(b, mine.begin);
    if (k == b.count) break;
    const ByteRange other = b.row(k);
    if (mine.meets(other)) return {std::max(mine.begin, other.begin), std::min(mine.end, other.end)};
  }
  return {};
}

}  // namespace aivsim
