#include "tools/driver/instruction.h"

#include <algorithm>
#include <array>

#include "tools/driver/word_list.h"

namespace aivsim::driver {
namespace {

constexpr std::string_view kPrefixes = " lock rep repe repz repne repnz notrack data16 rex64 ";

// Integer instructions, by what they do to their last operand. Each reads the others.
constexpr std::string_view kWriteLast = " mov movabs movnti ";
constexpr std::string_view kUpdateLast =
    " add sub and or xor adc sbb inc dec neg not shl sal shr sar rol ror rcl rcr shld shrd xadd cmpxchg ";
constexpr std::string_view kOnlyRead = " cmp test imul mul div idiv bsf bsr tzcnt lzcnt popcnt push ";

constexpr std::string_view kLinear = " add sub adc sbb inc dec neg lea shl sal shr sar imul mul ";
constexpr std::string_view kFree =
    " push pop call ret leave jmp nop xchg cmp test bt ucomiss ucomisd comiss comisd cbtw cwtl cltq cltd "
    "cqto cwtd endbr64"
    " ud2 int3 pause ";

/// Before `ss`, `sd`, `ps` or `pd`.
constexpr std::string_view kFloatStems =
    " mov mova movu movnt add sub mul div min max sqrt rcp rsqrt and andn or xor comi ucomi shuf unpckl "
    "unpckh cmp cmpeq cmplt cmple cmpunord cmpneq cmpnlt cmpnle cmpord ";
/// SSE2's integer instructions, without the letters for their lanes.
constexpr std::array<std::string_view, 20> kPackedStems{
    "padd", "psub", "pmul", "pmadd", "pand", "por",  "pxor",  "pcmpeq", "pcmpgt", "pmin",
    "pmax", "pavg", "psad", "psll",  "psrl", "psra", "pshuf", "punpck", "packss", "packus"};

struct FixedSize {
  uint32_t bytes;
  std::string_view mnemonics;
};

constexpr std::array<FixedSize, 5> kFixedSizes{{
    {2, " pinsrw filds fists fistps fisttps fiadds fisubs fisubrs fimuls fidivs fidivrs fldcw fnstcw "},
    {4,
     " movd cvtss2sd cvtss2si cvtss2sil cvtss2siq cvttss2si cvttss2sil cvttss2siq cvtsi2ss cvtsi2ssl cvtsi2sd"
     " cvtsi2sdl ldmxcsr stmxcsr flds fsts fstps fadds fsubs fsubrs fmuls fdivs fdivrs fildl fistl fistpl"
     " fisttpl fiaddl fisubl fisubrl fimull fidivl fidivrl "},
    {8,
     " movlps movlpd movhps movhpd cvtsd2ss cvtsd2si cvtsd2sil cvtsd2siq cvttsd2si cvttsd2sil cvttsd2siq"
     " cvtsi2ssq cvtsi2sdq cvtdq2pd cvtps2pd fldl fstl fstpl faddl fsubl fsubrl fmull fdivl fdivrl fildq"
     " fildll fistpq fistpll fisttpq fisttpll call callq jmp jmpq "},
    {10, " fldt fstpt "},
    {16, " movdqa movdqu movntdq cvtdq2ps cvtps2dq cvttps2dq cvtpd2dq cvttpd2dq cvtpd2ps "},
}};

bool is_register(std::string_view operand) {
  return operand.starts_with('%') && operand.find(':') == std::string_view::npos;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Of a general register; 0 for any other operand.
uint32_t bytes_of_register(std::string_view name) {
  if (!is_register(name) || name.size() < 3 || name.size() > 5 || contains(name, "mm")) return 0;
  if (name[1] == 'r') return name.ends_with('d') ? 4 : name.ends_with('w') ? 2 : name.ends_with('b') ? 1 : 8;
  return name[1] == 'e' ? 4 : name.ends_with('l') || name.ends_with('h') ? 1 : 2;
}

/// Of the source of `movzbl` and its like; otherwise 0.
uint32_t bytes_extended(std::string_view mnemonic) {
  const bool extends = mnemonic.size() == 6 && is_in(mnemonic.substr(0, 4), " movz movs ") &&
                       bytes_of_suffix(mnemonic[5]) != 0;
  return extends ? bytes_of_suffix(mnemonic[4]) : 0;
}

/// Of an instruction that is not for general registers alone; 0 if it is unknown.
uint32_t bytes_of_special(std::string_view mnemonic) {
  for (const FixedSize& size : kFixedSizes) {
    if (is_in(mnemonic, size.mnemonics)) return size.bytes;
  }
  if (mnemonic.size() > 2 && is_in(mnemonic.substr(0, mnemonic.size() - 2), kFloatStems)) {
    const std::string_view kind = mnemonic.substr(mnemonic.size() - 2);
    return kind == "ss" ? 4 : kind == "sd" ? 8 : is_in(kind, " ps pd ") ? 16 : 0;
  }
  const auto starts = [&](std::string_view stem) { return mnemonic.starts_with(stem); };
  return std::any_of(kPackedStems.begin(), kPackedStems.end(), starts) ? 16 : 0;
}

/// Whether the address is a register of the frame, or the program counter, plus a constant.
bool is_fixed_address(std::string_view operand) {
  return operand.ends_with("(%rsp)") || operand.ends_with("(%rbp)") || operand.ends_with("(%rip)");
}

}  // namespace

uint32_t bytes_of_suffix(char letter) {
  const size_t power = std::string_view("bwlq").find(letter);
  return power == std::string_view::npos ? 0 : 1U << power;
}

Instruction::Instruction(std::string_view text) {
  for (;;) {
    const Statement statement(text);
    const std::string_view word = statement.word.substr(0, statement.word.find(';'));
    if (!is_in(word, kPrefixes)) {
      mnemonic = statement.word;
      operands = statement.operands();
      return;
    }
    prefixes.append(word).append(" ");
    text.remove_prefix(word.data() + word.size() - text.data());
    if (text.starts_with(';')) text.remove_prefix(1);
  }
}

bool Instruction::is(std::string_view stems) const {
  return !mnemonic.empty() &&
         (is_in(mnemonic, stems) ||
          (bytes_of_suffix(mnemonic.back()) != 0 && is_in(mnemonic.substr(0, mnemonic.size() - 1), stems)));
}

bool Instruction::has(std::string_view operand) const {
  return std::find(operands.begin(), operands.end(), operand) != operands.end();
}

Work Instruction::work() const {
  if (mnemonic.empty() || is(kFree) || is_string_operation()) return Work::kFree;
  // Extensions are among the moves: g++ and clang put them in very different places.
  if (mnemonic.starts_with("mov")) return Work::kFree;
  if (operands.size() == 2) {
    if (is(" xor pxor xorps xorpd ") && operands[0] == operands[1]) return Work::kFree;
    if (is(" lea ") && is_fixed_address(operands[0])) return Work::kFree;
  }
  if (is(" div idiv ")) return Work::kDivide;
  if (is(" divss divsd sqrtss sqrtsd ")) return Work::kFloatDivide;
  if (mnemonic.starts_with("cvt") || is(" addss addsd subss subsd mulss mulsd minss minsd maxss maxsd "))
    return Work::kFloat;
  return is(kLinear) ? Work::kLinear : Work::kOther;
}

bool Instruction::uses_unsaved_register() const {
  return std::any_of(operands.begin(), operands.end(), [](std::string_view operand) {
    return contains(operand, "%ymm") || contains(operand, "%zmm") || contains(operand, "%mm") ||
           contains(operand, "%k") || (operand.starts_with("%xmm") && leading_number(operand.substr(4)) > 15);
  });
}

bool Instruction::is_string_operation() const {
  const auto is_vector = [](std::string_view operand) { return operand.starts_with("%xmm"); };
  return is(" movs stos lods scas cmps xlat maskmovdqu maskmovq ") ||
         (is(" movsd cmpsd ") && std::none_of(operands.begin(), operands.end(), is_vector));
}

const std::string_view* Instruction::pointer_operand() const {
  // What holds a value for the stack pointer is no device memory.
  if (is(" lea nop ") || mnemonic.starts_with("prefetch") || has("%rsp")) return nullptr;
  if ((is_jump() || is(" call ")) && !is_indirect()) return nullptr;
  for (const std::string_view& operand : operands) {
    const std::string_view text = operand.substr(operand.starts_with('*') ? 1 : 0);
    const bool is_thread_local =
        text.starts_with("%fs:") || contains(text, "tpoff") || contains(text, "TPOFF");
    if (!text.starts_with('$') && !is_register(text) && !is_fixed_address(text) && !is_thread_local)
      return &operand;
  }
  return nullptr;
}

std::optional<MemoryUse> Instruction::memory_use() const {
  const std::string_view* operand = pointer_operand();
  if (operand == nullptr || contains(*operand, ":")) return std::nullopt;
  const bool is_last = operand == &operands.back();
  if (const uint32_t bytes = bytes_extended(mnemonic); bytes != 0) return MemoryUse{bytes};
  if (mnemonic.starts_with("set")) return MemoryUse{1, MemoryUse::kWrite};
  if (const uint32_t bytes = bytes_of_special(mnemonic); bytes != 0) {
    const bool stores = (is_last && mnemonic.starts_with("mov")) || mnemonic.starts_with("fst") ||
                        mnemonic.starts_with("fist") || is(" fnstcw stmxcsr ");
    return MemoryUse{bytes, stores ? MemoryUse::kWrite : MemoryUse::kRead};
  }

  // With a register for the bit's number, these reach beyond their operand.
  const bool is_on_bit = is(" bt bts btr btc ") && operands[0].starts_with('$');
  MemoryUse use;
  if (is(" xchg ") || (is_last && (is(kUpdateLast) || (is_on_bit && !is(" bt "))))) {
    use.direction = MemoryUse::kBoth;
  } else if (is_last && is(kWriteLast)) {
    use.direction = MemoryUse::kWrite;
  } else if (!is(kWriteLast) && !is(kUpdateLast) && !is(kOnlyRead) && !is_on_bit &&
             !mnemonic.starts_with("cmov")) {
    return std::nullopt;
  }
  // The count of a shift says nothing of the size.
  const size_t first = is(" shl sal shr sar rol ror rcl rcr shld shrd ") ? 1 : 0;
  for (size_t i = first; i < operands.size(); ++i)
    use.bytes = std::max(use.bytes, bytes_of_register(operands[i]));
  if (use.bytes == 0 && !is_in(mnemonic, kUpdateLast) && !is_in(mnemonic, kOnlyRead))
    use.bytes = bytes_of_suffix(mnemonic.back());
  return use.bytes == 0 ? std::nullopt : std::optional(use);
}

}  // namespace aivsim::driver
