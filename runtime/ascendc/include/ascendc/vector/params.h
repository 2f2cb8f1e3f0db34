// The parameter structures and modes of the memory-based vector calls. Strides count 32-byte blocks.
#pragma once

#include "aivsim/native/block.h"
#include "ascendc/constants.h"
#include "ascendc/modes.h"

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };
inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};  // NOLINT(modernize-avoid-c-arrays)

enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };

/// Where a call that takes a scalar is given two tensors: which of them stands for its first element.
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG{};
struct BinaryDefaultType {};

struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  UnaryRepeatParams(int64_t dst_block, int64_t src_block, int64_t dst_repeat, int64_t src_repeat)
      : dstBlkStride(aivsim::native::narrowed<uint16_t>(dst_block, "dstBlkStride")),
        srcBlkStride(aivsim::native::narrowed<uint16_t>(src_block, "srcBlkStride")),
        dstRepStride(aivsim::native::narrowed<uint8_t>(dst_repeat, "dstRepStride")),
        srcRepStride(aivsim::native::narrowed<uint8_t>(src_repeat, "srcRepStride")) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t srcBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t srcRepStride = DEFAULT_REPEAT_STRIDE;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  BinaryRepeatParams(int64_t dst_block, int64_t src0_block, int64_t src1_block, int64_t dst_repeat,
                     int64_t src0_repeat, int64_t src1_repeat)
      : dstBlkStride(aivsim::native::narrowed<uint8_t>(dst_block, "dstBlkStride")),
        src0BlkStride(aivsim::native::narrowed<uint8_t>(src0_block, "src0BlkStride")),
        src1BlkStride(aivsim::native::narrowed<uint8_t>(src1_block, "src1BlkStride")),
        dstRepStride(aivsim::native::narrowed<uint8_t>(dst_repeat, "dstRepStride")),
        src0RepStride(aivsim::native::narrowed<uint8_t>(src0_repeat, "src0RepStride")),
        src1RepStride(aivsim::native::narrowed<uint8_t>(src1_repeat, "src1RepStride")) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepStride = DEFAULT_REPEAT_STRIDE;
};

struct CopyRepeatParams {
  CopyRepeatParams() = default;
  CopyRepeatParams(int64_t dst_block, int64_t src_block, int64_t dst_repeat, int64_t src_repeat)
      : dstStride(aivsim::native::narrowed<uint16_t>(dst_block, "dstStride")),
        srcStride(aivsim::native::narrowed<uint16_t>(src_block, "srcStride")),
        dstRepeatSize(aivsim::native::narrowed<uint16_t>(dst_repeat, "dstRepeatSize")),
        srcRepeatSize(aivsim::native::narrowed<uint16_t>(src_repeat, "srcRepeatSize")) {}

  uint16_t dstStride = 0;
  uint16_t srcStride = 0;
  uint16_t dstRepeatSize = DEFAULT_REPEAT_STRIDE;
  uint16_t srcRepeatSize = DEFAULT_REPEAT_STRIDE;
};

struct BrcbRepeatParams {
  BrcbRepeatParams() = default;
  BrcbRepeatParams(int64_t dst_block, int64_t dst_repeat)
      : dstBlkStride(aivsim::native::narrowed<uint16_t>(dst_block, "dstBlkStride")),
        dstRepStride(aivsim::native::narrowed<uint16_t>(dst_repeat, "dstRepStride")) {}

  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;
};
using GatherRepeatParams = BrcbRepeatParams;

struct GatherMaskParams {
  GatherMaskParams() = default;
  GatherMaskParams(int64_t src0_block, int64_t repeats, int64_t src0_repeat, int64_t src1_repeat)
      : src0BlockStride(aivsim::native::narrowed<uint8_t>(src0_block, "src0BlockStride")),
        repeatTimes(aivsim::native::narrowed<uint16_t>(repeats, "repeatTimes")),
        src0RepeatStride(aivsim::native::narrowed<uint16_t>(src0_repeat, "src0RepeatStride")),
        src1RepeatStride(aivsim::native::narrowed<uint8_t>(src1_repeat, "src1RepeatStride")) {}

  uint8_t src0BlockStride = DEFAULT_BLK_STRIDE;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepeatStride = DEFAULT_REPEAT_STRIDE;
};

}  // namespace AscendC
