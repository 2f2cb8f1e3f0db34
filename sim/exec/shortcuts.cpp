#include "sim/exec/shortcuts.h"

#include "sim/exec/operands.h"

namespace aivsim {
namespace {

Shortcut::Kind kind_of(const Inst& inst) {
  using Kind = Shortcut::Kind;
  const Role role = inst.form.info->role;
  if (inst.folded) return role == Role::kScalar ? Kind::kFolded : Kind::kNone;
  if (inst.from_allocator || uses_stream(inst) || inst.form.info->writes != 0) return Kind::kNone;
  if (role == Role::kCompute) return Kind::kCompute;
  return (role == Role::kLoad && !is_gather(inst)) || role == Role::kStore ? Kind::kAccess : Kind::kNone;
}

}  // namespace

Shortcut shortcut_of(const Inst& inst, bool enabled) {
  if (inst.step != Step::kRun) return {.kind = Shortcut::Kind::kControl};
  if (!enabled) return {};
  Shortcut shortcut{kind_of(inst), inst.binding.exec, 0, &inst};
  for (const std::vector<RegId>* registers : {&inst.in, &inst.out}) {
    for (const RegId reg : *registers) shortcut.registers |= register_bit(reg);
  }
  return shortcut;
}

std::vector<Shortcut> shortcuts_of(const Code& code, bool enabled) {
  std::vector<Shortcut> all;
  for (const Inst& inst : code.insts) all.push_back(shortcut_of(inst, enabled));
  return all;
}

}  // namespace aivsim
