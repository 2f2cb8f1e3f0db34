// docs/builtins.md, from the headers of the built-ins.
#pragma once

#include <string>

namespace aivsim::driver {

/// Makes the preprocessor keep what builtin_reference() reads.
inline constexpr const char* kReferenceMacro = "-DAIVSIM_ISSUES(...)=[[issues(__VA_ARGS__)]]";

/// `preprocessed` is aivsim/builtins.h with its comments. Throws SourceError or std::system_error.
std::string builtin_reference(const std::string& preprocessed);

}  // namespace aivsim::driver
