#include "isa/text/lexer.h"

#include <array>

#include "isa/base/strings.h"

namespace aivsim {
namespace {

constexpr size_t kMaxTokens = 16'000'000;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool is_word_char(char c) { return is_letter(c) || is_digit(c) || c == '.' || c == '$'; }

class Lexer {
 public:
  Lexer(std::string_view text, std::string_view file) : text_(text), file_(file) {
    if (text_.starts_with("\xef\xbb\xbf")) at_ = line_start_ = 3;
  }

  Token next() {
    skip_space();
    token_ = {TokenKind::kEnd, {}, line_, static_cast<uint32_t>(at_ - line_start_ + 1)};
    if (at_ == text_.size()) return token_;
    const char c = current();
    if (is_letter(c)) return word(TokenKind::kWord, at_);
    if (is_digit(c) || (c == '-' && is_digit(current(1)))) return number();
    if (c == '"') return quoted(TokenKind::kString);
    constexpr std::string_view kSigils = "%@^!#";
    constexpr std::array<TokenKind, 5> kKinds{TokenKind::kValue, TokenKind::kSymbol, TokenKind::kLabel,
                                              TokenKind::kType, TokenKind::kAttribute};
    if (const size_t sigil = kSigils.find(c); sigil != std::string_view::npos) {
      ++at_;
      return c == '@' && current() == '"' ? quoted(TokenKind::kSymbol) : word(kKinds[sigil], at_);
    }
    if (std::string_view("()[]{}<>,:=*?+-|").find(c) == std::string_view::npos) {
      fail(fmt::format("unexpected byte {:#04x} ('{}')", static_cast<uint8_t>(c),
                       printable(text_.substr(at_, 1))));
    }
    const size_t begin = at_;
    at_ += c == '-' && current(1) == '>' ? 2 : 1;
    return finish(TokenKind::kPunctuation, begin);
  }

 private:
  char current(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }

  [[noreturn]] void fail(const std::string& message) const {
    throw InputError({file_, token_.line, token_.column}, "{}", message);
  }

  Token finish(TokenKind kind, size_t begin) {
    token_.kind = kind;
    token_.text = text_.substr(begin, at_ - begin);
    return token_;
  }

  void skip_space() {
    while (true) {
      const char c = current();
      if (c == '/' && current(1) == '/') {
        at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
      } else if (c == '\n' || (c == '\r' && current(1) != '\n')) {
        ++line_;
        line_start_ = ++at_;
      } else if (c == ' ' || c == '\t' || c == '\r') {
        ++at_;
      } else {
        return;
      }
    }
  }

  Token word(TokenKind kind, size_t begin) {
    const bool is_value = kind == TokenKind::kValue;
    while (is_word_char(current()) ||
           (is_value && (current() == '#' || (current() == '-' && current(1) != '>'))))
      ++at_;
    if (at_ == begin) fail(fmt::format("expected a name after '{}'", text_[at_ - 1]));
    return finish(kind, begin);
  }

  /// Letters belong to the token too, as in `0x7f`, `1e-3` and `64xf32`.
  Token number() {
    const size_t begin = at_++;
    const bool hex = current() == 'x' && text_[begin] == '0';
    while (is_word_char(current()) || (!hex && (current() == '-' || current() == '+') &&
                                       (text_[at_ - 1] == 'e' || text_[at_ - 1] == 'E')))
      ++at_;
    return finish(TokenKind::kNumber, begin);
  }

  Token quoted(TokenKind kind) {
    const size_t begin = ++at_;
    for (; current() != '"'; at_ += current() == '\\' && current(1) != '\n' ? 2 : 1) {
      if (at_ >= text_.size() || current() == '\n') fail("the string does not end on its line");
    }
    finish(kind, begin);
    ++at_;
    return token_;
  }

  std::string_view text_;
  std::string_view file_;
  size_t at_ = 0;
  size_t line_start_ = 0;
  uint32_t line_ = 1;
  Token token_;
};

}  // namespace

Tokens::Tokens(std::string_view text, std::string_view file) : file_(intern(file)) {
  Lexer lexer(text, file_);
  do {
    if (tokens_.size() == kMaxTokens)
      throw InputError(loc(tokens_.back()), "a kernel may have at most {} tokens", kMaxTokens);
    tokens_.push_back(lexer.next());
  } while (tokens_.back().kind != TokenKind::kEnd);
}

const Token& Tokens::take() {
  const Token& token = peek();
  if (token.kind != TokenKind::kEnd) ++next_;
  return token;
}

bool Tokens::accept(std::string_view spelling) {
  if (!peek().is(spelling)) return false;
  ++next_;
  return true;
}

void Tokens::expect(std::string_view spelling) {
  if (!accept(spelling)) unexpected(fmt::format("'{}'", spelling));
}

const Token& Tokens::expect(TokenKind kind, std::string_view what) {
  if (peek().kind != kind) unexpected(what);
  return take();
}

void Tokens::skip_balanced() {
  const Token& first = peek();
  int depth = 0;
  do {
    const Token& token = take();
    if (token.kind == TokenKind::kEnd)
      throw InputError(loc(first), "the file ends before '{}' is closed", printable(first.text));
    if (token.kind != TokenKind::kPunctuation || token.is("->")) continue;
    if (std::string_view("([{<").find(token.text) != std::string_view::npos) ++depth;
    if (std::string_view(")]}>").find(token.text) != std::string_view::npos) --depth;
  } while (depth > 0);
}

void Tokens::define_alias(const Token& name, const Type& type) {
  if (!aliases_.emplace(name.text, type).second)
    throw InputError(loc(name), "!{} is already defined", printable(name.text));
}

const Type* Tokens::alias_of(const Token& token) const {
  const auto found = token.kind == TokenKind::kType ? aliases_.find(token.text) : aliases_.end();
  return found == aliases_.end() ? nullptr : &found->second;
}

void Tokens::unexpected(std::string_view what) const {
  if (peek().kind == TokenKind::kEnd) throw InputError(loc(), "expected {}, but the file ends", what);
  throw InputError(loc(), "expected {}, found '{}{}'", what, peek().kind == TokenKind::kValue ? "%" : "",
                   printable(peek().text));
}

}  // namespace aivsim
