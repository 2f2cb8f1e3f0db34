// A place's call stack in a few words.
#pragma once

#include "isa/base/diagnostic.h"

namespace aivsim {

struct CallNote {
  SourceLoc place;
  /// `in AscendC::DataCopy`, or `called from Kernel::Process`.
  std::string text;
};

/// The calls from the user's line into a library, and then the user's calls that led to the line, without
/// those that `told` has too. The middle of a long chain is left out.
std::vector<CallNote> call_notes(const SourceLoc& loc, const SourceLoc& told = {});

/// Each as `in AscendC::DataCopy (copy.h:40)`.
std::vector<std::string> short_call_notes(const SourceLoc& loc);

}  // namespace aivsim
