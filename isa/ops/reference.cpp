#include "isa/ops/reference.h"

#include "isa/base/strings.h"
#include "isa/ops/table.h"

namespace aivsim {
namespace {

constexpr std::string_view kIntroduction = R"(# Instruction reference

Generated from the instruction table by `aivsim list instructions --markdown`. [Kernels](kernels.md) covers the
language around these instructions, and [numerics](numerics.md) the rules that they share.

In the operands, `%name:C` has class C and the results follow `->`. `?` marks what is optional and `*` what may
repeat. `@name` is an attribute written in place as a string, `$name` one written as a bare word, and any other goes
in `{name = "..."}`; the default is in bold. A class in lower case is left out of the type list. An optional pointer
result makes an access a post-update: it uses the old pointer and returns the advanced one.

| Class | Meaning | Class | Meaning |
|---|---|---|---|
| V | vector of the instruction's type | N | scalar of the instruction's type |
| W | vector of a second type | Z | scalar of a second type |
| M | mask for the instruction's type | S | scalar for one lane |
| K | any mask | I, X | any integer, any number |
| P, G, Q | pointer to UB, to GM, to either | B, H, D, L | i1, i16, i32, i64 |
| E | UB pointer to the instruction's type | Y, O | any one type, any type |
| A | `!pto.align` | R | `!pto.vaddr` |

| Result | Meaning |
|---|---|
| exact | The documented rules fix every bit, NaN payloads aside. |
| 1 ULP | The vendor promises 1 ULP. We are within 1 ULP of the true value, so the device may differ in the last bit. |
| composed | The vendor composes it from several instructions. We round once, so the device may be a few ULP away. |
| inferred | The sources give only its shape. The meaning is our reading of them. |
)";

std::string attribute_text(const OpInfo& op) {
  std::string text;
  for (const AttrSpec& attr : op.attrs) {
    std::vector<std::string> tokens = tokens_of(attr);
    if (attr.fallback >= 0) tokens[attr.fallback] = "**" + tokens[attr.fallback] + "**";
    text += fmt::format("<br>{}: {}", attr.name, join(tokens, " "));
  }
  return text;
}

}  // namespace

std::string instruction_list() {
  std::string text;
  std::string_view group;
  for (const OpInfo& op : all_ops()) {
    if (op.group != group) text += fmt::format("{}{}\n", text.empty() ? "" : "\n", group = op.group);
    text += fmt::format("  {:30} {}\n", op.name, op.summary);
  }
  return text;
}

std::string instruction_reference() {
  constexpr std::array<std::string_view, 4> kAccuracy{"exact", "1 ULP", "composed", "inferred"};
  std::string text(kIntroduction);
  std::string_view group;
  for (const OpInfo& op : all_ops()) {
    if (op.group != group)
      text += fmt::format(
          "\n## {}\n\n| Instruction | Operands | Types | Result | Meaning |\n|---|---|---|---|---|\n",
          group = op.group);
    const std::string operands = op.syntax.text.empty() ? "" : "`" + op.syntax.text + "`";
    text += fmt::format("| `{}` | {}{} | {} | {} | {} |\n", op.name, operands, attribute_text(op),
                        op.types == sets::kLanes ? "all" : to_string(op.types),
                        kAccuracy[static_cast<size_t>(op.accuracy)], op.summary);
  }
  return text;
}

}  // namespace aivsim
