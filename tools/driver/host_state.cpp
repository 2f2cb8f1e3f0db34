#include "tools/driver/host_state.h"

#include <algorithm>

#include "tools/driver/word_list.h"

namespace aivsim::driver {

HostState::HostState(const Assembly& assembly) : assembly_(assembly) {
  bool is_writable = false;
  for (size_t at = 0; at < assembly.size(); ++at) {
    const Statement statement(assembly[at]);
    if (statement.is_label() && is_writable) variables_.insert(at);
    if (!is_in(statement.word, " .section .text .data .bss ")) continue;
    std::string_view name = statement.word == ".section" ? statement.rest : statement.word;
    if (name.starts_with('"')) name.remove_prefix(1);
    is_writable = !name.starts_with(".text") && !name.starts_with(".rodata") &&
                  !name.starts_with(".data.rel.ro") && !name.starts_with(".debug");
  }
}

bool HostState::is_used_by(const Instruction& instruction) const {
  const bool calls = (instruction.is(" call ") || instruction.is_jump()) && !instruction.is_indirect();
  const auto is_shared = [&](std::string_view symbol) {
    if (const std::optional<size_t> at = assembly_.find(symbol)) return variables_.contains(*at);
    if (symbol.starts_with(".L") || symbol.starts_with("_ZT")) return false;
    // C++ functions are the runtime's or other device code, and those that begin so are the compiler's.
    return !calls ||
           !(symbol.starts_with('_') || is_in(symbol, " memcpy memmove memset memcmp bcmp strlen "));
  };
  return std::any_of(instruction.operands.begin(), instruction.operands.end(), [&](std::string_view operand) {
    return std::ranges::any_of(symbols_in(operand), is_shared);
  });
}

}  // namespace aivsim::driver
