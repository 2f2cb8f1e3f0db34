// How a kernel reads its tiling data. These also take the place of the vendor's, in an operator project.
#pragma once

#undef REGISTER_TILING_DEFAULT
#undef REGISTER_TILING_FOR_TILINGKEY
#undef REGISTER_NONE_TILING

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier): types and names, as the language has
// them. The driver takes these out, and puts their types in the place of aivsim_tiling_type.
#define REGISTER_TILING_DEFAULT(...) __aivsim_tiling__("", __VA_ARGS__)
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) __aivsim_tiling__(condition, __VA_ARGS__)
#define REGISTER_NONE_TILING

#define GET_TILING_DATA_WITH_STRUCT(Type, name, address) \
  Type name = *reinterpret_cast<const __gm__ Type*>(address);
#define GET_TILING_DATA(name, address) GET_TILING_DATA_WITH_STRUCT(aivsim_tiling_type, name, address)
#define GET_TILING_DATA_MEMBER(Type, member, name, address) \
  auto name = reinterpret_cast<const __gm__ Type*>(address)->member;

#define __tiling_data_ptr__ __gm__ const
#define GET_TILING_DATA_PTR_WITH_STRUCT(Type, name, address) \
  __tiling_data_ptr__ Type* name = reinterpret_cast<__tiling_data_ptr__ Type*>(address);
#define COPY_TILING_WITH_STRUCT(Type, address, name)                       \
  const Type aivsim_copy_##name = *reinterpret_cast<const Type*>(address); \
  const Type* name = &aivsim_copy_##name;
#define COPY_TILING_WITH_ARRAY(Type, count, address, name)               \
  Type aivsim_copy_##name[count];                                        \
  __builtin_memcpy(aivsim_copy_##name, address, sizeof(Type) * (count)); \
  const Type(*name)[count] = &aivsim_copy_##name;
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier)

#ifdef TILING_KEY_VAR
/// For the conditions of REGISTER_TILING_FOR_TILINGKEY, which are text.
constexpr unsigned long aivsim_tiling_key = TILING_KEY_VAR;
#endif
