// The qualifiers of Ascend C, and the functions that they mark.
#include <algorithm>
#include <array>

#include "tools/driver/passes.h"
#include "tools/driver/rewriter.h"
#include "tools/driver/unsupported_names.h"

namespace aivsim::driver {
namespace {

enum class Meaning : uint8_t {
  kNothing,
  kDevice,
  kVectorCore,
  kKernel,
  kVectorFunction,
  kSimtFunction,
  kSimtCallee,
  kLaunchBounds,
  kMostRegisters,
  kMix,
  kOtherUnit
};

struct Qualifier {
  std::string_view name;
  Meaning meaning = Meaning::kNothing;
  bool has_arguments = false;
  /// Of another unit's.
  std::string_view purpose{};
};

constexpr std::array<Qualifier, 39> kQualifiers{{
    {"__global__", Meaning::kKernel},
    {"__simd_vf__", Meaning::kVectorFunction},
    {"__aicore__", Meaning::kDevice},
    {"__vector__", Meaning::kVectorCore},
    {"__simd_callee__", Meaning::kDevice},
    {"__callee__", Meaning::kDevice},
    {"__host_aicore__", Meaning::kDevice},
    {"__tf__", Meaning::kDevice},
    {"__mix__", Meaning::kMix, true, kCube},
    {"__cube__", Meaning::kOtherUnit, false, kCube},
    {"__simt_vf__", Meaning::kSimtFunction},
    {"__simt_callee__", Meaning::kSimtCallee},
    {"__launch_bounds__", Meaning::kLaunchBounds, true},
    {"__maxnreg__", Meaning::kMostRegisters, true},
    {"__aicpu__", Meaning::kOtherUnit, false, "the AI CPU"},
    {"__inout_pipe__", Meaning::kNothing, true},
    {"__in_pipe__", Meaning::kNothing, true},
    {"__out_pipe__", Meaning::kNothing, true},
    {"__schedmode__", Meaning::kNothing, true},
    // clang-format off
    {"__gm__"}, {"__ubuf__"}, {"__local_mem__"}, {"__ca__"}, {"__cb__"}, {"__cc__"}, {"__cbuf__"}, {"__fbuf__"},
    {"__ssbuf__"}, {"__biasbuf__"}, {"__kfc_workspace__"}, {"__host__"}, {"__in__"}, {"__out__"}, {"__VEC_SCOPE__"},
    {"__no_simd_vf_fusion__"}, {"__disable_kernel_type_autoinfer__"}, {"__sync_alias__"}, {"__sync_noalias__"},
    {"__check_sync_alias__"},
    // clang-format on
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

/// Whether the declaration that has this qualifier has the word too, before its parameters.
bool comes_with(const Source& source, size_t at, std::string_view word) {
  while (at > 0 && !source.is_any(at - 1, {";", "{", "}", ":"})) --at;
  while (!source.closes(at) && !source.is_any(at, {";", "{", word})) at = source.next(at);
  return source[at] == word;
}

void add_meaning(Source& source, size_t at, const Qualifier& qualifier, const std::string& argument,
                 bool is_for_cube, Function& function) {
  const bool is_defined = function.body != Source::kNone;
  switch (qualifier.meaning) {
    case Meaning::kKernel:
      function.is_kernel = true;
      if (is_for_cube) function.other_unit = {"--cce-aicore-arch=dav-c310-cube", kCube};
      // Within its launch, it would be host code.
      if (is_defined) source.replace(at, "__attribute__((noinline))");
      break;
    case Meaning::kVectorFunction:
      function.is_vector_function = true;
      // As on the device. It also spares each instruction some frames and hooks.
      if (is_defined) source.replace(at, "__attribute__((flatten))");
      break;
    case Meaning::kVectorCore: function.is_for_vector_core = true; break;
    case Meaning::kSimtFunction: function.is_simt = function.is_simt_entry = true; break;
    case Meaning::kSimtCallee: function.is_simt = !comes_with(source, at, "__simd_callee__"); break;
    case Meaning::kLaunchBounds: function.most_threads = argument; break;
    case Meaning::kMostRegisters:
      function.most_threads = "::aivsim::native::most_threads_for(" + argument + ")";
      break;
    case Meaning::kMix:
      if (source[at + 2] == "0") break;
      [[fallthrough]];
    case Meaning::kOtherUnit:
      // The vector core may call these too.
      if (!comes_with(source, at, "constexpr") && !comes_with(source, at, "__simd_callee__") &&
          function.other_unit.name.empty())
        function.other_unit = {std::string(source[at]), qualifier.purpose};
      break;
    default: break;
  }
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

std::vector<Function> take_qualifiers(Source& source, bool is_for_cube, bool is_simt) {
  static constexpr Qualifier kBracketed{"", Meaning::kDevice};
  std::vector<Function> functions;
  for (size_t at = 0; at < source.size(); ++at) {
    const Qualifier* qualifier =
        is_bracketed_qualifier(source, at) ? &kBracketed : qualifier_named(source[at]);
    if (qualifier == nullptr) continue;
    const size_t end = source.next(qualifier->has_arguments && source[at + 1] == "(" ? at + 1 : at);
    const std::string argument = qualifier->has_arguments && end > at + 1
                                     ? source.spelling(source.split(source.inside(at + 1), ",").front())
                                     : "";
    source.erase({at, end});
    const bool is_in_head = !functions.empty() && at < functions.back().head_end;
    if (is_in_head && source[at] == "__inout_pipe__" && source[at + 2] == "S")
      functions.back().is_on_scalar_pipe = true;
    if (qualifier->meaning == Meaning::kNothing) continue;
    if (!is_in_head) {
      functions.push_back(function_from(source, end));
      functions.back().start = at;
    }
    add_meaning(source, at, *qualifier, argument, is_for_cube, functions.back());
  }
  for (Function& function : functions) {
    const bool is_users = !source.lexed().library_headers.contains(source.place(function.start).file);
    const bool runs_as_threads = (is_simt && (is_users || function.is_kernel)) ||
                                 (function.is_kernel && !function.most_threads.empty());
    if (runs_as_threads && !function.is_for_vector_core && !function.is_vector_function) {
      function.is_simt = true;
      function.is_simt_entry = function.is_simt_entry || function.is_kernel;
    }
    // Only its own hooks take the quick way, and only its own code is put in order for the lanes.
    if (function.is_simt_entry && function.body != Source::kNone)
      source.insert_before(function.start, "__attribute__((noinline, flatten)) ");
  }
  return functions;
}

}  // namespace aivsim::driver
