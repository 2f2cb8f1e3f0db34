// Sends an instruction's address through the runtime. Nothing here changes the flags.
#include <array>

#include "tools/driver/hooks.h"
#include "tools/driver/word_list.h"

namespace aivsim::driver {
namespace {

/// A description has the direction, then the kind of line, and then the size.
constexpr uint32_t kPerKind = 4;
constexpr uint32_t kPerByte = 16;

std::string lines_of(std::initializer_list<std::string> instructions) {
  std::string text;
  for (const std::string& instruction : instructions) text += '\t' + instruction + '\n';
  return text;
}

/// Replaces the address in the register.
std::string access_hook(const std::string& address, const std::string& description) {
  return lines_of({"pushq\t" + address, "pushq\t" + description, "call\t*aivsim_access@GOTPCREL(%rip)",
                   "popq\t" + address});
}

std::string spelling_of(const Instruction& instruction) {
  std::string text = instruction.prefixes + std::string(instruction.mnemonic);
  for (const std::string_view& operand : instruction.operands)
    text.append(&operand == instruction.operands.data() ? "\t" : ", ").append(operand);
  return text;
}

/// Empty unless it names a function of the C library that touches memory or ends the program.
std::string with_wrapper(Instruction instruction, LineKind line) {
  if (instruction.operands.empty()) return "";
  const std::string_view operand = instruction.operands[0];
  const size_t begin = operand.starts_with('*') ? 1 : 0;
  const std::string_view name = operand.substr(begin, operand.find('@') - begin);
  const bool touches_memory = is_in(name, " memcpy memmove memset memcmp bcmp ");
  if (!touches_memory && !is_in(name, " exit _exit _Exit quick_exit abort __assert_fail _ZSt9terminatev "))
    return "";
  // Each wrapper is named after its function, or after one that does the same.
  const std::string_view same = name == "bcmp"              ? "memcmp"
                                : name == "_ZSt9terminatev" ? "terminate"
                                : name == "__assert_fail"   ? "assert_fail"
                                : name.starts_with('_')     ? "exit_at_once"
                                                            : name;
  static constexpr std::array kPrefixes{"aivsim_", "aivsim_trusted_", "aivsim_without_ub_"};
  const std::string wrapper = std::string(operand).replace(
      begin, name.size(), kPrefixes[touches_memory ? static_cast<size_t>(line) : 0] + std::string(same));
  instruction.operands[0] = wrapper;
  return lines_of({spelling_of(instruction)});
}

/// clang copies a large argument with `rep movs`.
std::optional<std::string> with_checked_strings(const Instruction& instruction, uint32_t trust) {
  const uint32_t bytes = bytes_of_suffix(instruction.mnemonic.back());
  if (instruction.prefixes != "rep " || instruction.mnemonic.size() != 5 || !instruction.is(" movs stos ") ||
      bytes == 0)
    return std::nullopt;
  const auto check = [&](const std::string& address, uint32_t direction) {
    const std::string twice = "leaq\t(%rcx,%rcx), %rcx";
    return lines_of({"pushq\t%rcx", "leaq\t(,%rcx," + std::to_string(bytes) + "), %rcx", twice,
                     "leaq\t" + std::to_string(direction + trust) + "(,%rcx," + std::to_string(kPerByte / 2) +
                         "), %rcx"}) +
           access_hook(address, "%rcx") + lines_of({"popq\t%rcx"});
  };
  return (instruction.is(" movs ") ? check("%rsi", MemoryUse::kRead) : "") +
         check("%rdi", MemoryUse::kWrite) + lines_of({spelling_of(instruction)});
}

/// The operand as it reads once the stack has grown by so many bytes.
std::string address_after_pushes(std::string_view operand, int pushed) {
  std::string text(operand.substr(operand.starts_with('*') ? 1 : 0));
  const size_t base = text.find("(%rsp");
  if (base != std::string::npos) text.insert(base, (base == 0 ? "" : "+") + std::to_string(pushed));
  return text;
}

}  // namespace

std::optional<std::string> with_saturation(const Instruction& instruction, LineKind line) {
  if (!instruction.is(" cvttss2si ") || instruction.operands.size() != 2 ||
      instruction.operands[1].size() < 3)
    return std::nullopt;
  const std::string_view source = instruction.operands[0];
  const std::string result(instruction.operands[1]);
  const bool is_numbered = std::isdigit(static_cast<unsigned char>(result[2])) != 0;
  const bool is_narrow = is_numbered ? result.ends_with('d') : result[1] == 'e';
  const std::string whole = is_numbered ? result.substr(0, result.find('d')) : "%r" + result.substr(2);
  const std::string move = (source.starts_with("%xmm") ? "movd\t" : "movl\t") + std::string(source) + ", " +
                           (is_numbered ? whole + 'd' : "%e" + result.substr(2));
  const std::string checked = with_checked_access(Instruction(move), line).value_or("");
  return (checked.empty() ? lines_of({move}) : checked) +
         lines_of({"pushq\t" + whole,
                   std::string("call\t*aivsim_float_to_int") + (is_narrow ? "32" : "64") + "@GOTPCREL(%rip)",
                   "popq\t" + whole});
}

std::optional<std::string> with_checked_access(const Instruction& instruction, LineKind line) {
  const uint32_t trust = static_cast<uint32_t>(line) * kPerKind;
  if (instruction.is_string_operation()) return with_checked_strings(instruction, trust);
  const std::string_view* operand = instruction.pointer_operand();
  if (operand == nullptr) return with_wrapper(instruction, line);
  const std::optional<MemoryUse> use = instruction.memory_use();
  if (!use) return std::nullopt;

  const auto translate = [&](const std::string& scratch, int pushed) {
    const std::string address = address_after_pushes(*operand, pushed);
    return lines_of({(instruction.is(" movabs ") ? "movabsq\t$" : "leaq\t") + address + ", " + scratch}) +
           access_hook(scratch, '$' + std::to_string(use->bytes * kPerByte + use->direction + trust));
  };
  // No call takes anything in %r11, or keeps it.
  if (instruction.is(" call "))
    return translate("%r11", 0) + lines_of({instruction.prefixes + "call\t*(%r11)"});
  if (instruction.is(" push jmp ")) {
    if (use->bytes != sizeof(uint64_t)) return std::nullopt;
    return lines_of({"pushq\t%rsi", "pushq\t%rsi"}) + translate("%rsi", 16) +
           lines_of({"movq\t(%rsi), %rsi", "movq\t%rsi, 8(%rsp)", "popq\t%rsi"}) +
           (instruction.is_jump() ? lines_of({"ret"}) : "");
  }

  // Neither is an implicit operand of anything here, and both can go with %ah.
  const bool uses_rsi =
      instruction.has("%rsi") || instruction.has("%esi") || instruction.has("%si") || instruction.has("%sil");
  const std::string scratch = uses_rsi ? "%rdi" : "%rsi";
  const std::string indirect = '(' + scratch + ')';
  Instruction changed = instruction;
  changed.operands[operand - instruction.operands.data()] = indirect;
  if (instruction.is(" movabs ")) changed.mnemonic = "mov";
  return lines_of({"pushq\t" + scratch}) + translate(scratch, 8) +
         lines_of({spelling_of(changed), "popq\t" + scratch});
}

}  // namespace aivsim::driver
