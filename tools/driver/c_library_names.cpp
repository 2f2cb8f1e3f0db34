// Gives the user's calls the C library's function, where a library has one of that name for the device in the
// same scope. The device's compiler tells the two apart by their qualifiers, which the host's does not see.
#include "tools/driver/passes.h"

namespace aivsim::driver {
namespace {

/// Threads have aivsim's own.
void choose(Source& source, const std::vector<Function>& functions, std::string_view name,
            bool in_device_code_too) {
  const auto is_in_library = [&](size_t at) {
    return source.lexed().library_headers.contains(source.place(at).file);
  };
  if (std::none_of(functions.begin(), functions.end(), [&](const Function& function) {
        return source[function.name] == name && is_in_library(function.name);
      }))
    return;
  std::vector<size_t> calls;
  auto next = functions.begin();
  for (size_t at = 0; at < source.size(); ++at) {
    for (; next != functions.end() && next->start <= at; ++next) {
      if (next->is_simt || !in_device_code_too) at = std::max(at, tokens_of(source, *next).end);
    }
    if (source[at] != name || source[at + 1] != "(" || source.is_any(at - 1, {".", "->", "::"}) ||
        is_in_library(at))
      continue;
    // The user has declared one more.
    if (source.is_word(at - 1) && !source.is_any(at - 1, {"return", "else", "do"})) return;
    calls.push_back(at);
  }
  for (const size_t call : calls) source.replace(call, " ::" + std::string(name));
}

}  // namespace

void choose_c_library(Source& source, const std::vector<Function>& functions) {
  choose(source, functions, "printf", false);
  // In a kernel it is a fault that gives the assertion's text.
  choose(source, functions, "__assert_fail", true);
}

}  // namespace aivsim::driver
