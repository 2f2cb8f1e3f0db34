#include "aivsim/builtins/sort.h"

#include "isa/types/registers.h"
#include "runtime/builtins/misuse.h"

namespace aivsim::builtins {
namespace {

/// Each has eight addresses of 16 bits, in blocks.
struct AddressRegisters {
  std::array<std::array<uint64_t, 2>, 8> words;
};

std::array<uint64_t, 2>& address_register(unsigned which) {
  auto& words = block_local<AddressRegisters>().words;
  if (which >= words.size()) refuse(kinds::kInvalidOperand, "there is no register VA{}", which);
  return words[which];
}

template <class T>
void transpose_blocks(ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride,
                      uint16_t src_stride, bool to_upper_half = false, bool from_upper_half = false) {
  const auto word = [](unsigned first, unsigned i) { return address_register(first + i / 2)[i % 2]; };
  before_vector_work();
  issue("aiv.vnchwconv", ub(reinterpret_cast<T*>(block().ub)), word(dst, 0), word(dst, 1), word(dst, 2),
        word(dst, 3), word(src, 0), word(src, 1), word(src, 2), word(src, 3), repeats, dst_stride, src_stride,
        to_upper_half ? 1 : 0, from_upper_half ? 1 : 0);
}

}  // namespace
}  // namespace aivsim::builtins

namespace builtins = aivsim::builtins;

void set_va_reg_sb(ub_addr8_t which, const uint64_t* addresses) {
  std::array<uint16_t, 8> blocks{};
  for (size_t i = 0; i < blocks.size(); ++i) {
    const auto offset = static_cast<uint32_t>(addresses[i]);
    if (offset % aivsim::kBlockBytes != 0 || offset / aivsim::kBlockBytes > UINT16_MAX)
      builtins::refuse(aivsim::kinds::kMisaligned, "address {} of the list, {:#x}, is no block of UB", i,
                       offset);
    blocks[i] = static_cast<uint16_t>(offset / aivsim::kBlockBytes);
  }
  builtins::address_register(which) = __builtin_bit_cast(std::array<uint64_t, 2>, blocks);
}

void ldva(ub_addr8_t which, uint64_t address, bool upper) {
  int64_t offset = static_cast<uint32_t>(address) + (upper ? 16 : 0);
  for (uint64_t& word : builtins::address_register(which)) {
    word = builtins::load_element({builtins::block().ub, offset, sizeof word, true, false});
    offset += sizeof word;
  }
}

void scatter_vnchwconv_b8(ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride,
                          uint16_t src_stride, bool to_upper_half, bool from_upper_half) {
  builtins::transpose_blocks<uint8_t>(dst, src, repeats, dst_stride, src_stride, to_upper_half,
                                      from_upper_half);
}
void scatter_vnchwconv_b16(ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride,
                           uint16_t src_stride) {
  builtins::transpose_blocks<uint16_t>(dst, src, repeats, dst_stride, src_stride);
}
void scatter_vnchwconv_b32(ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride,
                           uint16_t src_stride) {
  builtins::transpose_blocks<uint32_t>(dst, src, repeats, dst_stride, src_stride);
}
