// Cuts a command line that comes as one text into its words.
#pragma once

#include <cctype>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace aivsim {

/// What a backslash between quotes does. In a shell it protects only `"` and itself, and only between `"`.
/// In a compiler's `@file` it protects any character.
enum class Quoting : uint8_t { kShell, kResponseFile };

struct QuotedWords {
  std::vector<std::string> words;
  /// The backslash that ends the text, or else the quote that is never closed, or else 0.
  char unfinished = 0;
};

/// Expands nothing, unlike wordexp(). Unlike Boost's split_unix(), it keeps empty words, one kind of quote
/// within the other, and `\n` as a letter.
inline QuotedWords split_quoted(std::string_view text, Quoting quoting) {
  std::vector<std::string> words;
  const bool is_shell = quoting == Quoting::kShell;
  bool in_word = false;
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (quote == 0 ? letter == '\'' || letter == '"' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else if (letter != '\\' || (is_shell && quote == '\'')) {
      words.back() += letter;
    } else if (++at == text.size()) {
      words.back() += letter;
      return {std::move(words), letter};
    } else {
      if (is_shell && quote == '"' && text[at] != '"' && text[at] != '\\') words.back() += letter;
      words.back() += text[at];
    }
  }
  return {std::move(words), quote};
}

}  // namespace aivsim
