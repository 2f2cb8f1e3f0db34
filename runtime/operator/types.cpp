#include "runtime/operator/types.h"

#include <algorithm>
#include <array>

namespace aivsim::op {

std::span<const TypeNames> all_types() {
  static constexpr auto kTypes = std::to_array<TypeNames>({
      {ge::DT_FLOAT, 32, "DT_FLOAT", "float", "float32"},
      {ge::DT_FLOAT16, 16, "DT_FLOAT16", "half", "float16"},
      {ge::DT_BF16, 16, "DT_BF16", "bfloat16_t", "bfloat16"},
      {ge::DT_DOUBLE, 64, "DT_DOUBLE", "double", "float64"},
      {ge::DT_INT8, 8, "DT_INT8", "int8_t", "int8"},
      {ge::DT_INT16, 16, "DT_INT16", "int16_t", "int16"},
      {ge::DT_INT32, 32, "DT_INT32", "int32_t", "int32"},
      {ge::DT_INT64, 64, "DT_INT64", "int64_t", "int64"},
      {ge::DT_UINT8, 8, "DT_UINT8", "uint8_t", "uint8"},
      {ge::DT_UINT16, 16, "DT_UINT16", "uint16_t", "uint16"},
      {ge::DT_UINT32, 32, "DT_UINT32", "uint32_t", "uint32"},
      {ge::DT_UINT64, 64, "DT_UINT64", "uint64_t", "uint64"},
      {ge::DT_BOOL, 8, "DT_BOOL", "bool", "bool"},
      {ge::DT_INT4, 4, "DT_INT4", "AscendC::int4b_t", "int4"},
      {ge::DT_UINT1, 1, "DT_UINT1", "uint8_t", "uint1"},
      {ge::DT_COMPLEX32, 32, "DT_COMPLEX32", "complex32", "complex32"},
      {ge::DT_COMPLEX64, 64, "DT_COMPLEX64", "complex64", "complex64"},
      {ge::DT_COMPLEX128, 128, "DT_COMPLEX128", "", "complex128"},
      {ge::DT_HIFLOAT8, 8, "DT_HIFLOAT8", "hifloat8_t", "hifloat8"},
      {ge::DT_FLOAT8_E5M2, 8, "DT_FLOAT8_E5M2", "fp8_e5m2_t", "float8_e5m2"},
      {ge::DT_FLOAT8_E4M3FN, 8, "DT_FLOAT8_E4M3FN", "fp8_e4m3fn_t", "float8_e4m3fn"},
      {ge::DT_FLOAT8_E8M0, 8, "DT_FLOAT8_E8M0", "fp8_e8m0_t", "float8_e8m0"},
      {ge::DT_FLOAT4_E2M1, 4, "DT_FLOAT4_E2M1", "fp4x2_e2m1_t", "float4_e2m1"},
      {ge::DT_FLOAT4_E1M2, 4, "DT_FLOAT4_E1M2", "fp4x2_e1m2_t", "float4_e1m2"},
  });
  return kTypes;
}

const TypeNames* find_type(int64_t code) {
  const std::span<const TypeNames> all = all_types();
  const auto found =
      std::find_if(all.begin(), all.end(), [&](const TypeNames& type) { return type.code == code; });
  return found == all.end() ? nullptr : &*found;
}

std::span<const FormatName> all_formats() {
  static constexpr auto kFormats = std::to_array<FormatName>({
      {ge::FORMAT_ND, "ND"},
      {ge::FORMAT_NCHW, "NCHW"},
      {ge::FORMAT_NHWC, "NHWC"},
      {ge::FORMAT_NC1HWC0, "NC1HWC0"},
      {ge::FORMAT_FRACTAL_Z, "FRACTAL_Z"},
      {ge::FORMAT_NC1HWC0_C04, "NC1HWC0_C04"},
      {ge::FORMAT_FRACTAL_Z_C04, "FRACTAL_Z_C04"},
      {ge::FORMAT_CHWN, "CHWN"},
      {ge::FORMAT_HWCN, "HWCN"},
      {ge::FORMAT_C1HWNCoC0, "C1HWNCoC0"},
      {ge::FORMAT_NDHWC, "NDHWC"},
      {ge::FORMAT_FRACTAL_NZ, "FRACTAL_NZ"},
      {ge::FORMAT_NCDHW, "NCDHW"},
      {ge::FORMAT_DHWCN, "DHWCN"},
      {ge::FORMAT_NDC1HWC0, "NDC1HWC0"},
      {ge::FORMAT_FRACTAL_Z_3D, "FRACTAL_Z_3D"},
      {ge::FORMAT_NC, "NC"},
      {ge::FORMAT_DHWNC, "DHWNC"},
      {ge::FORMAT_NCL, "NCL"},
  });
  return kFormats;
}

}  // namespace aivsim::op

namespace ge {

int32_t GetSizeByDataType(DataType type) {
  const aivsim::op::TypeNames* const names = aivsim::op::find_type(type);
  if (names == nullptr) return -1;
  const auto bits = static_cast<int32_t>(names->bits);
  return bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}

int64_t GetSizeInBytes(int64_t elements, DataType type) {
  const aivsim::op::TypeNames* const names = aivsim::op::find_type(type);
  return names == nullptr || elements < 0 ? -1 : (elements * names->bits + 7) / 8;
}

const char* GetFormatName(Format format) {
  for (const aivsim::op::FormatName& known : aivsim::op::all_formats()) {
    if (known.code == GetPrimaryFormat(format)) return known.name;
  }
  return "RESERVED";
}

std::string TypeUtils::DataTypeToSerialString(DataType type) {
  const aivsim::op::TypeNames* const names = aivsim::op::find_type(type);
  return std::string(names == nullptr ? "DT_UNDEFINED" : names->constant);
}

}  // namespace ge
