// Accesses in which each block or lane has an address of its own.
#include <algorithm>

#include "isa/ops/memory/distribution.h"
#include "isa/ops/table.h"
#include "isa/ops/vector/shuffle.h"

namespace aivsim {
namespace {

/// The bits of `bytes` that belong to one block, moved to bit 0.
uint64_t block_bits(const Mask& bytes, size_t block) {
  return (bytes.words[block / 2] >> (block % 2 * kBlockBytes)) & UINT32_MAX;
}

uint64_t stride_bytes(const Context& x, size_t operand) {
  return uint64_t{static_cast<uint16_t>(x.s(operand))} * kBlockBytes;
}

void load_blocks(Context& x) {
  const uint64_t first = x.address(0, stride_bytes(x, 2), 1);
  const Mask active = x.mask(3).bytes(x.width());
  const uint64_t stride = stride_bytes(x, 1);
  VReg out;
  assign(out, kZeros);
  for (size_t block = 0; block < kBlocksPerVector; ++block) {
    if (block_bits(active, block) == 0) continue;
    copy_blocks<kBlockBytes>(out.data() + block * kBlockBytes,
                             x.read(first + block * stride, kBlockBytes, kBlockBytes));
  }
  assign(x.out_v(), out);
}

void store_blocks(Context& x) {
  const uint64_t first = x.address(1, stride_bytes(x, 3), 0);
  const Mask active = x.mask(4).bytes(x.width());
  for (size_t block = 0; block < kBlocksPerVector; ++block) {
    if (block_bits(active, block) == 0) continue;
    x.require_aligned(first, kBlockBytes);
    const uint64_t address = first + block * stride_bytes(x, 2);
    const uint8_t* from = x.v(0).data() + block * kBlockBytes;
    if (block_bits(active, block) == UINT32_MAX) {
      copy_blocks<kBlockBytes>(x.write(address, kBlockBytes, 1), from);
    } else {
      write_active(x, address, from, Mask{{block_bits(active, block)}});
    }
  }
}

[[noreturn, gnu::noinline]] void blame_lane(const KernelFault& fault, size_t lane, uint64_t offset) {
  throw KernelFault(fault.kind(), "lane {} (offset {}): {}", lane, offset, fault.what());
}

/// Calls `access(first byte of the lane, address)` for each active lane of the offsets, and names the lane in
/// a fault.
template <class Access>
void for_each_offset(const Context& x, size_t base, size_t lanes, size_t unit, Access access) {
  const size_t width = bytes_of(x.form().type2);
  const uint64_t origin = x.s(base);
  const uint8_t* offsets = x.indices(base + 1).data();
  x.require_aligned(origin, unit, "the base address");
  Mask active = Mask::first(lanes, width);
  for (size_t w = 0; w < active.words.size(); ++w) active.words[w] &= x.mask(base + 2).words[w];
  active.for_each_lane(width, [&](size_t at) {
    const uint64_t offset = load_bits(offsets + at, width);
    try {
      access(at, origin + offset * unit);
    } catch (const KernelFault& fault) {
      blame_lane(fault, at / width, offset);
    }
  });
}

/// An element narrower than its offset fills the low end of the offset's lane.
void gather(Context& x) {
  const size_t spread = std::max<size_t>(x.width() / bytes_of(x.form().type2), 1);
  VReg out;
  assign(out, kZeros);
  visit_width(std::min<size_t>(x.form().scale, x.width()), [&]<class T>(T) {
    for_each_offset(x, 0, x.lanes(), sizeof(T), [&x, to = out.data(), spread](size_t at, uint64_t address) {
      std::memcpy(to + at * spread, x.read(address, sizeof(T), 1), sizeof(T));
    });
  });
  assign(x.out_v(), out);
}

/// Which of two lanes with one offset wins is not defined, so each should find its own value there.
void check_ties(Context& x, size_t spread) {
  for_each_offset(x, 1, x.lanes(), x.width(), [&, has_warned = false](size_t at, uint64_t address) mutable {
    if (std::memcmp(x.ub + address, x.v(0).data() + at * spread, x.width()) == 0 ||
        std::exchange(has_warned, true))
      return;
    x.environment->warn(
        kinds::kInvalidOperand, *x.inst,
        fmt::format("lane {} and a higher one store different values at {:#x}, and the device may keep "
                    "either; give each lane its own offset",
                    at / bytes_of(x.form().type2), address));
  });
}

void scatter(Context& x) {
  const size_t spread = std::max<size_t>(x.width() / bytes_of(x.form().type2), 1);
  visit_width(x.width(), [&]<class T>(T) {
    for_each_offset(x, 1, x.lanes(), sizeof(T),
                    [&x, from = x.v(0).data(), spread](size_t at, uint64_t address) {
                      std::memcpy(x.write(address, sizeof(T), 1), from + at * spread, sizeof(T));
                    });
  });
  if (!x.shadow) check_ties(x, spread);
}

void gather_blocks(Context& x) {
  x.require_aligned(x.s(0), kBlockBytes, "the base address");
  VReg out;
  assign(out, kZeros);
  for_each_offset(x, 0, kBlocksPerVector, 1, [&](size_t at, uint64_t address) {
    copy_blocks<kBlockBytes>(out.data() + at / 4 * kBlockBytes, x.read(address, kBlockBytes, kBlockBytes));
  });
  assign(x.out_v(), out);
}

/// `Bits` is the width that the offsets must have, or 0 for that which suits the data.
template <unsigned Bits>
std::string check_offsets(const Form& form, const Signature& /*types*/) {
  const unsigned wanted = Bits != 0 ? Bits : std::clamp(bits_of(form.type), 16U, 32U);
  const unsigned bits = bits_of(form.type2);
  if (!is_float(form.type2) && (bits == wanted || (Bits == 0 && bits == 64 && form.width == 8))) return {};
  return fmt::format("the offsets must be {}-bit integers, not {}", wanted, name_of(form.type2));
}

OpInfo access(Role role, const char* name, const char* syntax, std::string_view timing,
              decltype(OpInfo::bind) bind, std::string_view summary,
              decltype(OpInfo::check) check = nullptr) {
  return {.name = name,
          .syntax = syntax,
          .role = role,
          .types = sets::kLanes,
          .timing = timing,
          .flow = Flow::kMove,
          .summary = summary,
          .bind = bind,
          .check = check};
}

OpInfo indexed(OpInfo op) {
  op.indexed = true;
  return op;
}

}  // namespace

OpList indexed_ops() {
  constexpr const char* kGather = "%source:P, %offsets:W, %mask:K -> V";
  return {
      access(Role::kLoad, "pto.vsldb", "%source:P, %block_stride:I, %repeat_stride:I, %mask:M -> V, P?",
             "vsldb", simd::bind<load_blocks>,
             "Block i comes from block repeat_stride + i * block_stride, if any of its lanes is active"),
      access(Role::kStore, "pto.vsstb", "%value:V, %dest:P, %block_stride:I, %repeat_stride:I, %mask:M -> P?",
             "vsstb", simd::bind<store_blocks>,
             "The active lanes of block i go to block repeat_stride + i * block_stride"),
      indexed(access(Role::kLoad, "pto.vgather2", kGather, "vgather", simd::bind<gather>,
                     "source[offsets[i]]; bytes are zero-extended to 16 bits", check_offsets<0>)),
      indexed(access(Role::kLoad, "pto.vgather2_bc", kGather, "vgather", simd::bind<gather>,
                     "As vgather2, with 32-bit offsets for every type", check_offsets<32>)),
      shuffling(
          Shuffle::kBlockOffsets,
          indexed(access(Role::kLoad, "pto.vgatherb", kGather, "vgatherb", simd::bind<gather_blocks>,
                         "Block i comes from byte offset offsets[i], for lanes 0 to 7", check_offsets<32>))),
      indexed(access(Role::kStore, "pto.vscatter", "%value:V, %dest:P, %offsets:W, %mask:K", "vscatter",
                     simd::bind<scatter>,
                     "dest[offsets[i]] = value[i], or value[2 * i] for bytes; the highest lane wins a tie",
                     check_offsets<0>)),
  };
}

}  // namespace aivsim
