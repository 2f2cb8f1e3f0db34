// The findings that a user has silenced, by `--ignore` or by a comment on their line.
#pragma once

#include "isa/base/diagnostic.h"
#include "isa/base/sources.h"

namespace aivsim {

/// A kind, a line, or a kind on a line.
struct Silence {
  std::string kind{};
  std::string file{};  ///< As for is_on_line().
  uint32_t line = 0;

  /// `KIND`, `[FILE:]LINE` or `KIND@[FILE:]LINE`. Throws InputError.
  static Silence parse(std::string_view text);
};

/// Also by `aivsim: ignore` or `aivsim: ignore KIND, KIND` in the source, on a line of any of its places or
/// their callers. If the launch `has_stopped`, the errors that may say why stay.
void remove_silenced(std::vector<Diagnostic>& findings, const std::vector<Silence>& silences,
                     bool has_stopped = false, const SharedSources& sources = {});

}  // namespace aivsim
