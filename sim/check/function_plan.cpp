#include "sim/check/function_plan.h"

#include <map>
#include <set>

namespace aivsim {
namespace {

bool is_scalar_load(const Inst& inst) {
  return inst.form.info->role == Role::kScalarMemory && !inst.out.empty();
}

/// For each scalar slot, the results of the function's scalar loads that its value may come from. This is
/// read off the code, because the stream leaves folded scalar instructions out.
std::map<uint32_t, std::set<uint32_t>> scalar_sources(std::span<const Inst> body) {
  std::map<uint32_t, std::set<uint32_t>> sources;
  for (const Inst& inst : body) {
    if (is_scalar_load(inst)) sources[inst.out[0].index] = {inst.out[0].index};
  }
  for (bool grew = !sources.empty(); grew;) {
    grew = false;
    for (const Inst& inst : body) {
      for (const RegId from : inst.in) {
        const auto known = sources.find(from.index);
        if (from.file != RegFile::kScalar || known == sources.end()) continue;
        for (const RegId to : inst.out) {
          if (to.file != RegFile::kScalar) continue;
          for (const uint32_t load : known->second) grew = sources[to.index].insert(load).second || grew;
        }
      }
    }
  }
  return sources;
}

class Planner {
 public:
  Planner(FunctionPlan& plan, const Inst& begin, std::span<const Inst> body)
      : plan_(plan), begin_(begin), sources_(scalar_sources(body)) {}

  FunctionPlan::Step step_of(const Inst& inst) {
    using Action = FunctionPlan::Action;
    const Role role = inst.form.info->role;
    if (inst.step != Step::kRun || inst.folded) return {};
    if (role == Role::kMemBar)
      return {inst.from_allocator ? Action::kNothing : Action::kBarrier, mem_bar_of(inst.form)};
    const bool accesses =
        !inst.from_allocator && (role == Role::kLoad || role == Role::kStore || role == Role::kScalarMemory);
    const std::set<uint32_t> inputs = inputs_of(inst);
    const std::set<uint32_t> outputs = outputs_of(inst);
    if (!accesses && outputs.empty()) return {};
    const FunctionPlan::Step step{
        accesses ? Action::kAccess : Action::kFlow, {},
        static_cast<uint16_t>(inputs.size()),       static_cast<uint16_t>(outputs.size()),
        static_cast<uint32_t>(plan_.clocks.size()), static_cast<uint32_t>(plan_.memory_ops.size())};
    plan_.clocks.insert(plan_.clocks.end(), inputs.begin(), inputs.end());
    plan_.clocks.insert(plan_.clocks.end(), outputs.begin(), outputs.end());
    if (accesses) add_memory_op(inst);
    return step;
  }

 private:
  uint32_t clock_of(RegFile file, uint32_t index) {
    const auto [entry, added] = clocks_.try_emplace({file, index}, plan_.clock_count);
    if (added) ++plan_.clock_count;
    return entry->second;
  }

  /// All states of one unaligned stream share a clock, as they share a register.
  uint32_t clock_of(const Inst& inst, RegId reg) {
    return clock_of(reg.file, reg.file == RegFile::kAlign ? inst.stream_chain : reg.index);
  }

  /// A spilled value keeps its clock in its stack slot.
  uint32_t stack_clock(const Inst& inst, RegId reg) {
    return clock_of(reg.file, static_cast<uint32_t>(inst.form.attrs[0]));
  }

  std::set<uint32_t> inputs_of(const Inst& inst) {
    if (inst.from_allocator && inst.in.empty()) return {stack_clock(inst, inst.out[0])};
    std::set<uint32_t> inputs;
    for (const RegId reg : inst.in) {
      if (reg.file != RegFile::kScalar) {
        inputs.insert(clock_of(inst, reg));
      } else if (const auto loads = sources_.find(reg.index); loads != sources_.end()) {
        for (const uint32_t load : loads->second) inputs.insert(clock_of(RegFile::kScalar, load));
      }
    }
    return inputs;
  }

  std::set<uint32_t> outputs_of(const Inst& inst) {
    if (inst.from_allocator && inst.out.empty()) return {stack_clock(inst, inst.in[0])};
    std::set<uint32_t> outputs;
    for (const RegId reg : inst.out) {
      if (reg.file != RegFile::kScalar || is_scalar_load(inst)) outputs.insert(clock_of(inst, reg));
    }
    return outputs;
  }

  void add_memory_op(const Inst& inst) {
    const bool scalar = inst.form.info->role == Role::kScalarMemory;
    const bool write = scalar ? !is_scalar_load(inst) : inst.form.info->role == Role::kStore;
    const uint32_t kind = (scalar ? 2 : 0) + (write ? 1 : 0);
    plan_.memory_ops.push_back({{&inst, &begin_, Pipe::kVector, scalar ? inst.form.space : Space::kUb, write},
                                kind,
                                write ? kind : plan_.columns++});
  }

  FunctionPlan& plan_;
  const Inst& begin_;
  std::map<uint32_t, std::set<uint32_t>> sources_;
  std::map<std::pair<RegFile, uint32_t>, uint32_t> clocks_;
};

}  // namespace

FunctionPlan::FunctionPlan(const Code& code, const Inst& begin) : first_id(begin.id + 1) {
  const std::span<const Inst> body = code.function_at(begin.id).subspan(1);
  Planner planner(*this, begin, body);
  for (const Inst& inst : body) steps.push_back(planner.step_of(inst));
}

}  // namespace aivsim
