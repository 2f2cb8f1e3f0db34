#include "ascendc/copy.h"

#include <algorithm>
#include <vector>

#include "runtime/builtins/misuse.h"

namespace aivsim::ascendc {
namespace {

using AscendC::DataCopyParams;
using AscendC::ONE_BLK_SIZE;
using AscendC::PaddingMode;
using AscendC::SliceInfo;
using AscendC::Std::ceil_align;

struct Registers {
  bool pad_value_given;  ///< By SetPadValue.
};

/// Strides are bytes from start to start.
struct Rows {
  int64_t count;
  int64_t bytes;
  int64_t gm_stride;
  int64_t ub_stride;
};

Registers& registers() { return native::block_local<Registers>(); }
uint8_t* ub_at(uint32_t offset) { return native::block().ub + offset; }
uint8_t l2_control(const CopyEnds& ends) { return ends.bypass_l2 ? 4 : 0; }

CopyEnds advanced(CopyEnds ends, uint64_t gm_bytes, uint64_t ub_bytes) {
  ends.gm_offset += static_cast<int64_t>(gm_bytes);
  ends.ub_offset += static_cast<uint32_t>(ub_bytes);
  return ends;
}

template <class... Args>
void warn_of_parameter(fmt::format_string<Args...> format, Args&&... args) {
  native::warn(kinds::kInvalidOperand,
               fmt::format(format, std::forward<Args>(args)...) + ", which the vendor forbids");
}

void check_count(uint16_t bursts) {
  constexpr uint16_t kMostBursts = 4095;
  if (bursts > kMostBursts) warn_of_parameter("blockCount is {}, more than {}", bursts, kMostBursts);
}

/// A padded copy takes its value from the register.
void copy_bursts(const CopyEnds& ends, const Rows& rows, const Padding& padding = {}) {
  const GmPointer in_gm(ends.gm_base, ends.gm_offset);
  if (rows.count != 0 && rows.bytes != 0) check_start(ends.tensor);
  if (in_gm.address() % ends.element_bytes != 0)
    warn_of_parameter("the address in GM lies inside an element of {} bytes", ends.element_bytes);
  with_unsigned(ends.element_bytes, [&]<class T>(T /*zero*/) {
    T* const in_ub = reinterpret_cast<T*>(ub_at(ends.ub_offset));
    if (!ends.inward)
      return copy_ubuf_to_gm_align_v2(in_gm, in_ub, 0, rows.count, rows.bytes, l2_control(ends),
                                      rows.gm_stride, rows.ub_stride);
    copy_gm_to_ubuf_align_v2(in_ub, in_gm, 0, rows.count, rows.bytes, padding.left, padding.right,
                             padding.has_value, l2_control(ends), rows.gm_stride, rows.ub_stride);
  });
}

/// The bursts of a slice's innermost dimension, and where in its tensor each run of them starts, in bytes.
struct SliceRows {
  int64_t bursts = 0;
  int64_t stride = 0;
  std::vector<uint64_t> starts{0};
};

SliceRows rows_of(const Slice& slice, uint32_t rank, uint64_t element_bytes) {
  SliceRows rows;
  uint64_t pitch = element_bytes;
  for (uint32_t axis = 0; axis < rank; ++axis) {
    const SliceInfo& info = slice.dimensions[axis];
    const uint64_t size = slice.dimensions[0].shapeValue != 0 ? info.shapeValue : slice.shape.shape[axis];
    if (info.startIndex > info.endIndex || info.endIndex >= size || info.burstLen == 0) {
      refuse(kinds::kInvalidOperand,
             "dimension {} of a slice runs from {} to {} in bursts of {}, and its size is {}; the size comes "
             "from shapeValue or from SetShapeInfo",
             axis, info.startIndex, info.endIndex, info.burstLen, size);
    }
    const uint64_t step = (axis == 0 ? info.burstLen * ONE_BLK_SIZE / element_bytes : 1) + info.stride;
    const uint64_t count = (uint64_t{info.endIndex} - info.startIndex + 1 + info.stride) / step;
    if (axis == 0) std::tie(rows.bursts, rows.stride) = std::pair(count, step * pitch);
    const uint64_t repeats = axis == 0 ? 1 : count;
    if (rows.starts.size() * repeats * ONE_BLK_SIZE > native::block().usable_ub_bytes)
      refuse(kinds::kOutOfBounds, "the slice has more rows than fit in UB");
    std::vector<uint64_t> starts;
    for (uint64_t i = 0; i < repeats; ++i) {
      for (const uint64_t inner : rows.starts) starts.push_back(inner + (info.startIndex + i * step) * pitch);
    }
    rows.starts = std::move(starts);
    pitch *= size;
  }
  return rows;
}

}  // namespace

DataCopyParams whole_blocks(uint64_t bytes) {
  const uint64_t blocks = bytes / ONE_BLK_SIZE;
  if (blocks > UINT16_MAX) refuse(kinds::kOutOfBounds, "DataCopy of {} bytes, far more than UB has", bytes);
  if (bytes % ONE_BLK_SIZE != 0) {
    native::warn(
        kinds::kMisaligned,
        fmt::format("DataCopy moves whole 32-byte blocks, so only {} of these {} bytes; round the count "
                    "up, or use DataCopyPad",
                    blocks * ONE_BLK_SIZE, bytes));
  }
  return {1, static_cast<uint16_t>(blocks), 0, 0};
}

void copy_blocks(const CopyEnds& ends, const DataCopyParams& params) {
  check_count(params.blockCount);
  const int64_t bytes = params.blockLen * ONE_BLK_SIZE;
  const int64_t from = bytes + params.srcStride * ONE_BLK_SIZE;
  const int64_t to = bytes + params.dstStride * ONE_BLK_SIZE;
  copy_bursts(ends, {params.blockCount, bytes, ends.inward ? from : to, ends.inward ? to : from});
}

void copy_bytes(const CopyEnds& ends, const AscendC::DataCopyExtParams& params, PaddingMode mode,
                const Padding& padding) {
  const bool compact = mode == PaddingMode::Compact;
  const int64_t bytes = params.blockLen;
  const int64_t gm_gap = ends.inward ? params.srcStride : params.dstStride;
  const int64_t ub_gap = ends.inward ? params.dstStride : params.srcStride;
  check_count(params.blockCount);
  if (bytes % ends.element_bytes != 0)
    warn_of_parameter("blockLen is {} bytes, and so splits an element of {}", bytes, ends.element_bytes);
  if (params.blockCount > 1 && ((ub_gap < 0 && !compact) || (gm_gap < 0 && !ends.inward)))
    warn_of_parameter("the gap in {} is negative", ub_gap < 0 ? "UB" : "GM");
  if (ends.element_bytes == sizeof(uint64_t) && padding.has_value && padding.value != 0)
    warn_of_parameter("elements of 64 bits are padded with a value other than 0");
  Padding used = compact ? Padding{} : padding;
  used.has_value = padding.has_value || registers().pad_value_given;
  const int64_t left = used.left * ends.element_bytes;
  const int64_t right = used.right * ends.element_bytes;
  if (std::max(left, right) > ONE_BLK_SIZE) {
    refuse(kinds::kInvalidOperand,
           "DataCopyPad pads {} bytes on the left and {} on the right, and each may be at most 32", left,
           right);
  }
  if (padding.has_value) set_mov_pad_val(padding.value);
  const int64_t ub_stride =
      compact ? bytes : ceil_align(left + bytes + right, ONE_BLK_SIZE) + ub_gap * ONE_BLK_SIZE;
  copy_bursts(ends, {params.blockCount, bytes, bytes + gm_gap, ub_stride}, used);
}

void copy_within_ub(const AscendC::TBuffAddr& to, const AscendC::TBuffAddr& from,
                    const DataCopyParams& params) {
  check_count(params.blockCount);
  if (params.blockCount != 0 && params.blockLen != 0) {
    check_start(to);
    check_start(from);
  }
  copy_ubuf_to_ubuf(ub_at(to.bufferAddr), ub_at(from.bufferAddr), params.blockCount, params.blockLen,
                    params.srcStride, params.dstStride);
}

/// As on the device, a copy for each strip of each matrix.
void copy_nd_to_nz(const CopyEnds& ends, const AscendC::Nd2NzParams& params) {
  const int64_t element = ends.element_bytes;
  const int64_t row_bytes = params.dValue * element;
  const auto row_stride = static_cast<int64_t>(params.srcDValue) * element;
  set_mov_pad_val(uint64_t{0});
  for (uint64_t matrix = 0; matrix < params.ndNum; ++matrix) {
    for (int64_t at = 0; at < row_bytes; at += ONE_BLK_SIZE) {
      const CopyEnds strip =
          advanced(ends, matrix * params.srcNdMatrixStride * element + at,
                   matrix * params.dstNzMatrixStride * element + at * params.dstNzC0Stride);
      const int64_t bytes = std::min<int64_t>(ONE_BLK_SIZE, row_bytes - at);
      copy_bursts(strip, {params.nValue, bytes, row_stride, params.dstNzNStride * ONE_BLK_SIZE}, {true});
    }
  }
}

/// Here a strip is 16 elements wide, whatever their size.
void copy_nz_to_nd(const CopyEnds& ends, const AscendC::Nz2NdParamsFull& params) {
  constexpr int64_t kWidth = AscendC::BLOCK_CUBE;
  const int64_t element = ends.element_bytes;
  for (int64_t matrix = 0; matrix < params.ndNum; ++matrix) {
    for (int64_t column = 0; column < params.dValue; column += kWidth) {
      const CopyEnds strip = advanced(
          ends, (matrix * params.dstNdMatrixStride + column) * element,
          (matrix * params.srcNdMatrixStride * kWidth * kWidth + column * params.srcNStride) * element);
      const int64_t bytes = std::min(kWidth, params.dValue - column) * element;
      copy_bursts(strip, {params.nValue, bytes, params.dstDStride * element, kWidth * element});
    }
  }
}

void copy_slices(const CopyEnds& ends, const Slice& to, const Slice& from, uint32_t rank) {
  if (rank == 0 || rank > AscendC::K_MAX_DIM)
    refuse(kinds::kInvalidOperand, "a slice has from 1 to {} dimensions, not {}", AscendC::K_MAX_DIM, rank);
  const SliceRows dest = rows_of(to, rank, ends.element_bytes);
  const SliceRows source = rows_of(from, rank, ends.element_bytes);
  if (dest.starts.size() != source.starts.size()) {
    refuse(kinds::kInvalidOperand, "the source slice has {} rows and the destination {}; they must agree",
           source.starts.size(), dest.starts.size());
  }
  const SliceRows& gm = ends.inward ? source : dest;
  const SliceRows& ub = ends.inward ? dest : source;
  const Rows bursts{source.bursts, int64_t{from.dimensions->burstLen} * ONE_BLK_SIZE, gm.stride, ub.stride};
  for (size_t row = 0; row < gm.starts.size(); ++row)
    copy_bursts(advanced(ends, gm.starts[row], ub.starts[row]), bursts);
}

void copy_elements(const CopyEnds& ends, const Axes& axes, const Padding& padding) {
  if (std::none_of(axes.begin(), axes.end(), [](const Axis& axis) { return axis.count == 0; }))
    check_start(ends.tensor);
  constexpr std::array kSetStrides{set_loop0_stride_nddma, set_loop1_stride_nddma, set_loop2_stride_nddma,
                                   set_loop3_stride_nddma, set_loop4_stride_nddma};
  std::array<uint32_t, kSetStrides.size()> counts{};
  uint64_t margins = 0;
  for (size_t i = 0; i < axes.size(); ++i) {
    const Axis& axis = axes[i];
    if (axis.count > 1 && (axis.dest_stride >> 20U != 0 || axis.source_stride >> 40U != 0))
      refuse(kinds::kInvalidOperand, "the strides of loop {} have more than 40 bits in GM or 20 in UB", i);
    counts[i] = static_cast<uint32_t>(axis.count);
    kSetStrides[i](axis.source_stride << 20U | (axis.dest_stride & 0xfffffU));
    if (i != 0) margins |= (axis.right << 8U | axis.left) << (16 * (i - 1));
  }
  set_pad_cnt_nddma(margins);
  set_pad_val_nddma(padding.value);
  copy_in_by_elements(ub_at(ends.ub_offset), {ends.gm_base, ends.gm_offset}, ends.element_bytes, counts,
                      axes[0].left, axes[0].right, padding.has_value, l2_control(ends));
}

void give_pad_value(uint64_t bits) {
  set_mov_pad_val(bits);
  registers().pad_value_given = true;
}

void set_atomic_type(DType type) {
  switch (type) {
    case DType::kF32: return set_atomic_f32();
    case DType::kF16: return set_atomic_f16();
    case DType::kBF16: return set_atomic_bf16();
    case DType::kI8: return set_atomic_s8();
    case DType::kI16: return set_atomic_s16();
    default: return set_atomic_s32();
  }
}

}  // namespace aivsim::ascendc

namespace AscendC {

void NdDmaDci() { nd_dma_dci(); }

void SetLoopModePara(const LoopModeParams& params, DataCopyMVType direction) {
  const uint64_t sizes = uint64_t{params.loop2Size} << 21U | params.loop1Size;
  if (direction == DataCopyMVType::OUT_TO_UB) {
    set_loop_size_outtoub(sizes);
    set_loop1_stride_outtoub(params.loop1DstStride << 40U | params.loop1SrcStride);
    set_loop2_stride_outtoub(params.loop2DstStride << 40U | params.loop2SrcStride);
  } else {
    set_loop_size_ubtoout(sizes);
    set_loop1_stride_ubtoout(params.loop1SrcStride << 40U | params.loop1DstStride);
    set_loop2_stride_ubtoout(params.loop2SrcStride << 40U | params.loop2DstStride);
  }
}

void ResetLoopModePara(DataCopyMVType direction) {
  constexpr uint64_t kOnce = 1U << 21U | 1U;
  direction == DataCopyMVType::OUT_TO_UB ? set_loop_size_outtoub(kOnce) : set_loop_size_ubtoout(kOnce);
}

}  // namespace AscendC
