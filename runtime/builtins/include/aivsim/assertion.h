// The `assert` of device code, which Ascend C and the SIMT API share.
#pragma once

#include <cassert>

#include "aivsim/builtins/format.h"

// The condition may be followed by a format and its arguments. In a kernel, a failure is a fault.
#if defined(NDEBUG) || (defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0)
#define ascendc_assert(...) static_cast<void>(0)
#else
#define ascendc_assert(...) ::aivsim::builtins::check_assertion(__FILE__, __LINE__, #__VA_ARGS__, __VA_ARGS__)
#endif
#undef assert
#define assert(...) ascendc_assert(__VA_ARGS__)
