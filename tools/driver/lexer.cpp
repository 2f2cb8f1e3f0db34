#include "tools/driver/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <utility>

#include "isa/base/strings.h"

namespace aivsim::driver {
namespace {

using namespace std::string_view_literals;

/// Longest first.
constexpr std::array kOperators{"<=>"sv, "<<="sv, "..."sv, "->*"sv, "::"sv, "->"sv, "<<"sv, "<="sv,
                                ">="sv,  "=="sv,  "!="sv,  "&&"sv,  "||"sv, "++"sv, "--"sv, "+="sv,
                                "-="sv,  "*="sv,  "/="sv,  "%="sv,  "&="sv, "|="sv, "^="sv};
constexpr std::array kRawPrefixes{"R"sv, "LR"sv, "uR"sv, "UR"sv, "u8R"sv};
constexpr size_t kLongestRawDelimiter = 16;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// A backslash starts a universal character name.
bool is_in_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' ||
         c == '\\' || static_cast<unsigned char>(c) >= 0x80;
}

class Lexer {
 public:
  Lexer(std::string_view text, const std::string& file, uint32_t line) : text_(text) {
    place_ = {number_of(file), line};
  }

  Lexed run() && {
    bool starts_line = true;
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == '\n') {
        advance_to(at_ + 1);
        starts_line = true;
      } else if (c == ' ' || (c >= '\t' && c <= '\r')) {
        ++at_;
      } else if (c == '/' && peek(at_ + 1) == '/') {
        at_ = end_of_line();
      } else if (c == '/' && peek(at_ + 1) == '*') {
        advance_to(after("*/", at_ + 2, "this comment is never closed"));
      } else if (c == '#' && starts_line) {
        directive();
      } else {
        token();
        starts_line = false;
      }
    }
    return std::move(lexed_);
  }

 private:
  char peek(size_t at) const { return at < text_.size() ? text_[at] : '\n'; }
  size_t end_of_line() const { return std::min(text_.find('\n', at_), text_.size()); }

  [[noreturn]] void fail(const std::string& message) const {
    throw SourceError(lexed_.files[place_.file], place_.line, message);
  }

  size_t after(std::string_view closer, size_t from, const char* otherwise) const {
    const size_t found = text_.find(closer, from);
    if (found == std::string_view::npos) fail(otherwise);
    return found + closer.size();
  }

  void advance_to(size_t end) {
    place_.line += std::count(text_.begin() + at_, text_.begin() + end, '\n');
    at_ = end;
  }

  uint32_t number_of(const std::string& file) {
    const auto [entry, is_new] = numbers_.emplace(file, lexed_.files.size());
    if (is_new) lexed_.files.push_back(file);
    return entry->second;
  }

  void directive() {
    const std::string_view line = text_.substr(at_, end_of_line() - at_);
    at_ += line.size();
    std::string_view rest = line.substr(line.starts_with("#line") ? 5 : 1);
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    uint32_t number = 0;
    if (std::from_chars(rest.data(), rest.data() + rest.size(), number).ec != std::errc()) {
      lexed_.directives.push_back({line, place_, lexed_.tokens.size()});
      if (rest.starts_with("include")) names_library_ = rest.find('<') < rest.find('"');
      return;
    }
    place_.line = number - 1;  // The marker's own newline is still to come.
    const size_t quote = rest.find('"');
    if (quote == std::string_view::npos) return;
    place_.file = number_of(unescaped(rest.substr(quote + 1)));
    follow_includes(rest.substr(rest.rfind('"') + 1));
  }

  /// A marker's flag 1 enters a file, 2 comes back from one, and 3 is for a system header.
  void follow_includes(std::string_view flags) {
    if (flags.starts_with(" 2") && library_depth_ > 0) --library_depth_;
    if (!flags.starts_with(" 1")) return;
    const bool is_system = flags.starts_with(" 1 3");
    if (is_system) lexed_.system_headers.insert(place_.file);
    if (std::exchange(names_library_, false) || is_system || library_depth_ > 0) {
      ++library_depth_;
      lexed_.library_headers.insert(place_.file);
    }
  }

  size_t end_of_number() const {
    size_t end = at_ + 1;
    for (;; ++end) {
      const char c = peek(end);
      const bool is_sign = (c == '+' || c == '-') && "eEpP"sv.find(text_[end - 1]) != std::string_view::npos;
      if (!is_in_word(c) && c != '.' && !is_sign && !(c == '\'' && is_in_word(peek(end + 1)))) return end;
    }
  }

  size_t end_of_literal() const {
    for (size_t end = at_ + 1; peek(end) != '\n'; ++end) {
      if (text_[end] == text_[at_]) return end + 1;
      if (text_[end] == '\\') ++end;
    }
    fail(std::string("missing terminating ") + text_[at_] + " character");
  }

  size_t end_of_raw_string(size_t quote) const {
    const std::string_view head = text_.substr(quote + 1, kLongestRawDelimiter + 1);
    const size_t length = head.find('(');
    if (length == std::string_view::npos) fail("this raw string has no '(' after its delimiter");
    return after(")" + std::string(head.substr(0, length)) + '"', quote + length + 2,
                 "this raw string is never closed");
  }

  void token() {
    if (is_utf16(text_.substr(at_))) fail("this file is UTF-16; save it as UTF-8");
    const char c = text_[at_];
    Token::Kind kind = Token::Kind::kPunctuation;
    size_t end = at_ + 1;
    if (is_digit(c) || (c == '.' && is_digit(peek(end)))) {
      kind = Token::Kind::kNumber;
      end = end_of_number();
    } else if (c == '"' || c == '\'') {
      kind = Token::Kind::kLiteral;
      end = end_of_literal();
    } else if (is_in_word(c)) {
      kind = Token::Kind::kWord;
      while (is_in_word(peek(end))) ++end;
      if (peek(end) == '"' &&
          std::count(kRawPrefixes.begin(), kRawPrefixes.end(), text_.substr(at_, end - at_)) != 0) {
        kind = Token::Kind::kLiteral;
        end = end_of_raw_string(end);
      }
    } else {
      const std::string_view rest = text_.substr(at_);
      const auto* found = std::find_if(kOperators.begin(), kOperators.end(), [&](std::string_view text) {
        return text[0] == c && rest.starts_with(text);
      });
      if (found != kOperators.end()) end = at_ + found->size();
    }
    lexed_.tokens.push_back({text_.substr(at_, end - at_), place_, kind});
    advance_to(end);
  }

  std::string_view text_;
  size_t at_ = 0;
  Place place_;
  Lexed lexed_;
  std::map<std::string, uint32_t> numbers_;
  /// Whether the last `#include` had angle brackets, and how many of the open files are library headers.
  bool names_library_ = false;
  size_t library_depth_ = 0;
};

}  // namespace

std::string unescaped(std::string_view text) {
  std::string name;
  for (size_t i = 0; i < text.size() && text[i] != '"'; ++i) {
    if (text[i] != '\\' || i + 1 == text.size()) {
      name += text[i];
      continue;
    }
    const std::string_view digits = text.substr(++i, 3);
    unsigned code = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, 8).ptr;
    name += end == digits.data() ? text[i] : static_cast<char>(code);
    i += std::max<size_t>(end - digits.data(), 1) - 1;
  }
  return name;
}

std::string string_literal(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += c == '\n' ? "\\012" : c == '\r' ? "\\015" : std::string{c};
  }
  return result + '"';
}

Lexed lex(std::string_view text, const std::string& file, uint32_t line) {
  return Lexer(text, file, line).run();
}

}  // namespace aivsim::driver
