// Gives the host's code the C library's printf, where a library has one for the device in the same scope. The
// device's compiler tells the two apart by their qualifiers, and the host's would prefer the library's
// template.
#include "tools/driver/passes.h"

namespace aivsim::driver {

void choose_host_printf(Source& source, const std::vector<Function>& functions) {
  const auto is_in_library = [&](size_t at) {
    return source.lexed().library_headers.contains(source.place(at).file);
  };
  if (std::none_of(functions.begin(), functions.end(), [&](const Function& function) {
        return source[function.name] == "printf" && is_in_library(function.name);
      }))
    return;
  std::vector<size_t> calls;
  auto next = functions.begin();
  for (size_t at = 0; at < source.size(); ++at) {
    for (; next != functions.end() && next->start <= at; ++next)
      at = std::max(at, tokens_of(source, *next).end);
    if (source[at] != "printf" || source[at + 1] != "(" || source.is_any(at - 1, {".", "->", "::"}) ||
        is_in_library(at))
      continue;
    // The user has declared one more.
    if (source.is_word(at - 1) && !source.is_any(at - 1, {"return", "else", "do"})) return;
    calls.push_back(at);
  }
  for (const size_t call : calls) source.replace(call, " ::printf");
}

}  // namespace aivsim::driver
