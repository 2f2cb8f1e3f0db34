// A project's op_kernel, compiled for one combination of types and one tiling key.
#pragma once

#include "tools/project/definition.h"

namespace aivsim::project {

/// The source with the operator's entry function. Throws InputError if there is none.
std::string kernel_source(const Project& project, const Definition& definition);

/// Gives the library, whose name follows from all that went into it. `description` is that of HostCode.
/// Throws InputError.
fs::path kernel_library(const Project& project, const Definition& definition, const Json& description,
                        const Call& call, uint64_t key);

[[noreturn]] void refuse_key(const std::string& source, const Definition& definition, uint64_t key,
                             std::string_view cause);

}  // namespace aivsim::project
