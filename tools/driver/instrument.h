// Makes the scalar code of a unit's kernels visible to the runtime, by calls to runtime/native/stubs.cpp.
#pragma once

#include "tools/driver/unit_notes.h"

namespace aivsim::driver {

/// `assembly` is what the flags of unit_flags.h give. Only device functions change, and what they reach.
/// Throws SourceError for device code that hooks would miss or break.
std::string instrument(std::string_view assembly, const UnitNotes& notes);

}  // namespace aivsim::driver
