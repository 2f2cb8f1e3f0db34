// Tiling data as the host declares it: a struct with a setter and a getter for each field.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "graph/tensor.h"
#include "securec.h"

namespace aivsim::tiling {

/// Says so on stderr, and writes nothing, if the room is too small. Padding at the end may be left out.
void save(void* to, size_t room, const void* fields, size_t bytes, size_t alignment);

}  // namespace aivsim::tiling

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define BEGIN_TILING_DATA_DEF(Name)                                        \
  struct Name {                                                            \
    size_t GetDataSize() const { return sizeof(Name); }                    \
    void SaveToBuffer(void* to, size_t room) const {                       \
      ::aivsim::tiling::save(to, room, this, sizeof(Name), alignof(Name)); \
    }
#define TILING_DATA_FIELD_DEF(Type, name)          \
  void set_##name(Type value) { name##_ = value; } \
  Type get_##name() const { return name##_; }      \
  Type name##_ = 0;
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                           \
  void set_##name(const Type* values) { std::copy_n(values, count, name##_); } \
  Type* get_##name() { return name##_; }                                       \
  Type name##_[count] = {};
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) Type name;
#define END_TILING_DATA_DEF }
#define REGISTER_TILING_DATA_CLASS(op, Name)
// NOLINTEND(bugprone-macro-parentheses)
