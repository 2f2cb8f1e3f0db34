#include "tools/driver/declarations.h"

namespace aivsim::driver {
namespace {

class Reader {
 public:
  explicit Reader(const Source& source) : source_(source) {}

  void read_all(Span tokens, const std::string& scope, std::vector<Declaration>& all) const {
    for (size_t at = tokens.begin; at < tokens.end;) {
      if (const size_t brace = namespace_brace(at); brace != Source::kNone) {
        read_all(source_.inside(brace),
                 source_[at] == "extern" ? scope : scope + source_.spelling({at, brace}) + "::", all);
        at = source_.next(brace);
      } else if (source_.is_any(at, {"public", "protected", "private"})) {
        at += 2;
      } else {
        at = all.emplace_back(read(at, scope)).tokens.end;
      }
    }
  }

 private:
  size_t namespace_brace(size_t at) const {
    if (source_[at] == "extern" && source_[at + 2] == "{") return at + 2;
    if (source_[at + (source_[at] == "inline" ? 1 : 0)] != "namespace") return Source::kNone;
    while (!source_.closes(at) && !source_.is_any(at, {"{", ";"})) at = source_.next(at);
    return source_[at] == "{" ? at : Source::kNone;
  }

  /// The token after a bracket's partner, an attribute, a template's arguments or a qualifier's.
  size_t step(size_t at) const {
    if (source_.after_attribute(at) != at) return source_.after_attribute(at);
    const bool takes_arguments = source_.is_any(at, {"decltype", "explicit", "noexcept", "requires"}) ||
                                 (source_[at].starts_with("__") && source_[at].ends_with("__"));
    if (takes_arguments && source_[at + 1] == "(") return source_.next(at + 1);
    const size_t after = source_[at - 1] == "operator" ? Source::kNone : source_.after_template_arguments(at);
    return after != Source::kNone ? after : source_.next(at);
  }

  size_t after_semicolon(size_t at) const {
    while (!source_.closes(at) && source_[at] != ";") at = source_.next(at);
    return source_.closes(at) ? at : at + 1;
  }

  Declaration read(size_t begin, const std::string& scope) const {
    Declaration declaration{.tokens = {begin}, .scope = scope};
    size_t at = begin;
    while (source_[at] == "template" && source_[at + 1] == "<") at = step(at + 1);
    if (source_.is_any(at, {"using", "typedef", "enum", "static_assert", ";"})) {
      if (source_[at] == "using" && source_[at + 2] == "=")
        std::tie(declaration.kind, declaration.name) = std::pair(Declaration::Kind::kName, at + 1);
      declaration.tokens.end = after_semicolon(at);
      return declaration;
    }
    const bool is_class = source_.is_any(at, {"struct", "class", "union"});
    at = read_name(at, is_class, declaration);
    if (source_[at] == "(" && declaration.name != Source::kNone) {
      read_function(at, declaration);
    } else if (is_class) {
      read_class(at, declaration);
    } else {
      declaration.tokens.end = after_semicolon(at);
      if (declaration.name != Source::kNone && source_.split(declaration.tokens, ",").size() == 1)
        declaration.kind = Declaration::Kind::kName;
    }
    declaration.tokens.end = std::max(declaration.tokens.end, begin + 1);
    return declaration;
  }

  /// Gives the token after the name.
  size_t read_name(size_t at, bool is_class, Declaration& declaration) const {
    for (; !source_.closes(at) && !source_.is_any(at, {"(", "{", "=", ";"}) &&
           !(is_class && source_.is_any(at, {":", "final"}));
         at = step(at)) {
      if (!source_.is_word(at) || source_.after_attribute(at) != at) continue;
      const size_t before = source_[at - 1] == "~" ? at - 2 : at - 1;
      if (source_[before] == "::" && declaration.name != Source::kNone) {
        declaration.owners.push_back(source_[declaration.name]);
      } else {
        declaration.owners.clear();
      }
      declaration.name = at;
      if (source_[at] != "operator") continue;
      for (at = source_.next(at + 1); !source_.closes(at) && !source_.is_any(at, {"(", ";"});)
        at = source_.next(at);
      break;
    }
    return at;
  }

  void read_function(size_t at, Declaration& declaration) const {
    declaration.kind =
        source_.is_any(at + 1, {"*", "&"}) ? Declaration::Kind::kOther : Declaration::Kind::kFunction;
    declaration.parameters = at;
    bool in_initialisers = false;
    for (; !source_.closes(at) && !source_.is_any(at, {";", "="}); at = step(at)) {
      in_initialisers = in_initialisers || source_[at] == ":";
      if (source_[at] != "{" || (in_initialisers && (source_.is_word(at - 1) || source_[at - 1] == ">")))
        continue;
      // That of `requires (T x) { ... }` is followed by more of the head.
      if (source_.is_any(source_.next(at), {"{", "&&", "||"})) continue;
      declaration.body = at;
      declaration.tokens.end = source_.next(at);
      return;
    }
    declaration.tokens.end = after_semicolon(at);
  }

  void read_class(size_t at, Declaration& declaration) const {
    while (!source_.closes(at) && !source_.is_any(at, {"{", ";"})) at = step(at);
    declaration.tokens.end = after_semicolon(at);
    const bool declares_no_object =
        declaration.tokens.end == (source_[at] == "{" ? source_.next(at) : at) + 1;
    if (!declares_no_object || source_.is_any(declaration.name, {"struct", "class", "union"})) return;
    declaration.kind = Declaration::Kind::kClass;
    if (source_[at] != "{") return;
    declaration.body = at;
    read_all(source_.inside(at),
             declaration.scope + source_.spelling({declaration.name, at}) + "::", declaration.members);
  }

  const Source& source_;
};

}  // namespace

std::vector<Declaration> declarations_in(const Source& source) {
  std::vector<Declaration> all;
  Reader(source).read_all({0, source.size()}, "", all);
  return all;
}

}  // namespace aivsim::driver
