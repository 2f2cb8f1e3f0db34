// Small text helpers for readers and their error messages.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace aivsim {

/// The candidate with the least edit distance to `word`; empty if there are no candidates.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

/// "; did you mean 'x'?" if a candidate is close enough to be a misspelling, otherwise empty.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// The non-empty pieces between any of the `separators`.
std::vector<std::string> split(std::string_view text, std::string_view separators = " ");

/// `text` made safe for one line of a terminal: control characters are escaped and length is capped.
std::string printable(std::string_view text);
std::string printable_up_to(size_t longest, std::string_view text);

/// MLIR writes a special character as `\n`, `\t`, `\"`, `\\` or two hexadecimal digits.
std::string unescaped(std::string_view text);

/// By its byte order mark.
inline bool is_utf16(std::string_view text) {
  return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
}

/// The number that is the whole of `text`; nothing if it is malformed or does not fit.
template <class T, class... Base>
std::optional<T> parse_number(std::string_view text, Base... base) {
  T value{};
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value, base...);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

}  // namespace aivsim
