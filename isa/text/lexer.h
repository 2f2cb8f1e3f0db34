// Splits `.pto` text into tokens, and gives the reader a cursor over them.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "isa/base/diagnostic.h"
#include "isa/types/type.h"

namespace aivsim {

enum class TokenKind : uint8_t {
  kEnd,
  kWord,       ///< `pto.vadd`, `f32`
  kValue,      ///< `%x`, `%x#1`
  kSymbol,     ///< `@kernel`
  kLabel,      ///< `^bb0`
  kType,       ///< `!pto.vreg`
  kAttribute,  ///< `#pto.pipe`
  kNumber,
  kString,
  kPunctuation,
};

struct Token {
  TokenKind kind = TokenKind::kEnd;
  std::string_view text;  ///< Without its sigil or quotes.
  uint32_t line = 0;
  uint32_t column = 0;

  /// Whether it is this word or punctuation.
  bool is(std::string_view spelling) const {
    return (kind == TokenKind::kWord || kind == TokenKind::kPunctuation) && text == spelling;
  }
};

class Tokens {
 public:
  /// `text` must outlive the tokens.
  Tokens(std::string_view text, std::string_view file);

  const Token& peek(size_t ahead = 0) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }
  const Token& take();
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling);
  const Token& expect(TokenKind kind, std::string_view what);
  bool on_same_line() const { return next_ > 0 && peek().line == tokens_[next_ - 1].line; }
  /// Skips one token, or from an opening bracket through its match.
  void skip_balanced();

  /// Makes `!name` stand for `type`.
  void define_alias(const Token& name, const Type& type);
  /// The type that a token stands for; null unless it is an alias.
  const Type* alias_of(const Token& token) const;

  size_t position() const { return next_; }
  void rewind(size_t position) { next_ = position; }

  SourceLoc loc(const Token& token) const { return {file_, token.line, token.column}; }
  SourceLoc loc() const { return loc(peek()); }
  /// Throws "expected `what`, found ..." at the next token.
  [[noreturn]] void unexpected(std::string_view what) const;

  /// Reads `item, item, ...` up to and including `closer`.
  template <class ReadItem>
  void list_until(std::string_view closer, const ReadItem& read_item) {
    if (accept(closer)) return;
    do {
      read_item();
    } while (accept(","));
    expect(closer);
  }

 private:
  std::string_view file_;
  std::vector<Token> tokens_;
  std::unordered_map<std::string_view, Type> aliases_;
  size_t next_ = 0;
};

}  // namespace aivsim
