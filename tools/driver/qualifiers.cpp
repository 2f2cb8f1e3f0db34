// The qualifiers of Ascend C, and the functions that they mark.
#include <algorithm>
#include <array>

#include "tools/driver/passes.h"
#include "tools/driver/rewriter.h"

namespace aivsim::driver {
namespace {

enum class Meaning : uint8_t { kNothing, kDevice, kKernel, kVectorFunction, kMix, kRefused };

struct Qualifier {
  std::string_view name;
  Meaning meaning;
  /// What a refused one is for.
  std::string_view purpose{};
};

constexpr std::string_view kCube = "the cube core";
constexpr std::string_view kSimt = "SIMT code";

constexpr std::array<Qualifier, 30> kQualifiers{{
    {"__global__", Meaning::kKernel},
    {"__simd_vf__", Meaning::kVectorFunction},
    {"__aicore__", Meaning::kDevice},
    {"__vector__", Meaning::kDevice},
    {"__simd_callee__", Meaning::kDevice},
    {"__callee__", Meaning::kDevice},
    {"__host_aicore__", Meaning::kDevice},
    {"__host__", Meaning::kNothing},
    {"__gm__", Meaning::kNothing},
    {"__ubuf__", Meaning::kNothing},
    {"__local_mem__", Meaning::kNothing},
    {"__VEC_SCOPE__", Meaning::kNothing},
    {"__schedmode__", Meaning::kNothing},
    {"__no_simd_vf_fusion__", Meaning::kNothing},
    {"__disable_kernel_type_autoinfer__", Meaning::kNothing},
    {"__mix__", Meaning::kMix, kCube},
    {"__cube__", Meaning::kRefused, kCube},
    {"__ca__", Meaning::kRefused, kCube},
    {"__cb__", Meaning::kRefused, kCube},
    {"__cc__", Meaning::kRefused, kCube},
    {"__cbuf__", Meaning::kRefused, kCube},
    {"__fbuf__", Meaning::kRefused, kCube},
    {"__ssbuf__", Meaning::kRefused, kCube},
    {"__biasbuf__", Meaning::kRefused, kCube},
    {"__kfc_workspace__", Meaning::kRefused, kCube},
    {"__simt_vf__", Meaning::kRefused, kSimt},
    {"__simt_callee__", Meaning::kRefused, kSimt},
    {"__launch_bounds__", Meaning::kRefused, kSimt},
    {"__maxnreg__", Meaning::kRefused, kSimt},
    {"__aicpu__", Meaning::kRefused, "the AI CPU"},
}};

const Qualifier* qualifier_named(std::string_view word) {
  if (!word.ends_with("__")) return nullptr;
  const auto* found = std::find_if(kQualifiers.begin(), kQualifiers.end(),
                                   [&](const Qualifier& qualifier) { return qualifier.name == word; });
  return found == kQualifiers.end() ? nullptr : found;
}

/// `[aicore]` or `[host, aicore]`, unless it is a subscript or a lambda's capture.
bool is_bracketed_qualifier(const Source& source, size_t at) {
  if (source[at] != "[" || !source.is_any(at + 1, {"aicore", "host"}) || source.inside(at).size() > 3)
    return false;
  const std::string words = source.spelling(source.inside(at));
  const size_t after = source.next(at);
  return words.find("aicore") != std::string::npos &&
         (source.inside(at).size() == 1 ||
          (source[at + 2] == "," && source.is_any(at + 3, {"aicore", "host"}))) &&
         (source.is_word(after) || source[after] == "::") &&
         !source.is_any(after, {"mutable", "and", "or", "xor", "bitand", "bitor", "not_eq"});
}

/// Reads on from a qualifier to the function's body, or to the end of its declaration.
Function function_from(const Source& source, size_t at) {
  Function function;
  bool in_initialisers = false;
  size_t last_word = Source::kNone;
  while (!source.closes(at) && source[at] != ";") {
    const bool has_parameters = function.parameters != Source::kNone;
    if (source.after_attribute(at) != at) {
      at = source.after_attribute(at);
      continue;
    }
    if (source[at] == "{") {
      const bool initialises = in_initialisers && (source.is_word(at - 1) || source[at - 1] == ">");
      const size_t before = source[at - 1] == ")" ? source.partner(at - 1) - 1 : at - 1;
      if (!initialises && source[before] != "requires") break;
      // Unless this is `requires (condition) { body }`.
      if (!initialises && !source.is_any(source.next(at), {"{", ";", "&&", "||"})) break;
    }
    if (source[at] == "(" && !has_parameters && !source.is_any(at - 1, {"decltype", "explicit"}) &&
        qualifier_named(source[at - 1]) == nullptr) {
      function.parameters = at;
      function.name = last_word;
    }
    in_initialisers = in_initialisers || (has_parameters && source[at] == ":");
    if (source.is_word(at)) last_word = at;
    const size_t after = source[at - 1] == "operator" ? Source::kNone : source.after_template_arguments(at);
    at = after != Source::kNone ? after : source.next(at);
  }
  function.head_end = at;
  if (source[at] == "{") function.body = at;
  return function;
}

}  // namespace

std::vector<std::string_view> qualifier_names() {
  std::vector<std::string_view> names;
  for (const Qualifier& qualifier : kQualifiers) names.push_back(qualifier.name);
  return names;
}

bool is_ascend_c(std::string_view preprocessed) {
  try {
    const std::vector<Token> tokens = lex(preprocessed, "").tokens;
    const auto text = [&](size_t at) { return at < tokens.size() ? tokens[at].text : ""; };
    for (size_t at = 0; at < tokens.size(); ++at) {
      if (qualifier_named(text(at)) != nullptr || starts_launch(text(at - 1), text(at), text(at + 1)))
        return true;
    }
  } catch (const SourceError&) {
    // The host compiler will say what is wrong with it.
  }
  return false;
}

std::vector<Function> take_qualifiers(Source& source) {
  std::vector<Function> functions;
  for (size_t at = 0; at < source.size(); ++at) {
    const Qualifier* qualifier = qualifier_named(source[at]);
    if (qualifier == nullptr && !is_bracketed_qualifier(source, at)) continue;
    const Meaning meaning = qualifier == nullptr ? Meaning::kDevice : qualifier->meaning;
    const bool has_arguments = source.is_any(at, {"__mix__", "__schedmode__"}) && source[at + 1] == "(";
    const size_t end = source.next(has_arguments ? at + 1 : at);
    if (meaning == Meaning::kRefused ||
        (meaning == Meaning::kMix && !(has_arguments && source[at + 2] == "0"))) {
      source.fail(at, "'" + source.spelling({at, end}) + "' is for " + std::string(qualifier->purpose) +
                          ", and aivsim simulates only SIMD code on the vector core");
    }
    source.erase({at, end});
    if (meaning == Meaning::kNothing) continue;
    if (functions.empty() || at >= functions.back().head_end) {
      functions.push_back(function_from(source, end));
      functions.back().start = at;
    }
    // Within its launch, it would be host code.
    if (meaning == Meaning::kKernel && functions.back().body != Source::kNone)
      source.replace(at, "__attribute__((noinline))");
    // As on the device. It also spares each instruction some frames and hooks.
    if (meaning == Meaning::kVectorFunction && functions.back().body != Source::kNone)
      source.replace(at, "__attribute__((flatten))");
    functions.back().is_kernel |= meaning == Meaning::kKernel;
    functions.back().is_vector_function |= meaning == Meaning::kVectorFunction;
  }
  return functions;
}

}  // namespace aivsim::driver
