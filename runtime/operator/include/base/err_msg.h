// The vendor's catalogue of errors. Its users also write each error to the log, so these do nothing.
#pragma once

#include <vector>

#define REPORT_INNER_ERR_MSG(...) static_cast<void>(0)
#define REPORT_PREDEFINED_ERR_MSG(...) static_cast<void>(0)
#define REG_FORMAT_ERROR_MSG(...) static_assert(true)
