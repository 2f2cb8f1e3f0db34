// The files that note_source_files() has been given.
#pragma once

#include "isa/base/sources.h"

namespace aivsim::native {

/// Those of the program or the shared library that holds `address`. Null if it has none.
SharedSources sources_of_image(const void* address);

}  // namespace aivsim::native
