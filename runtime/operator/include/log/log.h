// The log and the checks of tiling code, for a project that brings no header of its own for them.
#pragma once

#include "dlog_pub.h"

#define AIVSIM_LOG(level, format, ...) \
  DlogRecord(ASCENDCKERNEL, level, "%s:%d: " format, __FILE__, __LINE__ __VA_OPT__(, ) __VA_ARGS__)
#define OP_LOGD(name, ...) AIVSIM_LOG(DLOG_DEBUG, __VA_ARGS__)
#define OP_LOGI(name, ...) AIVSIM_LOG(DLOG_INFO, __VA_ARGS__)
#define OP_LOGW(name, ...) AIVSIM_LOG(DLOG_WARN, __VA_ARGS__)
#define OP_LOGE(name, ...) AIVSIM_LOG(DLOG_ERROR, __VA_ARGS__)

#define OP_CHECK_IF(condition, log, action) \
  do {                                      \
    if (condition) {                        \
      log;                                  \
      action;                               \
    }                                       \
  } while (false)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ge::GRAPH_FAILED)
