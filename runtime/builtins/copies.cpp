#include "aivsim/builtins/copies.h"

#include <tuple>

#include "aivsim/builtins/auto_sync.h"
#include "aivsim/builtins/scalar.h"
#include "isa/types/registers.h"

namespace aivsim::builtins {
namespace {

constexpr int64_t kNoStream = 0;

constexpr uint64_t field(uint64_t word, unsigned first, unsigned bits) {
  return word >> first & ((uint64_t{1} << bits) - 1);
}

/// The two loops around the copies in one direction. The core has them too; these say how far a copy reaches.
struct Loops {
  struct Level {
    uint64_t later_trips;
    uint64_t gm_stride;
    uint64_t ub_stride;
  };

  uint64_t gm_reach() const {
    return levels[0].later_trips * levels[0].gm_stride + levels[1].later_trips * levels[1].gm_stride;
  }
  uint64_t ub_reach() const {
    return levels[0].later_trips * levels[0].ub_stride + levels[1].later_trips * levels[1].ub_stride;
  }

  std::array<Level, 2> levels;
};

struct CopyRegisters {
  Loops inward;
  Loops outward;
  std::array<uint64_t, 5> element_strides;
  uint64_t element_padding;
  uint64_t element_pad_value;
};

CopyRegisters& copy_registers() { return block_local<CopyRegisters>(); }

void set_sizes(const char* instruction, Loops& loops, uint64_t sizes) {
  issue(instruction, field(sizes, 0, 21), field(sizes, 21, 21));
  for (const unsigned level : {0U, 1U})
    loops.levels[level].later_trips = std::max<uint64_t>(field(sizes, 21 * level, 21), 1) - 1;
}

void set_strides(const char* instruction, bool inward, size_t level, uint64_t strides) {
  Loops::Level& loop = (inward ? copy_registers().inward : copy_registers().outward).levels[level];
  loop.gm_stride = field(strides, 0, 40);
  loop.ub_stride = field(strides, 40, 21);
  issue(instruction, inward ? loop.gm_stride : loop.ub_stride, inward ? loop.ub_stride : loop.gm_stride);
}

bool is_compact(const Bursts& bursts) {
  return bursts.count > 1 && bursts.ub_stride == bursts.bytes && bursts.bytes % kBlockBytes != 0 &&
         bursts.left == 0 && bursts.right == 0;
}

Extent gm_extent(GmPointer pointer, const Bursts& bursts, const Loops& loops) {
  return extent_at(pointer.address(),
                   loops.gm_reach() + (bursts.count - 1) * bursts.gm_stride + bursts.bytes);
}

uint64_t ub_reach(const Bursts& bursts, const Loops& loops) {
  return loops.ub_reach() + (bursts.count - 1) * bursts.ub_stride + bursts.bytes;
}

/// Calls `copy` with the two pointers as operands.
template <class Copy>
void with_pointers(GmPointer in_gm, const volatile void* in_ub, size_t element_bytes, Copy copy) {
  with_unsigned(element_bytes, [&]<class T>(T /*zero*/) {
    copy(gm(static_cast<const T*>(in_gm.base), in_gm.offset), ub_as<T>(in_ub));
  });
}

Bursts block_bursts(uint16_t count, uint16_t blocks, uint16_t gm_gap, uint16_t ub_gap) {
  return {count, blocks * kBlockBytes, (blocks + gm_gap) * kBlockBytes, (blocks + ub_gap) * kBlockBytes};
}

}  // namespace

void copy_in(const volatile void* to, GmPointer from, size_t element_bytes, const Bursts& bursts) {
  if (bursts.count == 0 || bursts.bytes == 0) return;
  const Loops& loops = copy_registers().inward;
  const uint64_t reach = ub_reach(bursts, loops) + (bursts.left + bursts.right) * element_bytes;
  before_copy_in(gm_extent(from, bursts, loops), extent_at(address_of(to), round_up(reach, kBlockBytes)));
  const int64_t padded = bursts.is_padded ? 1 : 0;
  with_pointers(from, to, element_bytes, [&](auto source, auto dest) {
    if (is_compact(bursts))
      return issue("aiv.copy_in_compact", source, dest, bursts.count, bursts.bytes, padded, bursts.l2_control,
                   bursts.gm_stride);
    issue("pto.copy_gm_to_ubuf", source, dest, kNoStream, bursts.count, bursts.bytes, bursts.left,
          bursts.right, padded, bursts.l2_control, bursts.gm_stride, bursts.ub_stride);
  });
}

void copy_out(GmPointer to, const volatile void* from, size_t element_bytes, const Bursts& bursts) {
  if (bursts.count == 0 || bursts.bytes == 0) return;
  const Loops& loops = copy_registers().outward;
  before_copy_out(extent_at(address_of(from), ub_reach(bursts, loops)), gm_extent(to, bursts, loops));
  with_pointers(to, from, element_bytes, [&](auto dest, auto source) {
    if (is_compact(bursts))
      return issue("aiv.copy_out_compact", source, dest, bursts.count, bursts.bytes, bursts.l2_control,
                   bursts.gm_stride);
    issue("pto.copy_ubuf_to_gm", source, dest, kNoStream, bursts.count, bursts.bytes, bursts.l2_control,
          bursts.gm_stride, bursts.ub_stride);
  });
}

void copy_in_by_elements(const volatile void* to, GmPointer from, size_t element_bytes,
                         const std::array<uint32_t, 5>& counts, uint8_t left, uint8_t right,
                         bool has_pad_value, uint8_t l2_control) {
  if (std::find(counts.begin(), counts.end(), 0) != counts.end()) return;
  const CopyRegisters& given = copy_registers();
  uint64_t last_read = 0;
  uint64_t last_written = 0;
  const auto loop = [&](unsigned level) {
    const uint64_t source_stride = field(given.element_strides[level], 20, 40);
    const uint64_t dest_stride = field(given.element_strides[level], 0, 20);
    const uint64_t before = level == 0 ? left : field(given.element_padding, 16 * level - 16, 8);
    const uint64_t after = level == 0 ? right : field(given.element_padding, 16 * level - 8, 8);
    last_read += (counts[level] - 1) * source_stride;
    last_written += (before + counts[level] + after - 1) * dest_stride;
    return std::tuple(from_operand("loop"), counts[level], source_stride, dest_stride, before, after);
  };
  const auto loops = std::tuple_cat(loop(0), loop(1), loop(2), loop(3), loop(4));
  before_copy_in(extent_at(from.address(), (last_read + 1) * element_bytes),
                 extent_at(address_of(to), (last_written + 1) * element_bytes));
  with_pointers(from, to, element_bytes, [&](auto source, auto dest) {
    const auto copy = [&](auto... rest) {
      if (!has_pad_value) return issue("aiv.nddma", source, dest, l2_control, rest...);
      issue("aiv.nddma", source, dest, l2_control, rest..., given.element_pad_value);
    };
    std::apply(copy, loops);
  });
}

void set_pad_bits(uint64_t bits) { issue("pto.set_mov_pad_val", bits); }

}  // namespace aivsim::builtins

namespace builtins = aivsim::builtins;

void copy_gm_to_ubuf(void* dst, builtins::GmPointer src, uint8_t /*sid*/, uint16_t count, uint16_t blocks,
                     uint16_t src_gap, uint16_t dst_gap) {
  builtins::copy_in(dst, src, 1, builtins::block_bursts(count, blocks, src_gap, dst_gap));
}

void copy_ubuf_to_gm(builtins::GmPointer dst, const void* src, uint8_t /*sid*/, uint16_t count,
                     uint16_t blocks, uint16_t src_gap, uint16_t dst_gap) {
  builtins::copy_out(dst, src, 1, builtins::block_bursts(count, blocks, dst_gap, src_gap));
}

void copy_ubuf_to_ubuf(void* dst, const void* src, uint8_t /*sid*/, uint16_t count, uint16_t blocks,
                       uint16_t src_gap, uint16_t dst_gap) {
  using namespace builtins;
  before_vector_work();
  issue("pto.copy_ubuf_to_ubuf", ub(src), ub(dst), kNoStream, count, blocks, src_gap, dst_gap);
}

void set_loop_size_outtoub(uint64_t sizes) {
  builtins::set_sizes("pto.set_loop_size_outtoub", builtins::copy_registers().inward, sizes);
}
void set_loop_size_ubtoout(uint64_t sizes) {
  builtins::set_sizes("pto.set_loop_size_ubtoout", builtins::copy_registers().outward, sizes);
}
void set_loop1_stride_outtoub(uint64_t strides) {
  builtins::set_strides("pto.set_loop1_stride_outtoub", true, 0, strides);
}
void set_loop2_stride_outtoub(uint64_t strides) {
  builtins::set_strides("pto.set_loop2_stride_outtoub", true, 1, strides);
}
void set_loop1_stride_ubtoout(uint64_t strides) {
  builtins::set_strides("pto.set_loop1_stride_ubtoout", false, 0, strides);
}
void set_loop2_stride_ubtoout(uint64_t strides) {
  builtins::set_strides("pto.set_loop2_stride_ubtoout", false, 1, strides);
}

void set_loop0_stride_nddma(uint64_t strides) { builtins::copy_registers().element_strides[0] = strides; }
void set_loop1_stride_nddma(uint64_t strides) { builtins::copy_registers().element_strides[1] = strides; }
void set_loop2_stride_nddma(uint64_t strides) { builtins::copy_registers().element_strides[2] = strides; }
void set_loop3_stride_nddma(uint64_t strides) { builtins::copy_registers().element_strides[3] = strides; }
void set_loop4_stride_nddma(uint64_t strides) { builtins::copy_registers().element_strides[4] = strides; }
void set_pad_cnt_nddma(uint64_t counts) { builtins::copy_registers().element_padding = counts; }
void set_pad_val_nddma(uint64_t bits) { builtins::copy_registers().element_pad_value = bits; }
void nd_dma_dci() { dci(); }

void set_atomic_f32() { builtins::issue("pto.set_atomic_f32"); }
void set_atomic_f16() { builtins::issue("pto.set_atomic_f16"); }
void set_atomic_bf16() { builtins::issue("pto.set_atomic_bf16"); }
void set_atomic_s8() { builtins::issue("pto.set_atomic_s8"); }
void set_atomic_s16() { builtins::issue("pto.set_atomic_s16"); }
void set_atomic_s32() { builtins::issue("pto.set_atomic_s32"); }
void set_atomic_add() { builtins::issue("pto.set_atomic_add"); }
void set_atomic_max() { builtins::issue("pto.set_atomic_max"); }
void set_atomic_min() { builtins::issue("pto.set_atomic_min"); }
void set_atomic_none() { builtins::issue("pto.set_atomic_none"); }
