// Turns preprocessed Ascend C into C++ that calls aivsim/native/, with every token on the line that it had.
#pragma once

#include "tools/driver/unit_notes.h"

namespace aivsim::driver {

/// Those of the language that the rewriter takes out, whether it accepts them or not.
std::vector<std::string_view> qualifier_names();

/// Whether it has a launch or a qualifier. Throws nothing.
bool is_ascend_c(std::string_view preprocessed);

struct Rewritten {
  std::string text;
  UnitNotes notes;
};

struct RewriteOptions {
  /// Files under these guard their own functions and loops.
  std::vector<std::string> own_folders{};
  bool is_for_cube = false;
  /// As in CommandLine.
  std::optional<std::string> entry{};
  bool is_operator = false;
  bool is_simt = false;
};

/// `preprocessed` may keep its `#define` lines, which serve for `#pragma unroll`, and its `#include` lines,
/// which tell the library headers. `file` names it until its first line marker. Throws SourceError, or
/// UsageError for the entry.
Rewritten rewrite(std::string_view preprocessed, const std::string& file, const RewriteOptions& options = {});

}  // namespace aivsim::driver
