// Lets a program have a global of its own with the name of a built-in, such as a constant BLK or an enum
// Mode.
#include <unordered_map>
#include <unordered_set>

#include "tools/driver/passes.h"
#include "tools/driver/unsupported_names.h"

namespace aivsim::driver {
namespace {

bool is_global(const Declaration& declaration) {
  return declaration.scope.empty() || declaration.scope == "namespace::";
}

/// The tokens of the names that it declares.
std::vector<size_t> names_of(const Source& source, const Declaration& declaration) {
  if (declaration.kind != Declaration::Kind::kOther)
    return declaration.owners.empty() ? std::vector{declaration.name} : std::vector<size_t>{};
  const auto [begin, end] = declaration.tokens;
  if (source.is_any(begin, {"using", "static_assert"})) return {};
  const bool is_scoped = source[begin] == "enum" && source.is_any(begin + 1, {"class", "struct"});
  std::vector<size_t> names;
  for (size_t at = begin; at < end; at = source.next(at)) {
    if (source.is_word(at) && source[at - 1] != "=" && source.is_any(at + 1, {"=", ";", ",", "{", ":", "["}))
      names.push_back(at);
    if (source[at] != "{" || source[begin] != "enum" || is_scoped) continue;
    for (const Span enumerator : source.split(source.inside(at), ",")) names.push_back(enumerator.begin);
  }
  return names;
}

bool is_static(const Source& source, const Declaration& function) {
  return source[function.tokens.begin] == "static" || source[function.tokens.begin + 1] == "static";
}

}  // namespace

void yield_names(Source& source, const std::vector<Declaration>& declarations,
                 const std::function<bool(size_t)>& is_own, bool has_threads) {
  std::unordered_map<std::string_view, Declaration::Kind> ours;
  std::unordered_set<std::string_view> taken;
  if (!has_threads) taken.insert(kThreadVariables.begin(), kThreadVariables.end());
  for (const Declaration& declaration : declarations) {
    if (!is_global(declaration)) continue;
    const Place place = source.place(declaration.tokens.begin);
    const bool is_built_in =
        is_own(declaration.tokens.begin) && source.file(place).find("/aivsim/builtins/") != std::string::npos;
    for (const size_t name : names_of(source, declaration)) {
      if (is_built_in) ours[source[name]] = declaration.kind;
      const auto found = ours.find(source[name]);
      if (is_own(name) || found == ours.end()) continue;
      if (declaration.kind != Declaration::Kind::kFunction || found->second != Declaration::Kind::kFunction) {
        if (!source.lexed().library_headers.contains(place.file)) taken.insert(source[name]);
      } else if (declaration.body == Source::kNone &&
                 (source.inside(declaration.parameters).empty() ||
                  (source.lexed().library_headers.contains(place.file) && is_static(source, declaration)))) {
        // It declares the built-in again, for the host or as a library's account of it.
        source.erase(declaration.tokens);
      }
    }
  }
  for (size_t at = 0; !taken.empty() && at < source.size(); ++at) {
    if (taken.contains(source[at]) && is_own(at)) source.replace(at, "aivsim_" + std::string(source[at]));
  }
}

}  // namespace aivsim::driver
