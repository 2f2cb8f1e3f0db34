// Tiling data as the host declares it: a struct with a setter and a getter for each field.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "aivsim/operator/tiling_fields.h"
#include "graph/tensor.h"
#include "securec.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define BEGIN_TILING_DATA_DEF(Name)                                                                  \
  struct Name {                                                                                      \
    static constexpr const char* kAivsimName = #Name;                                                \
    static inline const bool aivsim_is_declared = ::aivsim::tiling::declare_struct(#Name, __FILE__); \
    size_t GetDataSize() const { return sizeof(Name); }                                              \
    void SaveToBuffer(void* to, size_t room) const {                                                 \
      ::aivsim::tiling::note_struct<Name>(to);                                                       \
      ::aivsim::tiling::save(to, room, this, sizeof(Name), alignof(Name));                           \
    }
#define AIVSIM_TILING_FIELD(Type, name, count) \
  static inline const bool aivsim_has_##name = \
      ::aivsim::tiling::declare_field(kAivsimName, #Type, #name, count);
#define TILING_DATA_FIELD_DEF(Type, name)          \
  AIVSIM_TILING_FIELD(Type, name, 0)               \
  void set_##name(Type value) { name##_ = value; } \
  Type get_##name() const { return name##_; }      \
  Type name##_ = 0;
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                           \
  AIVSIM_TILING_FIELD(Type, name, count)                                       \
  void set_##name(const Type* values) { std::copy_n(values, count, name##_); } \
  Type* get_##name() { return name##_; }                                       \
  Type name##_[count] = {};
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
  AIVSIM_TILING_FIELD(Type, name, 0)             \
  Type name;
#define END_TILING_DATA_DEF \
  }                         \
  ;
#define REGISTER_TILING_DATA_CLASS(op, Name)                          \
  [[maybe_unused]] static const bool aivsim_tiling_of_##op##_##Name = \
      ::aivsim::tiling::register_struct(#op, #Name, __FILE__);
// NOLINTEND(bugprone-macro-parentheses)
