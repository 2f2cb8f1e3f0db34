// The structures that describe a DataCopy or a DataCopyPad.
#pragma once

#include "aivsim/native/block.h"
#include "ascendc/constants.h"
#include "ascendc/traits.h"

namespace AscendC {

enum class PaddingMode : uint8_t { Normal, Compact };
enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

/// The strides are gaps, from the end of one burst to the start of the next. DataCopy counts everything in
/// 32-byte blocks, and DataCopyPad as for DataCopyExtParams.
struct DataCopyParams {
  constexpr DataCopyParams() : DataCopyParams(1, 0, 0, 0) {}
  constexpr DataCopyParams(int64_t count, int64_t length, int64_t source_gap, int64_t dest_gap)
      : blockCount(aivsim::native::narrowed<uint16_t>(count, "blockCount")),
        blockLen(aivsim::native::narrowed<uint16_t>(length, "blockLen")),
        srcStride(aivsim::native::narrowed<uint16_t>(source_gap, "srcStride")),
        dstStride(aivsim::native::narrowed<uint16_t>(dest_gap, "dstStride")) {}

  uint16_t blockCount;
  uint16_t blockLen;
  union {
    uint16_t srcStride;
    uint16_t srcGap;
  };
  union {
    uint16_t dstStride;
    uint16_t dstGap;
  };
};

/// The length and the gap in GM count bytes, and the gap in UB counts 32-byte blocks.
struct DataCopyExtParams {
  constexpr DataCopyExtParams() = default;
  constexpr DataCopyExtParams(int64_t count, uint32_t length, int64_t source_gap, int64_t dest_gap,
                              uint32_t reserved)
      : blockCount(aivsim::native::narrowed<uint16_t>(count, "blockCount")),
        blockLen(length),
        srcStride(source_gap),
        dstStride(dest_gap),
        rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  int64_t srcStride = 0;
  int64_t dstStride = 0;
  uint32_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
  /// Floats of 8 bits or fewer are given by their bits.
  using TYPE = std::conditional_t<sizeof(T) == 1 && std::is_class_v<T>, uint8_t, T>;

  DataCopyPadExtParams() = default;
  DataCopyPadExtParams(bool is_pad, uint8_t left, uint8_t right, T value)
      : isPad(is_pad),
        leftPadding(left),
        rightPadding(right),
        paddingValue(aivsim::ascendc::from_bit_pattern<TYPE>(aivsim::ascendc::bit_pattern(value))) {}
  DataCopyPadExtParams(bool is_pad, uint8_t left, uint8_t right,
                       int bits) requires(!std::is_convertible_v<int, T>)
      : isPad(is_pad), leftPadding(left), rightPadding(right), paddingValue(bits) {}

  bool isPad = false;
  uint8_t leftPadding = 0;  ///< In elements.
  uint8_t rightPadding = 0;
  TYPE paddingValue{};
};

/// The value is given by its bits.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

/// The strides are bytes from start to start. Loop 1 is the inner one.
struct LoopModeParams {
  constexpr LoopModeParams() = default;
  constexpr LoopModeParams(uint32_t size1, uint32_t size2, uint64_t source_stride1, uint64_t dest_stride1,
                           uint64_t source_stride2, uint64_t dest_stride2)
      : loop1Size(size1),
        loop2Size(size2),
        loop1SrcStride(source_stride1),
        loop1DstStride(dest_stride1),
        loop2SrcStride(source_stride2),
        loop2DstStride(dest_stride2) {}

  uint32_t loop1Size = 0;
  uint32_t loop2Size = 0;
  uint64_t loop1SrcStride = 0;
  uint64_t loop1DstStride = 0;
  uint64_t loop2SrcStride = 0;
  uint64_t loop2DstStride = 0;
};

// These two have constructors so that four numbers in braces can only mean DataCopyParams.
struct Nd2NzParams {
  constexpr Nd2NzParams() = default;
  constexpr Nd2NzParams(uint16_t matrices, uint16_t rows, uint32_t columns, uint64_t source_matrix_stride,
                        uint64_t source_row_stride, uint16_t dest_strip_stride, uint16_t dest_row_stride,
                        uint32_t dest_matrix_stride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(source_matrix_stride),
        srcDValue(source_row_stride),
        dstNzC0Stride(dest_strip_stride),
        dstNzNStride(dest_row_stride),
        dstNzMatrixStride(dest_matrix_stride) {}

  uint16_t ndNum = 0;
  uint16_t nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcNdMatrixStride = 0;  ///< In elements, as are the next and the last.
  uint64_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;  ///< In 32-byte blocks, as is the next.
  uint16_t dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
  constexpr Nz2NdParamsFull() = default;
  constexpr Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t source_matrix_stride,
                            uint16_t source_strip_stride, uint16_t dest_row_stride,
                            uint16_t dest_matrix_stride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(source_matrix_stride),
        srcNStride(source_strip_stride),
        dstDStride(dest_row_stride),
        dstNdMatrixStride(dest_matrix_stride) {}

  uint16_t ndNum = 1;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 1;  ///< In 256 elements.
  uint16_t srcNStride = 0;         ///< In 16 elements.
  uint16_t dstDStride = 0;         ///< In elements, as is the next.
  uint16_t dstNdMatrixStride = 1;
};

/// One dimension of a slice, innermost first. The stride is a gap, and only `burstLen` counts 32-byte blocks.
struct SliceInfo {
  uint32_t startIndex = 0;
  uint32_t endIndex = ONE_BLK_SIZE - 1;
  uint32_t stride = 0;
  uint32_t burstLen = ONE_BLK_SIZE;
  uint32_t shapeValue = 0;
};

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xffff;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad;  ///< For every dimension, in place of the loops' own.
  uint16_t loopRpSize = unsetPad;
  bool ascOptimize = false;
};
inline constexpr NdDmaConfig kDefaultNdDmaConfig;

/// The innermost dimension is first, and everything counts elements.
template <uint8_t Rank>
struct NdDmaLoopInfo {
  static_assert(Rank >= 1 && Rank <= 5, "NDDMA has from 1 to 5 dimensions");

  // NOLINTBEGIN(modernize-avoid-c-arrays): kernels pass these as pointers
  uint64_t loopSrcStride[Rank]{};
  uint32_t loopDstStride[Rank]{};
  uint32_t loopSize[Rank]{};
  uint8_t loopLpSize[Rank]{};
  uint8_t loopRpSize[Rank]{};
  // NOLINTEND(modernize-avoid-c-arrays)
};

template <class T, uint8_t Rank>
struct NdDmaParams {
  NdDmaLoopInfo<Rank> loopInfo;
  T constantValue{};
};

// The older spellings.
using MultiCopyConfig = NdDmaConfig;
inline constexpr NdDmaConfig kDefaultMultiCopyConfig;
template <uint8_t Rank>
using MultiCopyLoopInfo = NdDmaLoopInfo<Rank>;
template <class T, uint8_t Rank>
using MultiCopyParams = NdDmaParams<T, Rank>;

}  // namespace AscendC
