// Cuts preprocessed C++ into tokens, each with the file and line that the user wrote it on.
#pragma once

#include <cstdint>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace aivsim::driver {

struct Place {
  uint32_t file = 0;  ///< In Lexed::files.
  uint32_t line = 1;
};

struct Token {
  enum class Kind : uint8_t { kWord, kNumber, kLiteral, kPunctuation };

  std::string_view text;
  Place place;
  Kind kind = Kind::kPunctuation;
};

/// A line that starts with `#`, other than a line marker.
struct Directive {
  std::string_view text;
  Place place;
  size_t next_token = 0;
};

/// Its views point into the text that was lexed.
struct Lexed {
  std::vector<Token> tokens;
  std::vector<Directive> directives;
  std::vector<std::string> files;
  /// Numbers of files. Library headers are the system's, and those reached through an `#include <...>` that
  /// the text has kept.
  std::set<uint32_t> system_headers;
  std::set<uint32_t> library_headers;
};

/// what() is `file:line: error: message`.
class SourceError : public std::runtime_error {
 public:
  SourceError(const std::string& file, uint32_t line, const std::string& message)
      : std::runtime_error(file + ":" + std::to_string(line) + ": error: " + message) {}
};

/// `file` and `line` hold until the first line marker. `>>` is two tokens, since it may close two templates.
/// Throws SourceError.
Lexed lex(std::string_view text, const std::string& file, uint32_t line = 1);

/// The text of a string, such as a line marker's file, from after its opening quote.
std::string unescaped(std::string_view text);
/// With its quotes, and on one line.
std::string string_literal(std::string_view text);

}  // namespace aivsim::driver
