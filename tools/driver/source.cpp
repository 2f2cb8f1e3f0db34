#include "tools/driver/source.h"

#include <algorithm>

namespace aivsim::driver {
namespace {

/// Of statements without braces, which bounds the recursion.
constexpr size_t kDeepestNesting = 256;
/// It bounds the recursion of the passes.
constexpr size_t kDeepestBrackets = 1000;

std::string quoted(std::string_view text) { return "'" + std::string(text) + "'"; }

}  // namespace

Source::Source(std::string_view text, const std::string& file)
    : text_(text), lexed_(lex(text, file)), partners_(size(), kNone) {
  pair_brackets();
}

void Source::pair_brackets() {
  constexpr std::string_view kOpeners = "([{";
  constexpr std::string_view kClosers = ")]}";
  std::vector<size_t> open;
  for (size_t at = 0; at < size(); ++at) {
    const char c = (*this)[at][0];
    if (kOpeners.find(c) != std::string_view::npos) open.push_back(at);
    if (open.size() > kDeepestBrackets)
      fail(at, "brackets are nested more than " + std::to_string(kDeepestBrackets) + " deep");
    const size_t kind = kClosers.find(c);
    if (kind == std::string_view::npos) continue;
    if (open.empty()) fail(at, "this " + quoted((*this)[at]) + " closes nothing");
    const size_t opener = open.back();
    if ((*this)[opener][0] != kOpeners[kind]) {
      fail(at, "this " + quoted((*this)[at]) + " does not match the " + quoted((*this)[opener]) + " at " +
                   file(place(opener)) + ":" + std::to_string(place(opener).line));
    }
    partners_[at] = opener;
    partners_[opener] = at;
    open.pop_back();
  }
  if (!open.empty()) fail(open.back(), "this " + quoted((*this)[open.back()]) + " is never closed");
}

bool Source::is_any(size_t at, std::initializer_list<std::string_view> texts) const {
  return std::find(texts.begin(), texts.end(), (*this)[at]) != texts.end();
}

size_t Source::after_attribute(size_t at) const {
  if ((*this)[at] == "[" && (*this)[at + 1] == "[") return next(at);
  return is_any(at, {"__attribute__", "alignas"}) && (*this)[at + 1] == "(" ? next(at + 1) : at;
}

size_t Source::after_template_arguments(size_t at) const {
  if ((*this)[at] != "<" || !is_word(at - 1)) return kNone;
  for (size_t depth = 0; !closes(at) && (*this)[at] != ";"; at = next(at)) {
    if ((*this)[at] == "<" && is_word(at - 1)) ++depth;
    if ((*this)[at] == ">" && --depth == 0) return at + 1;
  }
  return kNone;
}

std::vector<Span> Source::split(Span span, std::string_view separator) const {
  std::vector<Span> pieces{span};
  for (size_t at = span.begin; at < span.end;) {
    if ((*this)[at] == separator) {
      pieces.back().end = at;
      pieces.push_back({at + 1, span.end});
    }
    const size_t after = after_template_arguments(at);
    at = after <= span.end ? after : next(at);
  }
  return pieces;
}

size_t Source::after_parentheses(size_t keyword) const {
  const size_t opener = keyword + ((*this)[keyword + 1] == "constexpr" ? 2 : 1);
  if ((*this)[opener] != "(") fail(keyword, "expected '(' after " + quoted((*this)[keyword]));
  return next(opener);
}

size_t Source::end_of_statement(size_t at, size_t depth) const {
  if (depth > kDeepestNesting)
    fail(at, "statements are nested more than " + std::to_string(kDeepestNesting) + " deep");
  for (;;) {
    if (after_attribute(at) != at) {
      at = after_attribute(at);
    } else if (is_any(at, {"for", "while", "switch"})) {
      at = after_parentheses(at);
    } else if ((*this)[at] == "__VEC_SCOPE__") {
      ++at;
    } else if (is_word(at) && (*this)[at + 1] == ":") {
      at += 2;
    } else if ((*this)[at] == "if") {
      const size_t end = end_of_statement(after_parentheses(at), depth + 1);
      if ((*this)[end + 1] != "else") return end;
      at = end + 2;
    } else {
      break;
    }
  }
  if ((*this)[at] == "{") return partner(at);
  if ((*this)[at] == "try") {
    size_t end = end_of_statement(at + 1, depth + 1);
    while ((*this)[end + 1] == "catch") end = end_of_statement(after_parentheses(end + 1), depth + 1);
    return end;
  }
  if ((*this)[at] == "do") {
    const size_t start = at;
    at = end_of_statement(at + 1, depth + 1) + 1;
    if ((*this)[at] != "while") fail(start, "this 'do' has no 'while'");
  }
  for (; (*this)[at] != ";"; at = next(at)) {
    if (closes(at)) fail(at - 1, "expected a statement that ends with ';'");
  }
  return at;
}

Place Source::place(size_t at) const {
  return size() == 0 ? Place{} : lexed_.tokens[std::min(at, size() - 1)].place;
}

void Source::fail(Place place, const std::string& message) const {
  throw SourceError(file(place), place.line, message);
}

std::string Source::spelling(Span span) const {
  std::string text;
  for (size_t at = span.begin; at < span.end; ++at) {
    const std::string_view token = (*this)[at];
    const auto edit = edits_.find(token.data());
    const std::string_view now = edit == edits_.end() ? token : edit->second.text;
    if (now.find('\n') != std::string_view::npos) fail(at, "a string of several lines cannot be used here");
    if (now.find_first_not_of(' ') == std::string_view::npos) continue;
    if (!text.empty() && (*this)[at - 1].data() + (*this)[at - 1].size() != token.data()) text += ' ';
    text += now;
  }
  return text;
}

Source::Edit& Source::edit_of(std::string_view original) {
  return edits_.try_emplace(original.data(), Edit{{}, {}, std::string(original), original.size()})
      .first->second;
}

void Source::replace(size_t at, std::string text) { edit_of((*this)[at]).text = std::move(text); }

void Source::erase(Span span) {
  for (size_t at = span.begin; at < span.end; ++at) {
    // Spaces keep the columns of what follows.
    std::string blank((*this)[at]);
    std::replace_if(
        blank.begin(), blank.end(), [](char c) { return c != '\n'; }, ' ');
    replace(at, std::move(blank));
  }
}

void Source::erase(const Directive& directive) { edit_of(directive.text).text.clear(); }

std::string Source::edited() const {
  std::string text;
  const char* from = text_.data();
  for (const auto& [start, edit] : edits_) {
    text.append(from, start).append(edit.before).append(edit.text).append(edit.after);
    from = start + edit.length;
  }
  return text.append(from, text_.data() + text_.size());
}

}  // namespace aivsim::driver
