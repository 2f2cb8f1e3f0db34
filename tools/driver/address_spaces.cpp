// Keeps apart the declarations that differ only in their address spaces, which the host's compiler does not
// have.
#include <algorithm>
#include <map>

#include "tools/driver/declarations.h"
#include "tools/driver/passes.h"

namespace aivsim::driver {
namespace {

/// In the order in which overloads claim their name.
enum class Space : uint8_t { kCube, kNone, kGm, kUb };

Space space_in(const Source& source, Span tokens) {
  for (size_t at = tokens.begin; at < tokens.end; ++at) {
    if (source[at] == "__gm__") return Space::kGm;
    if (source.is_any(at, {"__ubuf__", "__local_mem__"})) return Space::kUb;
    if (source.is_any(at, {"__ca__", "__cb__", "__cc__", "__cbuf__", "__fbuf__", "__ssbuf__", "__biasbuf__"}))
      return Space::kCube;
  }
  return Space::kNone;
}

struct Overload {
  Overload(const Source& source, const Declaration& function)
      : declaration(&function), signature(function.scope) {
    for (const std::string_view owner : function.owners) signature += owner;
    const Span head{function.tokens.begin, source.after_template_arguments(function.tokens.begin + 1)};
    if (source[head.begin] == "template" && head.end != Source::kNone)
      signature += std::to_string(source.split({head.begin + 2, head.end - 1}, ",").size());
    signature += source.spelling({function.name, function.parameters});
    for (Span parameter : source.split(source.inside(function.parameters), ",")) {
      parameter = source.split(parameter, "=").front();
      const size_t last = parameter.end - 1;
      const bool is_named = parameter.size() > 1 && source.is_word(last) && source[last - 1] != "::";
      names.push_back(is_named ? source[last] : "");
      spaces.push_back(space_in(source, parameter));
      signature += ',' + source.spelling({parameter.begin, is_named ? last : parameter.end});
    }
    if (source[source.next(function.parameters)] == "const") signature += "const";
    std::erase(signature, ' ');
  }

  bool is_for_cube() const { return std::find(spaces.begin(), spaces.end(), Space::kCube) != spaces.end(); }
  std::string suffix() const {
    std::string text = "_aivsim";
    for (const Space space : spaces) text += std::to_string(static_cast<int>(space));
    return text;
  }

  const Declaration* declaration;
  std::string signature;
  std::vector<Space> spaces;
  std::vector<std::string_view> names;
};

/// A statement for the start of `kept`, which hands the call to `other` if its pointers are in that one's
/// spaces.
std::string dispatch(const Source& source, const Overload& kept, const Overload& other) {
  std::string condition;
  std::string arguments;
  for (size_t i = 0; i < kept.names.size(); ++i) {
    const std::string name(kept.names[i]);
    if (name.empty()) return "";
    arguments += (i == 0 ? "" : ", ") + name;
    if ((kept.spaces[i] == Space::kUb) != (other.spaces[i] == Space::kUb))
      condition += std::string(condition.empty() ? "" : " && ") + (other.spaces[i] == Space::kUb ? "" : "!") +
                   "::aivsim::builtins::is_in_ub((uintptr_t)" + name + ")";
  }
  return condition.empty() ? ""
                           : " if (" + condition + ") return " +
                                 source.spelling({kept.declaration->name, kept.declaration->name + 1}) +
                                 other.suffix() + "(" + arguments + ");";
}

/// The last definition for the vector core keeps the name, since it can call those before it.
void separate(Source& source, const std::vector<Overload>& overloads) {
  const auto rank = [](const Overload& overload) {
    const bool has_space = std::any_of(overload.spaces.begin(), overload.spaces.end(),
                                       [](Space space) { return space != Space::kNone; });
    return std::tuple(!overload.is_for_cube(), has_space, overload.declaration->body != Source::kNone,
                      overload.declaration->name);
  };
  const Overload& kept =
      *std::max_element(overloads.begin(), overloads.end(),
                        [&](const Overload& a, const Overload& b) { return rank(a) < rank(b); });
  for (const Overload& other : overloads) {
    if (other.spaces == kept.spaces) continue;
    const size_t name = other.declaration->name;
    source.replace(name, source.spelling({name, name + 1}) + other.suffix());
    if (!other.is_for_cube() && other.declaration->body < kept.declaration->body &&
        kept.declaration->body != Source::kNone)
      source.insert_after(kept.declaration->body, dispatch(source, kept, other));
  }
}

/// As `struct Plain<__gm__ T>` does. No type has a space here, so it would be the primary template again.
bool specialises_for_space(const Source& source, const Declaration& declaration) {
  const size_t end = source.after_template_arguments(declaration.name + 1);
  return end != Source::kNone && space_in(source, {declaration.name, end}) != Space::kNone &&
         source[end - 2] != "*" && source.split({declaration.name + 2, end - 1}, ",").size() == 1;
}

void collect(Source& source, const std::vector<Declaration>& all,
             std::map<std::string, std::vector<Overload>>& alike) {
  for (const Declaration& declaration : all) {
    if (declaration.kind == Declaration::Kind::kClass && specialises_for_space(source, declaration)) {
      source.erase(declaration.tokens);
    } else if (declaration.kind == Declaration::Kind::kClass) {
      collect(source, declaration.members, alike);
    } else if (declaration.kind == Declaration::Kind::kFunction && source[declaration.name] != "operator" &&
               !source.inside(declaration.parameters).empty()) {
      Overload overload(source, declaration);
      alike[overload.signature].push_back(std::move(overload));
    }
  }
}

}  // namespace

void separate_address_spaces(Source& source, const std::vector<Declaration>& declarations) {
  std::map<std::string, std::vector<Overload>> alike;
  collect(source, declarations, alike);
  for (const auto& [signature, overloads] : alike) separate(source, overloads);
}

}  // namespace aivsim::driver
