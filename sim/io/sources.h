// Finds the text that a kernel was made from.
#pragma once

#include <span>
#include <vector>

#include "isa/base/sources.h"

namespace aivsim {

struct SourceText {
  /// Without a carriage return or a byte order mark.
  std::string text{};
  /// Why there is none, such as `it has changed since it was compiled`.
  std::string absence{};

  /// They point into `text`. Line 1 is the first.
  std::vector<std::string_view> lines() const;
};

/// Only the very text that the places named `name` were counted in. `sources` may be null.
SourceText source_text(const SharedSources& sources, std::string_view name);
/// Empty if it is not known.
std::string source_digest(const SharedSources& sources, std::string_view name);
/// The best that there is, whether or not it has changed.
std::string latest_source_text(const SharedSources& sources, std::string_view name);

/// If the name is taken by another text, it then stands for neither.
void add_source(Sources& sources, const std::string& name, const SourceFile& file);
SharedSources merged(const SharedSources& first, const SharedSources& second);

struct EmbeddedSource {
  std::string_view name;
  std::string_view text;
};
/// The simulator's own kernels, whose source is built into it. They must last as long as the process.
void set_embedded_sources(std::span<const EmbeddedSource> sources);

}  // namespace aivsim
