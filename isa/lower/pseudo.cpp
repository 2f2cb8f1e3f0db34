#include "isa/lower/passes.h"
#include "isa/ops/context.h"
#include "isa/ops/table.h"

namespace aivsim {
namespace {

Inst make_inst(const OpInfo& info, const SourceLoc& loc) {
  Inst inst;
  inst.form.info = &info;
  inst.form.loc = loc;
  inst.binding = bind(inst.form);
  return inst;
}

/// The first attribute is the register slot, and the second the address.
template <bool Spill>
void access_stack(Context& x) {
  const RegId reg = Spill ? x.inst->in[0] : x.inst->out[0];
  const auto move = [&](auto* file) {
    file[Spill ? x.attr(0) : reg.index] = file[Spill ? reg.index : x.attr(0)];
  };
  x.touch(stack_span_of(*x.inst));
  reg.file == RegFile::kVector ? move(x.vectors) : move(x.masks);
}

}  // namespace

Inst make_copy(RegId to, RegId from, const SourceLoc& loc) {
  static const OpInfo scalar{
      .name = "copy", .syntax = "%from:O -> O", .role = Role::kScalar, .exec = [](Context& x) {
        x.out_s() = x.s(0);
      }};
  static const OpInfo align{
      .name = "copy", .syntax = "%from:A -> A", .flow = Flow::kMove, .exec = [](Context& x) {
        x.out_align() = x.align(0);
      }};
  const std::array<const OpInfo*, 4> by_file{&scalar, &op_named("pto.vmov"), &op_named("aiv.pmov"), &align};
  Inst inst = make_inst(*by_file[static_cast<size_t>(to.file)], loc);
  inst.folded = to.file == RegFile::kScalar || to.file == RegFile::kAlign;
  inst.form.slots = {0};
  inst.in = {from};
  inst.out = {to};
  return inst;
}

Inst make_stack_access(bool spill, RegId reg, uint32_t slot, uint64_t address, const SourceLoc& loc) {
  static const OpInfo store{.name = "spill",
                            .syntax = "%value:O",
                            .role = Role::kStore,
                            .timing = "vsts",
                            .flow = Flow::kMove,
                            .exec = access_stack<true>};
  static const OpInfo load{.name = "reload",
                           .syntax = "-> O",
                           .role = Role::kLoad,
                           .timing = "vlds",
                           .flow = Flow::kMove,
                           .exec = access_stack<false>};
  Inst inst = make_inst(spill ? store : load, loc);
  inst.from_allocator = true;
  inst.form.attrs = {slot, static_cast<int64_t>(address), kAbsent};
  if (spill) inst.form.slots = {0};
  (spill ? inst.in : inst.out) = {reg};
  return inst;
}

Span stack_span_of(const Inst& access) {
  const bool spill = access.out.empty();
  const bool vector = (spill ? access.in : access.out)[0].file == RegFile::kVector;
  return {.address = static_cast<uint64_t>(access.form.attrs[1]),
          .bytes = static_cast<uint32_t>(vector ? sizeof(VReg) : sizeof(Mask)),
          .write = spill};
}

Inst make_stack_barrier(bool spill, const SourceLoc& loc) {
  Inst inst = make_inst(op_named("pto.mem_bar"), loc);
  inst.from_allocator = true;
  inst.form.attrs[0] = find_token(inst.form.info->attrs[0], spill ? "VLD_VST" : "VST_VLD");
  return inst;
}

}  // namespace aivsim
