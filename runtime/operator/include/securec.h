// The bounds-checked copies and formats of C11's Annex K, which the toolkit gives host code.
#pragma once

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "aivsim/operator/tiling_fields.h"

#define EOK 0

using errno_t = int;

inline errno_t memset_s(void* dest, size_t room, int value, size_t count) {
  if (dest == nullptr) return EINVAL;
  std::memset(dest, value, count < room ? count : room);
  return count <= room ? EOK : ERANGE;
}

/// One that fails clears the destination.
inline errno_t memmove_s(void* dest, size_t room, const void* src, size_t count) {
  if (dest == nullptr) return EINVAL;
  if (src != nullptr && count <= room) {
    std::memmove(dest, src, count);
    return EOK;
  }
  std::memset(dest, 0, room);
  return src == nullptr ? EINVAL : ERANGE;
}

inline errno_t memcpy_s(void* dest, size_t room, const void* src, size_t count) {
  return memmove_s(dest, room, src, count);
}
/// Tiling functions copy their struct so.
template <class T>
errno_t memcpy_s(void* dest, size_t room, const T* src, size_t count) {
  aivsim::tiling::note_struct<T>(dest);
  return memmove_s(dest, room, src, count);
}

/// Each gives the length of the text, or -1 if that has been cut.
inline int vsnprintf_s(char* dest, size_t room, size_t count, const char* format, va_list values) {
  const size_t bytes = count < room ? count + 1 : room;
  const int length = std::vsnprintf(dest, bytes, format, values);
  return static_cast<size_t>(length) < bytes ? length : -1;
}
inline int snprintf_s(char* dest, size_t room, size_t count, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int length = vsnprintf_s(dest, room, count, format, values);
  va_end(values);
  return length;
}
template <class... Values>
int sprintf_s(char* dest, size_t room, const char* format, Values... values) {
  return snprintf_s(dest, room, room, format, values...);
}
