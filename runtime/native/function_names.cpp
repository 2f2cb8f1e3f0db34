#include "runtime/native/function_names.h"

#include <charconv>
#include <cstdlib>
#include <memory>

#include <cxxabi.h>

namespace aivsim::native {
namespace {

/// The length of the brackets that `text` starts with, and of all between them.
size_t length_of_brackets(std::string_view text) {
  const char opener = text[0];
  const char closer = ">)]}"[std::string_view("<([{").find(opener)];
  for (size_t at = 1; at < text.size();) {
    if (text[at] == closer) return at + 1;
    // In `(a)<(b)` it is an operator.
    const bool opens = text[at] == '(' || (text[at] == opener && (opener != '<' || text[at - 1] != ')'));
    at += opens ? length_of_brackets(text.substr(at)) : 1;
  }
  return text.size();
}

/// The length of the `operator+=` or the like that `text` starts with, or 0.
size_t length_of_operator(std::string_view text) {
  constexpr std::string_view kWord = "operator";
  if (!text.starts_with(kWord)) return 0;
  const std::string_view rest = text.substr(kWord.size());
  if (rest.starts_with("()") || rest.starts_with("[]")) return kWord.size() + 2;
  const size_t length = rest.starts_with(' ')   ? rest.find_first_of("<(")
                        : rest.starts_with('<') ? rest.find_first_not_of("<=>")
                                                : rest.find_first_not_of("+-*/%^&|~!=>,");
  return length == 0 ? 0 : kWord.size() + std::min(length, rest.size());
}

/// The names that a mangled one starts with, up to the first template.
std::string leading_names(std::string_view mangled) {
  std::string names;
  const char* const end = mangled.data() + mangled.size();
  const char* at = mangled.data() + std::min(mangled.find_first_not_of("_ZNKL"), mangled.size());
  for (;;) {
    size_t length = 0;
    const auto [name, error] = std::from_chars(at, end, length);
    if (error != std::errc() || length > static_cast<size_t>(end - name)) return names;
    names.append(names.empty() ? "" : "::").append(name, length);
    at = name + length;
  }
}

}  // namespace

std::string plain_name(std::string_view declaration) {
  std::string name;
  std::string_view rest = declaration;
  const auto skip = [&](std::string_view start) {
    const bool is_there = rest.starts_with(start);
    if (is_there) rest.remove_prefix(start.size());
    return is_there;
  };
  while (!rest.empty()) {
    const size_t of_operator = name.empty() || name.back() == ':' ? length_of_operator(rest) : 0;
    if (of_operator != 0) {
      name += rest.substr(0, of_operator);
      rest.remove_prefix(of_operator);
      if (rest.starts_with(" <")) rest.remove_prefix(1);
    } else if (skip("(anonymous namespace)::")) {
      continue;
    } else if (std::string_view("<([{").find(rest[0]) != std::string_view::npos) {
      if (rest.starts_with("{lambda")) name += "lambda";
      const bool is_parameters = rest[0] == '(';
      rest.remove_prefix(length_of_brackets(rest));
      for (const char* qualifier : {" const", " volatile", " &&", " &"}) {
        if (is_parameters) skip(qualifier);
      }
    } else if (skip(" ")) {
      name.clear();  // That was the return type.
    } else {
      name += rest[0];
      rest.remove_prefix(1);
    }
  }
  constexpr std::string_view kCall = "::operator()";
  for (size_t at = 0; (at = name.find(kCall, at)) != std::string::npos; ++at) {
    if (std::string_view(name).substr(0, at).ends_with("::lambda")) name.erase(at, kCall.size());
  }
  return name;
}

std::string name_of_symbol(const char* symbol) {
  std::string whole(symbol);
  // An optimised copy is `f.isra.0`, and a versioned symbol `f@V1`.
  whole = whole.substr(0, whole.find_first_of(".@"));
  if (!whole.starts_with("_Z")) return whole;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(whole.c_str(), nullptr, nullptr, nullptr), std::free);
  // The library refuses very long names, and some with lambdas.
  return text ? plain_name(text.get()) : leading_names(whole);
}

}  // namespace aivsim::native
