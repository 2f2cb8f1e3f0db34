// Calls that transpose.
#pragma once

#include "ascendc/vector/walk.h"

namespace AscendC {

inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_ND2ND_B16 = 10,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
};

struct TransposeParamsExt {
  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

/// The strides count blocks.
struct TransDataTo5HDParams {
  TransDataTo5HDParams() = default;
  TransDataTo5HDParams(bool to_upper_half, bool from_upper_half, uint8_t repeats, uint16_t dst_stride,
                       uint16_t src_stride)
      : dstHighHalf(to_upper_half),
        srcHighHalf(from_upper_half),
        repeatTimes(repeats),
        dstRepStride(dst_stride),
        srcRepStride(src_stride) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

}  // namespace AscendC

namespace AscendC::memvec {

/// From the blocks that VA2 and VA3 list to those of VA0 and VA1.
template <class T>
void transpose_listed_blocks(const TransDataTo5HDParams& params) {
  static_assert(sizeof(T) <= 4, "TransDataTo5HD takes types of 1, 2 or 4 bytes");
  if constexpr (sizeof(T) == 1) {
    scatter_vnchwconv_b8(VA0, VA2, params.repeatTimes, params.dstRepStride, params.srcRepStride,
                         params.dstHighHalf, params.srcHighHalf);
  } else {
    (sizeof(T) == 2 ? scatter_vnchwconv_b16 : scatter_vnchwconv_b32)(
        VA0, VA2, params.repeatTimes, params.dstRepStride, params.srcRepStride);
  }
}

/// Gathers each column of a matrix, a vector at a time. Bytes go in 16-bit lanes.
template <class T>
void transpose(const Call& call, T* dest, T* src, uint32_t rows, uint32_t columns) {
  using Bits = Unsigned<sizeof(T)>;
  using Lane = Wider<uint16_t, Bits>;
  if (sizeof(Lane) == 2 && rows * columns > UINT16_MAX + 1)
    call.refuse("an image of elements of 1 or 2 bytes may have at most 65,536 of them");
  const VectorScope scope(call.instance);
  const Predicate all = pattern_mask<Lane>(PAT_ALL);
  const Lanes<Lane> x{all};
  Vector steps;
  Vector indices;
  Vector value;
  x.unmasked(op::vci, steps, Lane{0});
  x(op::vmuls, steps, steps, static_cast<Lane>(columns));
  Appender<Bits> out(reinterpret_cast<Bits*>(dest));
  uint32_t column = 0;
  for (Loop outer; outer.trip(column < columns); ++column) {
    uint32_t rest = rows;
    uint32_t row = 0;
    for (Loop inner; inner.trip(row < rows); row += kLanes<Lane>) {
      const Predicate active = leading_mask<Lane>(rest);
      x(op::vadds, indices, steps, static_cast<Lane>(row * columns + column));
      vgather2(typed<Lane>(value), reinterpret_cast<Bits*>(src), typed<Lane>(indices), active);
      if constexpr (sizeof(T) == 1) vpack(typed<Bits>(value), typed<Lane>(value), LOWER);
      out.append(value, Std::min(rows - row, kLanes<Lane>));
    }
  }
  out.finish();
}

}  // namespace AscendC::memvec

namespace AscendC {

/// Of 16 x 16 elements.
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  using namespace memvec;
  static_assert(sizeof(PrimT<T>) == 2, "Transpose takes 16-bit types");
  vtranspose(pointer_of(dst), pointer_of(src));
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, const TransposeParamsExt& params) {
  using namespace memvec;
  using enum TransposeType;
  static_assert(sizeof(PrimT<T>) <= 4, "Transpose takes types of 1, 2 or 4 bytes");
  const Call call = AIVSIM_THIS_CALL;
  if (params.transposeType == TRANSPOSE_ND2ND_B16) {
    if (sizeof(PrimT<T>) != 2) call.refuse("TRANSPOSE_ND2ND_B16 takes 16-bit types");
    return Transpose(dst.template ReinterpretCast<uint16_t>(), src.template ReinterpretCast<uint16_t>());
  }
  const bool to_channels_last = params.transposeType == TRANSPOSE_NCHW2NHWC;
  if (!to_channels_last && params.transposeType != TRANSPOSE_NHWC2NCHW)
    call.refuse("give TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC or TRANSPOSE_NHWC2NCHW");
  const uint32_t pixels = uint32_t{params.hSize} * params.wSize;
  for (uint32_t image = 0; image < params.nSize; ++image) {
    const uint32_t first = image * pixels * params.cSize;
    transpose(call, pointer_of(dst) + first, pointer_of(src) + first,
              to_channels_last ? params.cSize : pixels, to_channels_last ? pixels : params.cSize);
  }
}

/// Each list has the addresses of 16 blocks.
template <class T>
void TransDataTo5HD(uint64_t* dstList, uint64_t* srcList, const TransDataTo5HDParams& params) {
  for (const unsigned half : {0U, 1U}) {
    set_va_reg_sb(static_cast<ub_addr8_t>(VA0 + half), dstList + 8 * half);
    set_va_reg_sb(static_cast<ub_addr8_t>(VA2 + half), srcList + 8 * half);
  }
  memvec::transpose_listed_blocks<PrimT<T>>(params);
}

// NOLINTBEGIN(modernize-avoid-c-arrays): as kernels declare them
template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const TransDataTo5HDParams& params) {
  std::array<uint64_t, NCHW_CONV_ADDR_LIST_SIZE> to{};
  std::array<uint64_t, NCHW_CONV_ADDR_LIST_SIZE> from{};
  for (size_t i = 0; i < to.size(); ++i) {
    to[i] = dstList[i].GetPhyAddr();
    from[i] = srcList[i].GetPhyAddr();
  }
  TransDataTo5HD<T>(to.data(), from.data(), params);
}
// NOLINTEND(modernize-avoid-c-arrays)

/// The lists lie in UB.
template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params) {
  std::array<uint64_t, NCHW_CONV_ADDR_LIST_SIZE> to{};
  std::array<uint64_t, NCHW_CONV_ADDR_LIST_SIZE> from{};
  for (uint32_t i = 0; i < to.size(); ++i) {
    to[i] = dst.GetValue(i);
    from[i] = src.GetValue(i);
  }
  TransDataTo5HD<T>(to.data(), from.data(), params);
}

}  // namespace AscendC
