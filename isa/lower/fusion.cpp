#include "isa/lower/fusion.h"

#include <algorithm>
#include <span>

#include "isa/ops/context.h"

namespace aivsim {
namespace {

bool prevents_fusion(const Inst& inst) {
  const OpInfo& info = *inst.form.info;
  return inst.step == Step::kBranchUnless || inst.step == Step::kJump ||
         (inst.step == Step::kLoopEnter && !inst.hardware_loop) || info.role == Role::kMemBar ||
         info.role == Role::kScalarMemory || info.indexed || inst.stream_chain != kNoChain;
}

}  // namespace

void mark_fusable(Code& code) {
  for (VectorFunction& function : code.functions) {
    const std::span insts = code.function_at(function.begin);
    function.may_fuse = std::none_of(insts.begin(), insts.end(), prevents_fusion) &&
                        std::count_if(insts.begin(), insts.end(),
                                      [](const Inst& inst) { return inst.step == Step::kLoopEnter; }) <= 1;
  }
}

bool separates_functions(const Inst& inst) {
  const OpInfo& info = *inst.form.info;
  if (inst.step == Step::kRun) return info.role == Role::kScalarMemory;
  return info.name != "pto.barrier" || inst.form.attrs[0] != static_cast<int64_t>(Pipe::kVector);
}

bool may_join_previous(const Code& code, size_t function) {
  if (function == 0 || !code.functions[function - 1].may_fuse || !code.functions[function].may_fuse)
    return false;
  return std::none_of(code.insts.begin() + code.insts[code.functions[function - 1].begin].target,
                      code.insts.begin() + code.functions[function].begin, separates_functions);
}

bool is_shared_when_fused(const Inst& inst) {
  if (inst.step == Step::kLoopEnter || inst.step == Step::kLoopNext) return true;
  const auto is_scalar = [](RegId reg) { return reg.file == RegFile::kScalar; };
  return inst.form.info->role == Role::kCompute && std::all_of(inst.in.begin(), inst.in.end(), is_scalar) &&
         std::any_of(inst.out.begin(), inst.out.end(), [](RegId reg) { return reg.file == RegFile::kMask; });
}

}  // namespace aivsim
