// How the Ascend C library reports a call that cannot go on.
#pragma once

#include <fmt/core.h>

#include "aivsim/native/block.h"
#include "isa/base/diagnostic.h"

namespace aivsim::builtins {

template <class... Args>
[[noreturn]] void refuse(const char* kind, fmt::format_string<Args...> format, Args&&... args) {
  native::fault(kind, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace aivsim::builtins
