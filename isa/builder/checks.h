// How a kernel refuses data that it cannot work with.
#pragma once

#include <string_view>

#include "isa/builder/values.h"

namespace aivsim::pl {

/// Reports `value` as a note. The format is printf's, with one conversion.
void print(std::string_view format, const Amount& value);
/// If `condition` holds, prints and then faults.
void trap_if(const Amount& condition, std::string_view format, const Amount& value);

}  // namespace aivsim::pl
