#include <algorithm>

#include "isa/base/strings.h"
#include "isa/lower/fusion.h"
#include "isa/lower/schedule.h"
#include "isa/text/printer.h"

namespace aivsim {
namespace {

std::vector<std::string> names_of(const Code& code, const std::vector<RegId>& regs) {
  std::vector<std::string> names;
  for (const RegId reg : regs) {
    if (reg.file != RegFile::kScalar) {
      names.push_back(fmt::format("{}{}", "svpu"[static_cast<size_t>(reg.file)], reg.index));
      continue;
    }
    const auto constant = std::lower_bound(code.constants.begin(), code.constants.end(), reg.index,
                                           [](const Constant& c, uint32_t slot) { return c.slot < slot; });
    const Value& value = code.values[reg.index];
    const bool known = constant != code.constants.end() && constant->slot == reg.index;
    names.push_back(known ? print_scalar(constant->bits, value.type.element)
                          : "%" + (value.name.empty() ? std::to_string(reg.index) : value.name));
  }
  return names;
}

std::string remark(const Inst& inst, bool in_function) {
  if (inst.folded) return "folded";
  if (inst.from_allocator)
    return inst.form.info->role == Role::kMemBar ? "for the stack"
                                                 : fmt::format("stack {:#x}", inst.form.attrs[1]);
  if (inst.post_update) return "post-update";
  if (inst.step == Step::kLoopEnter && in_function)
    return inst.hardware_loop ? "hardware loop" : "software loop";
  return {};
}

std::vector<Inst> in_device_order(const Code& code, const Target& target) {
  std::vector<Inst> insts = code.insts;
  for (const VectorFunction& function : code.functions) {
    const std::vector<Inst> own = scheduled(code.function_at(function.begin), target);
    std::copy(own.begin(), own.end(), insts.begin() + function.begin);
  }
  return insts;
}

std::string listing_line(std::string_view index, const Inst& inst, const std::string& body,
                         const std::string& note) {
  return fmt::format("{:>5} {:5}  {}\n", index, inst.form.loc.line,
                     note.empty() ? body : fmt::format("{:56} ; {}", body, note));
}

/// Such lines have no index, since no event stands for them.
std::string scalar_lines(const Inst& loop, size_t depth, uint32_t count, const char* name, const char* note) {
  std::string text;
  for (; count != 0; --count) text += listing_line("", loop, std::string(2 * depth, ' ') + name, note);
  return text;
}

}  // namespace

std::string mnemonic(const Form& form) {
  const OpInfo& info = *form.info;
  std::string name = info.name.substr(info.name.find('.') + 1);
  const auto has = [&](Class kind) {
    const auto is_kind = [&](const OperandSpec& spec) { return spec.kind == kind; };
    return std::any_of(info.syntax.operands.begin(), info.syntax.operands.end(), is_kind) ||
           std::any_of(info.syntax.results.begin(), info.syntax.results.end(), is_kind);
  };
  if (has(Class::kVector)) name += fmt::format(".{}", name_of(form.type));
  if (has(Class::kOtherVector) && form.type2 != form.type) name += fmt::format(".{}", name_of(form.type2));
  return name;
}

std::string disassemble(const Code& code, const Inst& inst) {
  const std::vector<std::string> in = names_of(code, inst.in);
  const std::vector<std::string> out = names_of(code, inst.out);
  switch (inst.step) {
    case Step::kBeginFunction: return "vector function (" + join(in) + ")";
    case Step::kEndFunction: return "end of vector function";
    case Step::kLoopEnter: return fmt::format("loop {} = {} to {} step {}", out[0], in[0], in[1], in[2]);
    case Step::kLoopNext: return "next " + out[0];
    case Step::kBranchUnless: return fmt::format("unless {} go to {}", in[0], inst.target);
    case Step::kJump: return fmt::format("go to {}", inst.target);
    default:
      return join(out) + (out.empty() ? "" : " = ") + mnemonic(inst.form) + print_operands(inst.form, in);
  }
}

std::string disassemble(const Code& code, const Target& target) {
  std::string text = fmt::format("kernel @{}\n{:>5} {:>5}\n", printable(code.name), "index", "line");
  auto function = code.functions.begin();
  size_t depth = 0;
  bool in_function = false;
  bool is_fused = false;
  for (const Inst& inst : in_device_order(code, target)) {
    if (inst.step == Step::kLoopNext || inst.step == Step::kEndFunction) --depth;
    std::string note = remark(inst, in_function);
    if (inst.step == Step::kBeginFunction) {
      note = fmt::format("{} vector and {} mask registers, {} spills, {} reloads, {} stack bytes",
                         function->vector_registers, function->mask_registers, function->spills,
                         function->reloads, function->stack_bytes);
      is_fused = target.fuses && may_join_previous(code, function - code.functions.begin());
      if (is_fused) note += "; fused with the one above if their trips and addresses agree";
      ++function;
    }
    if (in_function && is_fused && is_shared_when_fused(inst))
      note += note.empty() ? "shared if fused" : ", shared if fused";
    text += scalar_lines(inst, depth, inst.scalars.moves, "smov", "a pointer or count for the loop");
    text += scalar_lines(inst, depth, inst.scalars.is_indexed && !inst.folded ? 1 : 0, "vag",
                         "address registers");
    text += listing_line(std::to_string(inst.id), inst, std::string(2 * depth, ' ') + disassemble(code, inst),
                         note);
    if (inst.step == Step::kLoopEnter || inst.step == Step::kBeginFunction) ++depth;
    text += scalar_lines(inst, depth, inst.scalars.pointers, "smadd", "a pointer for an inner loop");
    in_function = inst.step == Step::kBeginFunction || (in_function && inst.step != Step::kEndFunction);
  }
  return text;
}

}  // namespace aivsim
