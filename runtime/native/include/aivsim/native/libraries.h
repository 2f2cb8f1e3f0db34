// Which source files are not the user's own. Costs and findings inside them show at the line that called in.
#pragma once

#include <cstddef>

// The vendor's headers use names of these namespaces before they open them.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
namespace __asc_aicore {}
using namespace __asc_aicore;
// NOLINTNEXTLINE(bugprone-reserved-identifier)
namespace __asc_simt_vf {}
using namespace __asc_simt_vf;

namespace aivsim::native {

/// Paths are spelled as in the preprocessor's line markers, and are copied. One that ends in '/' is a folder.
void note_library_files(const char* const* paths, std::size_t count);

}  // namespace aivsim::native
