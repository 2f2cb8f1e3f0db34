#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "dlog_pub.h"

int32_t CheckLogLevel(int32_t /*module*/, int32_t level) {
  const char* const least = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
  return level >= DLOG_ERROR || (least != nullptr && level >= std::atoi(least)) ? 1 : 0;
}

void DlogRecord(int32_t module, int32_t level, const char* format, ...) {
  if (CheckLogLevel(module, level) == 0) return;
  std::va_list arguments;
  va_start(arguments, format);
  std::vfprintf(stderr, format, arguments);  // NOLINT(clang-analyzer-valist.Uninitialized)
  va_end(arguments);
  if (!std::string_view(format).ends_with('\n')) std::fputc('\n', stderr);
}
