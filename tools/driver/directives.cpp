// `#pragma unroll`, whose macros the host's preprocessor leaves as they are.
#include <unordered_map>

#include "tools/driver/passes.h"
#include "tools/driver/word_list.h"

namespace aivsim::driver {
namespace {

constexpr size_t kMostExpansions = 256;

/// Takes the next word off `text`.
std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of("# \t"), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(" \t\r("));
  text.remove_prefix(word.size());
  return word;
}

class Macros {
 public:
  explicit Macros(const Source& source) : source_(source) {}

  void define(std::string_view name, std::string_view body) { bodies_[name] = body; }
  void undefine(std::string_view name) { bodies_.erase(name); }

  std::string expanded(std::string_view text, Place place) {
    expansions_ = 0;
    return expand(text, place);
  }

 private:
  std::string expand(std::string_view text, Place place) {
    if (++expansions_ > kMostExpansions)
      source_.fail(place, "the count of '#pragma unroll' has more than " + std::to_string(kMostExpansions) +
                              " macros");
    std::string result;
    const char* end = nullptr;
    for (const Token& token : lex(text, source_.file(place), place.line).tokens) {
      if (!result.empty() && token.text.data() != end) result += ' ';
      end = token.text.data() + token.text.size();
      // It is out of the table while it expands, so that it cannot expand itself.
      auto macro = bodies_.extract(token.text);
      if (!macro) {
        result += token.text;
        continue;
      }
      if (macro.mapped().starts_with('(')) {
        source_.fail(place, "the count of '#pragma unroll' cannot use the function-like macro '" +
                                std::string(token.text) + "'; put it in a constexpr variable");
      }
      result += expand(macro.mapped(), place);
      bodies_.insert(std::move(macro));
    }
    return result;
  }

  const Source& source_;
  /// All that follows the name.
  std::unordered_map<std::string_view, std::string_view> bodies_;
  size_t expansions_ = 0;
};

}  // namespace

std::map<size_t, std::string> take_directives(Source& source) {
  std::map<size_t, std::string> counts;
  Macros macros(source);
  for (const Directive& directive : source.directives()) {
    std::string_view rest = directive.text;
    const std::string_view kind = take_word(rest);
    std::string_view name = take_word(rest);
    if (kind == "define") {
      macros.define(name, rest);
    } else if (kind == "undef") {
      macros.undefine(name);
    } else if (kind == "pragma" && (name == "unroll" || name == "nounroll")) {
      if (!source.is_any(directive.next_token, {"for", "while", "do"}))
        source.fail(directive.place, "'#pragma " + std::string(name) + "' must be followed by a loop");
      const std::string count = name == "unroll" ? macros.expanded(rest, directive.place) : "1";
      counts[directive.next_token] = count.empty() ? "::aivsim::native::Loop::kWhole"
                                                   : "(" + count + ") > 1 ? unsigned(" + count + ") : 1U";
    } else if (!kind.starts_with("include")) {
      // The host compiler wants its own hints right before their loop, where the guard now is.
      if (name == "GCC" || name == "clang") name = take_word(rest);
      if (kind != "pragma" || !is_in(name, " unroll ivdep loop begin_pipe end_pipe ")) continue;
    }
    source.erase(directive);
  }
  return counts;
}

}  // namespace aivsim::driver
