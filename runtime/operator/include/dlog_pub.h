// The log that the vendor's host code writes to. Errors go to stderr, and so do the levels from
// $ASCEND_GLOBAL_LOG_LEVEL up.
#pragma once

#include <csignal>
#include <cstdint>

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3

enum : int32_t { ASCENDCKERNEL = 75 };

// A module's number may be combined with the kind of log.
#define DEBUG_LOG_MASK 0x00010000
#define RUN_LOG_MASK 0x01000000

extern "C" {
/// 1 if the level is written.
int32_t CheckLogLevel(int32_t module, int32_t level);
void DlogRecord(int32_t module, int32_t level, const char* format, ...);
}
