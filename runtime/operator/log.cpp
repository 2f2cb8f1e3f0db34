#include <cstdarg>
#include <cstdio>

#include "dlog_pub.h"

int32_t CheckLogLevel(int32_t /*module*/, int32_t level) { return level >= DLOG_ERROR ? 1 : 0; }

void DlogRecord(int32_t module, int32_t level, const char* format, ...) {
  if (CheckLogLevel(module, level) == 0) return;
  std::va_list arguments;
  va_start(arguments, format);
  std::vfprintf(stderr, format, arguments);  // NOLINT(clang-analyzer-valist.Uninitialized)
  va_end(arguments);
}
