// The log that the vendor's host code writes to. Errors go to stderr, and the rest nowhere.
#pragma once

#include <csignal>
#include <cstdint>

enum : int32_t { DLOG_DEBUG, DLOG_INFO, DLOG_WARN, DLOG_ERROR };
enum : int32_t { ASCENDCKERNEL = 75 };

// A module's number may be combined with the kind of log.
#define DEBUG_LOG_MASK 0x00010000
#define RUN_LOG_MASK 0x01000000

extern "C" {
/// 1 if the level is written.
int32_t CheckLogLevel(int32_t module, int32_t level);
void DlogRecord(int32_t module, int32_t level, const char* format, ...);
}
