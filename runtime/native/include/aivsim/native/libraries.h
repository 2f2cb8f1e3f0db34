// What the driver tells the runtime of a unit's source files. Costs and findings inside those that are not
// the user's own show at the line that called in.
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

/// `names_and_digests` has two strings for each of the user's files, and lies in the unit's own image. The
/// compiler ran in `folder`.
void note_source_files(const char* folder, const char* const* names_and_digests, std::size_t count);

}  // namespace aivsim::native
