// What the rewriter does for SIMT code.
#include <unordered_set>

#include "tools/driver/passes.h"
#include "tools/driver/word_list.h"

namespace aivsim::driver {
namespace {

/// The device's compiler tells these from the host's by their qualifiers. aivsim's own are in `aivsim::simt`.
constexpr std::string_view kLibraryNames =
    " __exp __expf __log __logf __sqrtf __powf __fma __fabsf __fmaxf __fminf __floorf __ceilf __rintf"
    " __roundf __isnan __isinf lroundf llroundf lrintf llrintf truncf roundf rintf nearbyintf floorf ceilf"
    " sqrtf rsqrtf cbrtf expf exp2f exp10f expm1f logf log2f log10f log1pf logbf ilogbf powf fmaf fabsf fdimf"
    " fmaxf fminf fmodf remainderf remquof modff frexpf ldexpf scalbnf scalblnf copysignf nextafterf hypotf"
    " sinf cosf tanf sinpif cospif tanpif sincosf asinf acosf atanf atan2f sinhf coshf tanhf asinhf acoshf"
    " atanhf erff erfcf tgammaf lgammaf j0f j1f jnf y0f y1f ynf isfinite isnan isinf signbit abs labs llabs ";

using Names = std::unordered_set<std::string_view>;

/// The first token of a name with its scopes.
size_t start_of_name(const Source& source, size_t at) {
  while (source[at - 1] == "::") at -= source.is_word(at - 2) && source[at - 2] != "return" ? 2 : 1;
  return at;
}

/// Those that the tokens declare with `volatile`.
void add_volatile_names(const Source& source, Span tokens, Names& names) {
  for (size_t at = tokens.begin; at < tokens.end; ++at) {
    if (source[at] != "volatile") continue;
    size_t end = at + 1;
    while (source.is_word(end) || source.is_any(end, {"*", "&", "::"})) ++end;
    if (source.is_word(end - 1) && source.is_any(end, {"=", ";", ",", ")", "[", "{"}))
      names.insert(source[end - 1]);
    // As in `auto flag = (volatile int*)base`.
    size_t first = at;
    while (source.is_any(first - 1,
                         {"(", "<", "reinterpret_cast", "static_cast", "const_cast", "__gm__", "__ubuf__"}))
      --first;
    if (source[first - 1] == "=" && source.is_any(first - 3, {"auto", "*"})) names.insert(source[first - 2]);
  }
}

/// The operand of `?:` that begins here.
Span operand_from(const Source& source, size_t begin) {
  size_t at = begin;
  for (int nested = 0; !source.closes(at) && !source.is_any(at, {";", ","});) {
    if (source[at] == ":" && nested-- == 0) break;
    if (source[at] == "?") ++nested;
    const size_t after = source.after_template_arguments(at);
    at = after != Source::kNone ? after : source.next(at);
  }
  return {begin, at};
}

/// As `-1` and `float(x)` are.
bool is_plain_number(const Source& source, Span tokens) {
  if (source[tokens.begin] == "-") ++tokens.begin;
  if (tokens.size() == 1) return source.lexed().tokens[tokens.begin].kind == Token::Kind::kNumber;
  const size_t type = tokens.begin + (source[tokens.begin] == "static_cast" ? 2
                                      : source[tokens.begin] == "("         ? 1
                                                                            : 0);
  return source[type] == "float" && source[type + 1] != "*";
}

}  // namespace

bool is_simt_service(std::string_view name) {
  return is_in(name, " printf PRINTF clock __assert_fail __assert_fail_msg __trap ");
}

void separate_simt_names(Source& source, const std::vector<Function>& functions,
                         const std::function<bool(size_t)>& is_own) {
  Names declared;
  for (const Function& function : functions) {
    if (function.is_simt) declared.insert(source[function.name]);
  }
  Names ours;
  for (size_t at = 0; at < source.size(); ++at) {
    if (source[at + 1] == "(" && source.is_word(at) && is_in(source[at], kLibraryNames) && is_own(at))
      ours.insert(source[at]);
  }
  size_t done = 0;
  for (const Function& function : functions) {
    const Span tokens = function.is_simt ? tokens_of(source, function) : Span{};
    for (size_t at = std::max(tokens.begin, done); at < tokens.end; done = ++at) {
      if (source[at + 1] != "(" || !source.is_word(at)) continue;
      const std::string name(source[at]);
      const size_t first = start_of_name(source, at);
      const bool is_member = source.is_any(first - 1, {".", "->"});
      if (declared.contains(name)) {
        if (is_in(name, kLibraryNames) && source[at - 2] != "std") source.replace(at, name + "_aivsim");
      } else if (!is_member && (is_simt_service(name) || (ours.contains(name) && at - first < 2))) {
        source.erase({first, at});
        source.replace(at, " ::aivsim::simt::" + name);
      }
    }
  }
}

void read_block_without_threads(Source& source, const Function& function) {
  for (size_t at = function.body; at < source.partner(function.body); ++at) {
    if (source[at + 1] != "." || source[at + 2] != "x" || source.is_any(at - 1, {".", "->", "::"})) continue;
    if (source[at] == "blockIdx") source.replace(at, "::dim3(::get_block_idx())");
    if (source[at] == "gridDim") source.replace(at, "::dim3(::get_block_num())");
  }
}

void promote_choices(Source& source, const Function& function) {
  for (size_t at = function.body; at < source.partner(function.body); ++at) {
    if (source[at] != "?") continue;
    const Span first = operand_from(source, at + 1);
    if (first.empty() || source[first.end] != ":") continue;
    const Span second = operand_from(source, first.end + 1);
    if (second.empty() || is_plain_number(source, first) == is_plain_number(source, second)) continue;
    const Span other = is_plain_number(source, first) ? second : first;
    source.insert_after(other.begin - 1, " +(");
    source.insert_before(other.end, ")");
  }
}

std::string thread_prologue(const Source& source, const Function& entry,
                            const std::vector<Function>& functions) {
  std::string most = entry.most_threads;
  for (const Function& other : functions) {
    if (most.empty() && other.body == Source::kNone && source[other.name] == source[entry.name])
      most = other.most_threads;
  }
  return " ::aivsim::native::enter_thread(" + (most.empty() ? "1024" : most) + ", " +
         std::to_string(source.place(std::min(entry.name, entry.body)).line) + ");";
}

std::vector<UnitNotes::Lines> volatile_lines(const Source& source, const std::vector<Function>& functions) {
  const auto is_users = [&](size_t at) {
    return !source.lexed().system_headers.contains(source.place(at).file);
  };
  // Members and aliases.
  Names everywhere;
  auto next = functions.begin();
  for (size_t at = 0; at < source.size(); ++at) {
    for (; next != functions.end() && next->start <= at; ++next)
      at = std::max(at, tokens_of(source, *next).end);
    if (source[at] == "volatile" && is_users(at)) add_volatile_names(source, {at, at + 1}, everywhere);
  }
  std::vector<UnitNotes::Lines> lines;
  for (const Function& function : functions) {
    if (function.body == Source::kNone) continue;
    const Span tokens = tokens_of(source, function);
    Names names = everywhere;
    add_volatile_names(source, tokens, names);
    for (size_t at = function.body; at < tokens.end; ++at) {
      if (source[at] == "volatile" || (!names.empty() && names.contains(source[at])))
        add_line(source, source.place(at), lines);
    }
  }
  return lines;
}

}  // namespace aivsim::driver
