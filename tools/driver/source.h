// A lexed file with its brackets paired, and the edits made to it. No edit adds or removes a line.
#pragma once

#include <initializer_list>
#include <map>

#include "tools/driver/lexer.h"

namespace aivsim::driver {

/// Tokens from `begin` up to `end`.
struct Span {
  bool empty() const { return begin >= end; }
  size_t size() const { return empty() ? 0 : end - begin; }

  size_t begin = 0;
  size_t end = 0;
};

/// Tokens go by their index. One that is out of range, such as kNone, has no text.
class Source {
 public:
  static constexpr size_t kNone = SIZE_MAX / 2;

  /// Throws SourceError.
  Source(std::string_view text, const std::string& file);

  size_t size() const { return lexed_.tokens.size(); }
  std::string_view text() const { return text_; }
  const Lexed& lexed() const { return lexed_; }
  const std::vector<Directive>& directives() const { return lexed_.directives; }
  std::string_view operator[](size_t at) const { return at < size() ? lexed_.tokens[at].text : ""; }
  bool is_any(size_t at, std::initializer_list<std::string_view> texts) const;
  bool is_word(size_t at) const { return at < size() && lexed_.tokens[at].kind == Token::Kind::kWord; }
  bool opens(size_t at) const { return at < size() && partners_[at] != kNone && partners_[at] > at; }
  /// Whether it is a closing bracket, or out of range.
  bool closes(size_t at) const { return at >= size() || partners_[at] < at; }
  /// The other bracket of its pair.
  size_t partner(size_t at) const { return partners_[at]; }
  /// The token after it, or after the brackets that it opens.
  size_t next(size_t at) const { return (opens(at) ? partners_[at] : at) + 1; }
  /// What lies between a bracket and its partner.
  Span inside(size_t opener) const { return {opener + 1, partners_[opener]}; }
  /// The token after the attribute that starts here; `at` itself if none does.
  size_t after_attribute(size_t at) const;
  /// The token after the `>` that pairs with this `<`; kNone if there is none.
  size_t after_template_arguments(size_t at) const;
  /// The pieces between the separators that are outside all brackets and template arguments.
  std::vector<Span> split(Span span, std::string_view separator) const;
  /// The last token of the statement that starts here. Throws SourceError.
  size_t end_of_statement(size_t at, size_t depth = 0) const;

  Place place(size_t at) const;
  const std::string& file(Place place) const { return lexed_.files[place.file]; }
  [[noreturn]] void fail(Place place, const std::string& message) const;
  [[noreturn]] void fail(size_t at, const std::string& message) const { fail(place(at), message); }

  /// On one line, with the replacements made so far.
  std::string spelling(Span span) const;

  /// Insertions nest: a later one lies closer to its token.
  void insert_before(size_t at, const std::string& text) { edit_of((*this)[at]).before += text; }
  void insert_after(size_t at, const std::string& text) { edit_of((*this)[at]).after.insert(0, text); }
  void replace(size_t at, std::string text);
  void erase(Span span);
  void erase(const Directive& directive);
  std::string edited() const;

 private:
  struct Edit {
    std::string before;
    std::string after;
    std::string text;
    size_t length = 0;
  };

  Edit& edit_of(std::string_view original);
  void pair_brackets();
  size_t after_parentheses(size_t keyword) const;

  std::string_view text_;
  Lexed lexed_;
  std::vector<size_t> partners_;
  /// By where the token or the directive starts.
  std::map<const char*, Edit> edits_;
};

}  // namespace aivsim::driver
