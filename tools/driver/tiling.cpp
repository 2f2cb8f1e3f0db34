// The macros of ascendc/tiling_macros.h and aivsim/operator/kernel.h that need more than the preprocessor.
#include "tools/driver/passes.h"

namespace aivsim::driver {
namespace {

struct Registration {
  size_t at;
  std::string condition;  ///< Empty for the default.
  std::string type;
};

std::string condition_in(std::string_view literal) {
  const std::string text = unescaped(literal.substr(1));
  std::string condition;
  for (const Token& token : lex(text, "").tokens)
    condition += token.text == "TILING_KEY_VAR" ? "aivsim_tiling_key" : token.text;
  return condition;
}

/// Without a default, the name stays for the struct that the host declares.
std::string type_among(const std::vector<Registration>& all, Span tokens) {
  std::string type = "aivsim_tiling_type";
  for (const bool is_default : {true, false}) {
    for (const Registration& one : all) {
      if (one.at < tokens.begin || one.at >= tokens.end || one.condition.empty() != is_default) continue;
      type = is_default ? one.type
                        : "::std::conditional_t<(" + one.condition + "), " + one.type + ", " + type + ">";
    }
  }
  return type;
}

/// Whether the bracket holds nothing but TILING_KEY_IS, once or more.
bool only_tests_keys(const Source& source, size_t bracket) {
  for (const Span test : source.split(source.inside(bracket), "||")) {
    if (source[test.begin] != "(" || source.next(test.begin) != test.end) return false;
    if (source[test.begin + 6] != "key_test" && !only_tests_keys(source, test.begin)) return false;
  }
  return true;
}

}  // namespace

void resolve_tiling(Source& source, const std::vector<Function>& functions) {
  std::vector<Registration> all;
  for (size_t at = 0; at < source.size(); ++at) {
    // The other keys' code is then not instantiated, which is most of the time that a kernel takes to
    // compile.
    if (source[at] == "if" && source[at + 1] == "(" && only_tests_keys(source, at + 1))
      source.insert_after(at, " constexpr");
    if (source[at] != "__aivsim_tiling__" || source[at + 1] != "(") continue;
    all.push_back({at, condition_in(source[at + 2]), source.spelling({at + 4, source.partner(at + 1)})});
    source.erase({at, source.next(at + 1)});
  }
  if (all.empty()) return;
  for (const Function& function : functions) {
    const Span body = function.body == Source::kNone ? Span{} : source.inside(function.body);
    const bool has_own = std::any_of(all.begin(), all.end(), [&](const Registration& one) {
      return one.at >= body.begin && one.at < body.end;
    });
    for (size_t at = body.begin; at < body.end; ++at) {
      if (source[at] == "aivsim_tiling_type")
        source.replace(at, type_among(all, has_own ? body : Span{0, source.size()}));
    }
  }
}

}  // namespace aivsim::driver
