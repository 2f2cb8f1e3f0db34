// Finds the lines on which a small address is surely a null pointer, and not an address in UB.
//
// The host's compiler keeps no address spaces, so this goes by the source. In doubt, a line may use UB.
#include <unordered_set>

#include "tools/driver/passes.h"

namespace aivsim::driver {
namespace {

using Names = std::unordered_set<std::string_view>;

bool is_ub(const Source& source, size_t at) { return source.is_any(at, {"__ubuf__", "__local_mem__"}); }

/// The names that stand for a pointer type outside UB.
Names pointer_aliases(const Source& source) {
  Names aliases;
  for (size_t at = 0; at < source.size(); ++at) {
    if (source[at] == "using" && source[at + 2] == "=" && source[at + 3] == "__gm__")
      aliases.insert(source[at + 1]);
  }
  return aliases;
}

class FunctionLines {
 public:
  FunctionLines(const Source& source, const Names& aliases, Span tokens)
      : source_(source), tokens_(tokens), outside_ub_(aliases) {
    for (size_t at = tokens.begin; at < tokens.end; ++at) {
      if (!source.is_word(at) || !source.is_any(at + 1, {"=", ";", ",", ")", "{", ":"})) continue;
      size_t first = at;
      while (source.is_word(first - 1) || source.is_any(first - 1, {"*", "&", "&&", "::"})) --first;
      bool is_pointer = false;
      bool may_be_ub = !source.is_any(first - 1, {"(", ",", ";", "{", "}"});
      for (size_t word = first; word < at; ++word) {
        is_pointer = is_pointer || (source[word] == "*" && word > first) || aliases.contains(source[word]);
        may_be_ub = may_be_ub || is_ub(source, word) || source.is_any(word, {"auto", "&", "&&"});
      }
      if (is_pointer || source.is_any(at - 1, {"auto", "&", "&&"}))
        (may_be_ub ? doubtful_ : outside_ub_).insert(source[at]);
    }
  }

  void add_to(std::vector<UnitNotes::Lines>& lines) const {
    for (size_t at = tokens_.begin; at < tokens_.end;) {
      const Place line = source_.place(at);
      bool has_pointer = false;
      bool has_doubt = false;
      for (; at < tokens_.end && source_.place(at).line == line.line; ++at) {
        has_pointer = has_pointer || source_[at] == "__gm__" || outside_ub_.contains(source_[at]);
        has_doubt =
            has_doubt || is_ub(source_, at) || doubtful_.contains(source_[at]) || follows_other_pointer(at);
      }
      if (has_pointer && !has_doubt) add_line(source_, line, lines);
    }
  }

 private:
  /// Whether a `[`, `->` or `*` here goes through something that may be a pointer to UB.
  bool follows_other_pointer(size_t at) const {
    if (source_.is_any(at, {"[", "->"}))
      return !is_outside_ub(source_[at - 1] == ")" ? source_.partner(at - 1) : at - 1);
    const bool is_unary = source_[at] == "*" &&
                          (source_[at - 1] == "return" ||
                           source_.is_any(at - 1, {"=", "(", ",", ";", "{", "}", "+", "-", "+=", "?", ":"}));
    return is_unary && !is_outside_ub(at + 1);
  }

  /// Of the expression that starts here.
  bool is_outside_ub(size_t at) const {
    while (source_.is_any(at, {"(", "<", "reinterpret_cast", "static_cast", "volatile", "const"})) ++at;
    return source_[at] == "__gm__" || outside_ub_.contains(source_[at]);
  }

  const Source& source_;
  Span tokens_;
  Names outside_ub_;
  Names doubtful_;
};

}  // namespace

std::vector<UnitNotes::Lines> lines_without_ub(const Source& source, const std::vector<Function>& functions) {
  const Names aliases = pointer_aliases(source);
  bool has_ub = false;
  for (size_t at = 0; at < source.size() && !has_ub; ++at) has_ub = is_ub(source, at);
  std::vector<UnitNotes::Lines> lines;
  for (const Function& function : functions) {
    const Place first = source.place(function.start);
    if (function.body == Source::kNone || source.lexed().library_headers.contains(first.file)) continue;
    const size_t end = source.partner(function.body);
    if (has_ub) {
      FunctionLines(source, aliases, {function.start, end}).add_to(lines);
    } else {
      lines.push_back({source.file(first), first.line, source.place(end).line});
    }
  }
  return lines;
}

}  // namespace aivsim::driver
