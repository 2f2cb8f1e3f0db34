// What an x86-64 instruction in AT&T syntax does, as far as the hooks need to know.
#pragma once

#include "tools/driver/assembly.h"

namespace aivsim::driver {

/// What it would cost the scalar unit. Linear work is what address generation could absorb.
enum class Work : uint8_t { kFree, kLinear, kOther, kFloat, kDivide, kFloatDivide };

struct MemoryUse {
  /// As bits, and as RawAccess in runtime/native/hooks.h has them.
  enum Direction : uint8_t { kRead = 1, kWrite = 2, kBoth = 3 };

  uint32_t bytes = 0;
  Direction direction = kRead;
};

struct Instruction {
  /// `text` may start with prefixes such as `lock` or `rep;`.
  explicit Instruction(std::string_view text);

  /// Whether the mnemonic is one of these, with or without a letter for the size.
  bool is(std::string_view stems) const;
  bool is_jump() const { return mnemonic.starts_with('j'); }
  bool is_indirect() const { return !operands.empty() && operands[0].starts_with('*'); }
  /// Whether it has this operand as it stands.
  bool has(std::string_view operand) const;
  /// A comparison is free, and so is `jmp`. What uses a comparison's result counts.
  Work work() const;

  /// The operand through which it may reach more than its own frame and the unit's variables; else null.
  const std::string_view* pointer_operand() const;
  /// Of that operand. Nothing if the instruction is unknown.
  std::optional<MemoryUse> memory_use() const;
  /// Whether it finds its addresses in registers of its own choice, as `rep movsq` does.
  bool is_string_operation() const;
  /// Whether it has a register of MMX or AVX, which a hook may spoil.
  bool uses_unsaved_register() const;

  std::string prefixes;
  /// Empty if there are only prefixes.
  std::string_view mnemonic;
  std::vector<std::string_view> operands;
};

/// 1, 2, 4 or 8 for `b`, `w`, `l` or `q`, and otherwise 0.
uint32_t bytes_of_suffix(char letter);

}  // namespace aivsim::driver
