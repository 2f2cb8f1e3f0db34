// The sizes that Ascend C names, and the places where a tensor can be.
#pragma once

#include <cstddef>
#include <cstdint>

inline constexpr uint64_t ASC_UB_SIZE = 248 * 1024;

namespace AscendC {

inline constexpr uint16_t ONE_BLK_SIZE = 32;
inline constexpr uint32_t ONE_BLOCK_SIZE = 32;
inline constexpr int32_t DEFAULT_C0_SIZE = 32;
inline constexpr int32_t BLOCK_CUBE = 16;
inline constexpr uint32_t VECTOR_REG_WIDTH = 256;
inline constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 512;
inline constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256;
inline constexpr int32_t DEFAULT_BLOCK_SIZE = 256;
inline constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
inline constexpr uint32_t CACHE_LINE_SIZE = 64;
inline constexpr uint32_t TOTAL_UB_SIZE = ASC_UB_SIZE;
inline constexpr int32_t TOTAL_VEC_LOCAL_SIZE = ASC_UB_SIZE;
inline constexpr size_t RESERVED_WORKSPACE = 16 * 1024 * 1024;
inline constexpr int32_t K_MAX_DIM = 8;

inline constexpr int32_t DEFAULT_BLK_NUM = 8;
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
inline constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
inline constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
inline constexpr int32_t MAX_REPEAT_TIMES = 255;
inline constexpr uint64_t FULL_MASK = ~uint64_t{0};

inline constexpr uint8_t B8_BYTE_SIZE = 1;
inline constexpr uint8_t B16_BYTE_SIZE = 2;
inline constexpr uint8_t B32_BYTE_SIZE = 4;
inline constexpr uint8_t B64_BYTE_SIZE = 8;
inline constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16;
inline constexpr uint8_t B32_DATA_NUM_PER_BLOCK = 8;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
inline constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
inline constexpr uint32_t B64_DATA_NUM_PER_REPEAT = 32;
inline constexpr uint32_t ONE_BLK_HALF_NUM = 16;
inline constexpr uint32_t ONE_BLK_FLOAT_NUM = 8;
inline constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128;
inline constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = 64;

inline constexpr uint32_t F32_INF = 0x7f800000;
inline constexpr uint32_t F32_NEG_INF = 0xff800000;
inline constexpr uint32_t F32_NAN = 0x7fc00000;

constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }

/// The cube unit's positions and memories are left out, so that a use of one does not compile.
enum class TPosition : uint8_t { GM = 0, VECIN = 9, VECOUT, VECCALC, LCM = VECCALC, MAX = 16 };
using QuePosition = TPosition;
enum class Hardware : uint8_t { GM, UB, MAX = 8 };

constexpr Hardware GetPhyType(TPosition position) {
  return position == TPosition::GM ? Hardware::GM : Hardware::UB;
}

}  // namespace AscendC
