// The one table of data types: sizes, spellings and aclDataType values.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace aivsim {

enum class DType : uint8_t {
  kI4,
  kI8,
  kI16,
  kI32,
  kI64,
  kU8,
  kU16,
  kU32,
  kU64,
  kBool,
  kF16,
  kBF16,
  kF32,
  kF64,
  kHF8,
  kF8E5M2,
  kF8E4M3,
  kF8E8M0,
  kF4E2M1,
  kF4E1M2,
  kF4E2M1x2,
  kF4E1M2x2,
  kFP8,
  kHF4,
};

enum class Category : uint8_t { kSigned, kUnsigned, kBool, kFloat };

struct DTypeInfo {
  DType type;
  std::string_view name;   ///< As in `.pto` text and on the command line.
  std::string_view pypto;  ///< PyPTO's name.
  unsigned bits;
  Category category;
  int acl;  ///< The aclDataType value.
};

inline constexpr std::array<DTypeInfo, 24> kDTypes{{
    {DType::kI4, "i4", "DT_INT4", 4, Category::kSigned, 29},
    {DType::kI8, "i8", "DT_INT8", 8, Category::kSigned, 2},
    {DType::kI16, "i16", "DT_INT16", 16, Category::kSigned, 6},
    {DType::kI32, "i32", "DT_INT32", 32, Category::kSigned, 3},
    {DType::kI64, "i64", "DT_INT64", 64, Category::kSigned, 9},
    {DType::kU8, "ui8", "DT_UINT8", 8, Category::kUnsigned, 4},
    {DType::kU16, "ui16", "DT_UINT16", 16, Category::kUnsigned, 7},
    {DType::kU32, "ui32", "DT_UINT32", 32, Category::kUnsigned, 8},
    {DType::kU64, "ui64", "DT_UINT64", 64, Category::kUnsigned, 10},
    {DType::kBool, "i1", "DT_BOOL", 8, Category::kBool, 12},
    {DType::kF16, "f16", "DT_FP16", 16, Category::kFloat, 1},
    {DType::kBF16, "bf16", "DT_BF16", 16, Category::kFloat, 27},
    {DType::kF32, "f32", "DT_FP32", 32, Category::kFloat, 0},
    {DType::kF64, "f64", "DT_DOUBLE", 64, Category::kFloat, 11},
    {DType::kHF8, "hif8", "DT_HF8", 8, Category::kFloat, 34},
    {DType::kF8E5M2, "f8E5M2", "DT_FP8E5M2", 8, Category::kFloat, 35},
    {DType::kF8E4M3, "f8E4M3FN", "DT_FP8E4M3", 8, Category::kFloat, 36},
    {DType::kF8E8M0, "f8E8M0", "DT_FP8E8M0", 8, Category::kFloat, 37},
    {DType::kF4E2M1, "f4E2M1", "DT_FP4_E2M1", 4, Category::kFloat, 40},
    {DType::kF4E1M2, "f4E1M2", "DT_FP4_E1M2", 4, Category::kFloat, 41},
    {DType::kF4E2M1x2, "f4E2M1x2", "DT_FP4_E2M1X2", 8, Category::kFloat, 40},
    {DType::kF4E1M2x2, "f4E1M2x2", "DT_FP4_E1M2X2", 8, Category::kFloat, 41},
    {DType::kFP8, "fp8", "DT_FP8", 8, Category::kFloat, 28},
    {DType::kHF4, "hf4", "DT_HF4", 4, Category::kFloat, 28},
}};

[[noreturn]] void refuse_unknown_dtype(DType type);

constexpr const DTypeInfo& info_of(DType type) {
  if (static_cast<size_t>(type) >= kDTypes.size()) refuse_unknown_dtype(type);
  return kDTypes[static_cast<size_t>(type)];
}

constexpr std::string_view name_of(DType type) { return info_of(type).name; }
constexpr unsigned bits_of(DType type) { return info_of(type).bits; }
/// The storage unit, so 1 for the 4-bit types. Use data_size_of() for arrays.
constexpr unsigned bytes_of(DType type) { return (bits_of(type) + 7) / 8; }
constexpr bool is_float(DType type) { return info_of(type).category == Category::kFloat; }
constexpr bool is_signed(DType type) { return info_of(type).category == Category::kSigned; }

/// Bytes of `count` packed elements.
constexpr uint64_t data_size_of(DType type, uint64_t count) {
  return bits_of(type) == 4 ? count / 2 + count % 2 : count * bytes_of(type);
}

/// The type of one value: a pair type gives its half, any other type itself.
constexpr DType unpacked(DType type) {
  if (type == DType::kF4E2M1x2) return DType::kF4E2M1;
  return type == DType::kF4E1M2x2 ? DType::kF4E1M2 : type;
}

/// Looks a type up by its own name, an MLIR synonym (`si32`, `f8E8M0FNU`) or its PyPTO name.
std::optional<DType> find_dtype(std::string_view name);
/// As find_dtype(), but an unknown name throws InputError.
DType dtype_named(std::string_view name);

/// A set of data types, one bit each.
using DTypeSet = uint32_t;

template <class... Types>
constexpr DTypeSet set_of(Types... types) {
  return (DTypeSet{0} | ... | (DTypeSet{1} << static_cast<unsigned>(types)));
}
constexpr bool contains(DTypeSet set, DType type) { return (set & set_of(type)) != 0; }
std::vector<DType> members(DTypeSet set);
std::string to_string(DTypeSet set);

namespace sets {

inline constexpr DTypeSet kInt8 = set_of(DType::kI8, DType::kU8);
inline constexpr DTypeSet kInt16 = set_of(DType::kI16, DType::kU16);
inline constexpr DTypeSet kInt32 = set_of(DType::kI32, DType::kU32);
inline constexpr DTypeSet kInt64 = set_of(DType::kI64, DType::kU64);
inline constexpr DTypeSet kInts = kInt8 | kInt16 | kInt32 | kInt64;
inline constexpr DTypeSet kSignedInts = set_of(DType::kI8, DType::kI16, DType::kI32, DType::kI64);
inline constexpr DTypeSet kHalfAndSingle = set_of(DType::kF16, DType::kF32);
inline constexpr DTypeSet kFloats = set_of(DType::kF16, DType::kBF16, DType::kF32);
inline constexpr DTypeSet kByteFloats =
    set_of(DType::kHF8, DType::kF8E5M2, DType::kF8E4M3, DType::kF8E8M0, DType::kF4E2M1x2, DType::kF4E1M2x2);
inline constexpr DTypeSet kNumbers = kInts | kFloats;
/// What an instruction that only moves whole lanes can take.
inline constexpr DTypeSet kLanes = kNumbers | kByteFloats;
/// What a vector register can hold.
inline constexpr DTypeSet kStorable = kLanes | set_of(DType::kI4, DType::kF4E2M1, DType::kF4E1M2);
}  // namespace sets

}  // namespace aivsim
