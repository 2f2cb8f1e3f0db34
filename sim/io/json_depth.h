// The JSON library copies and prints a value by recursion, so its depth must be bounded before it is parsed.
// The library's own way, a callback, takes quadratic time on a long list.
#pragma once

#include "isa/base/diagnostic.h"

namespace aivsim {

/// Gives `text`. Throws InputError.
inline std::string_view shallow_json(std::string_view text, const SourceLoc& loc = {}) {
  constexpr int64_t kDeepest = 32;
  int64_t depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      at += c == '\\' ? 1 : 0;
    } else if (c == ']' || c == '}') {
      --depth;
    } else if ((c == '[' || c == '{') && ++depth > kDeepest) {
      throw InputError(loc, "its JSON is nested more than {} deep", kDeepest);
    }
  }
  return text;
}

}  // namespace aivsim
