// What the rewriter knows of a unit and the pass over its assembly needs. It travels at the end of the
// rewritten text, so that the text of `-E` can be compiled later.
#pragma once

#include <optional>

#include "tools/driver/lexer.h"

namespace aivsim::driver {

struct UnitNotes {
  struct Lines {
    std::string file;
    uint32_t first = 0;
    uint32_t last = 0;
  };

  /// The definitions of the user's device functions.
  std::vector<Lines> device_code{};
  /// Those of their lines that go through no pointer to UB.
  std::vector<Lines> without_ub{};
  /// Of aivsim's headers.
  std::vector<std::string> own_folders{};
  std::vector<std::string> system_headers{};
  /// Those too, and whatever else is reached through an `#include <...>`.
  std::vector<std::string> library_headers{};
  /// All the others.
  std::vector<std::string> users_files{};
  bool has_threads = false;
  /// Only with threads.
  std::vector<Lines> with_volatile{};
};

/// C++ that gives the runtime the library headers and a digest of each of the user's files, and comments that
/// hold the rest.
std::string trailer_of(const UnitNotes& notes);

/// Without the library headers and the user's files. Nothing if the text has no trailer.
std::optional<UnitNotes> notes_in(std::string_view text);

}  // namespace aivsim::driver
