#include "isa/ops/syntax.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "isa/base/strings.h"

namespace aivsim {
namespace {

bool is_name_char(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::string take_name(std::string_view& rest) {
  const auto length =
      static_cast<size_t>(std::find_if_not(rest.begin(), rest.end(), is_name_char) - rest.begin());
  std::string name(rest.substr(0, length));
  rest.remove_prefix(length);
  return name;
}

bool take(std::string_view& rest, char c) {
  if (!rest.starts_with(c)) return false;
  rest.remove_prefix(1);
  return true;
}

OperandSpec take_class(std::string_view& rest) {
  OperandSpec spec;
  spec.shown = std::isupper(rest.front()) != 0;
  spec.kind = static_cast<Class>(std::toupper(rest.front()));
  rest.remove_prefix(1);
  spec.optional = take(rest, '?');
  return spec;
}

OperandSpec take_operand(std::string_view& rest) {
  std::string name = take_name(rest);
  take(rest, ':');
  OperandSpec spec = take_class(rest);
  spec.name = std::move(name);
  return spec;
}

void take_group(std::string_view& rest, std::vector<OperandSpec>& operands) {
  const std::string word = take_name(rest);
  const size_t first = operands.size();
  while (!take(rest, ')')) {
    rest.remove_prefix(rest.find('%') + 1);
    operands.push_back(take_operand(rest));
    operands.back().group = word;
  }
  operands[first].opens_group = true;
  operands[first].repeated = take(rest, '*');
  operands[first].optional_group = operands[first].repeated || take(rest, '?');
}

}  // namespace

Syntax::Syntax(std::string notation) : text(std::move(notation)) {
  const size_t arrow = std::min(text.find("->"), text.size());
  for (const std::string& result : split(std::string_view(text).substr(arrow), "->, ")) {
    std::string_view rest = result;
    results.push_back(take_class(rest));
  }
  std::string_view rest = std::string_view(text).substr(0, arrow);
  while (rest.ends_with(' ')) rest.remove_suffix(1);
  SyntaxPiece piece;
  while (!rest.empty()) {
    const char c = rest.front();
    if (is_name_char(c)) {
      take_group(rest, operands);
      piece = {};
      continue;
    }
    rest.remove_prefix(1);
    if (c != '%' && c != '@' && c != '$') {
      piece.before += c;
      continue;
    }
    if (c == '%') operands.push_back(take_operand(rest));
    piece.sigil = c;
    piece.name = c == '%' ? operands.back().name : take_name(rest);
    pieces.push_back(std::exchange(piece, {}));
  }
  if (!piece.before.empty()) pieces.push_back(piece);
}

bool Syntax::has_group(std::string_view word) const {
  return std::any_of(operands.begin(), operands.end(),
                     [&](const OperandSpec& spec) { return spec.group == word; });
}

}  // namespace aivsim
