// How reports learn the names of the tiling's fields, and kernels the structs that the host declares by
// macros.
#pragma once

#include <cstddef>
#include <type_traits>

/// The debug information of this function describes T.
template <class T>
void aivsim_struct_marker(T* /*unused*/) {}

namespace aivsim::tiling {

/// Says that a struct is written at this address, which may be the start of the tiling data.
void note_marker(const void* address, void (*marker)());
template <class T>
void note_struct(const void* address) {
  if constexpr (std::is_class_v<T>)
    note_marker(address, reinterpret_cast<void (*)()>(aivsim_struct_marker<T>));
}

/// Says so on stderr, and writes nothing, if the room is too small. Padding at the end may be left out.
void save(void* to, size_t room, const void* fields, size_t bytes, size_t alignment);

// These give true, for a static's initialiser. `count` is 0 unless the field is an array.
bool declare_struct(const char* name, const char* file);
bool declare_field(const char* owner, const char* type, const char* name, size_t count);
/// `user` is an operator's type, with `_KEY` if it is for one tiling key.
bool register_struct(const char* user, const char* name, const char* file);

}  // namespace aivsim::tiling
