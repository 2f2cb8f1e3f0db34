#include "isa/types/registers.h"

namespace aivsim {
namespace {

/// Eight mask bits as eight bytes of all ones or all zeros.
constexpr std::array<uint64_t, 256> kByteMasks = [] {
  std::array<uint64_t, 256> table{};
  for (size_t bits = 0; bits < table.size(); ++bits) {
    for (size_t i = 0; i < 8; ++i) table[bits] |= ((bits >> i) & 1U) * (uint64_t{0xff} << (8 * i));
  }
  return table;
}();

uint64_t byte_mask(const Mask& active, size_t word) {
  return kByteMasks[(active.words[word / 8] >> (word % 8 * 8)) & 0xffU];
}

}  // namespace

void merge_lanes(VReg& to, const VReg& from, const Mask& mask, size_t width) {
  const Mask active = mask.bytes(width);
  for (size_t i = 0; i < kVectorBytes / 8; ++i) {
    const uint64_t take = byte_mask(active, i);
    to.set(i, (from.get<uint64_t>(i) & take) | (to.get<uint64_t>(i) & ~take));
  }
}

}  // namespace aivsim
