#include "sim/timing/vector/decoded.h"

#include <algorithm>
#include <utility>

#include "isa/lower/schedule.h"

namespace aivsim {
namespace {

UopKind kind_of(Role role) {
  switch (role) {
    case Role::kCompute: return UopKind::kCompute;
    case Role::kLoad: return UopKind::kLoad;
    case Role::kStore: return UopKind::kStore;
    case Role::kMemBar: return UopKind::kBarrier;
    default: return UopKind::kScalar;
  }
}

void decode_registers(const Inst& inst, uint32_t first_mask, Decoded& decoded) {
  const auto number = [&](RegId reg) {
    return static_cast<uint16_t>(reg.index + (reg.file == RegFile::kMask ? first_mask : 0));
  };
  for (const RegId reg : inst.in) {
    if (reg.file == RegFile::kVector || reg.file == RegFile::kMask)
      decoded.sources[decoded.source_count++] = number(reg);
  }
  for (const RegId reg : inst.out) {
    if (reg.file != RegFile::kVector && reg.file != RegFile::kMask) continue;
    decoded.results[decoded.result_count++] = number(reg);
    ++(reg.file == RegFile::kVector ? decoded.vector_results : decoded.mask_results);
  }
}

void decode_forwarding(const InstructionTiming& row, const Config::Vector& config, Decoded& decoded) {
  decoded.reader = row.slow_operands ? Decoded::kSlow : Decoded::kOrdinary;
  if (decoded.kind == UopKind::kStore) decoded.reader = Decoded::kStore;
  std::array leads{row.slow_result ? config.slow_forward_lead : config.forward_lead, config.slow_forward_lead,
                   config.store_lead};
  if (decoded.kind == UopKind::kLoad) leads = {config.load_lead, config.load_lead, config.load_store_lead};
  for (size_t reader = 0; reader < leads.size(); ++reader)
    decoded.forwarding[reader] =
        static_cast<int32_t>(std::max<int64_t>(config.forward_minimum, int64_t{row.latency} - leads[reader]));
  if (decoded.kind != UopKind::kCompute) return;
  const int32_t ordinary = decoded.chain_forwarding = decoded.forwarding[Decoded::kOrdinary];
  decoded.wakes_early = ordinary < static_cast<int32_t>(config.wakeup_cycles);
  if (decoded.unit != kAddUnit || row.slow_operands || row.slow_result) return;
  const auto accumulated =
      std::max<int64_t>(config.forward_minimum, int64_t{row.latency} - config.accumulate_lead);
  decoded.accumulate_gain = static_cast<int32_t>(std::max<int64_t>(ordinary - accumulated, 0));
}

bool flushes_stream(const Decoded& decoded) {
  const Inst& inst = *decoded.inst;
  return decoded.kind == UopKind::kStore && inst.stream_chain != kNoChain &&
         std::none_of(inst.out.begin(), inst.out.end(),
                      [](RegId reg) { return reg.file == RegFile::kAlign; });
}

/// `function` is in the source's order.
void decode_loops(std::span<Decoded> function) {
  std::vector<Decoded*> open;
  const Decoded* latest = nullptr;
  // A loop of one trip makes no events, so the next instruction takes over its scalars.
  uint32_t moves = 0;
  for (Decoded& decoded : function) {
    const Inst& inst = *decoded.inst;
    moves += inst.scalars.moves;
    if (inst.folded) continue;
    decoded.scalars = inst.scalars;
    decoded.scalars.moves = std::exchange(moves, 0);
    if (inst.step == Step::kLoopEnter) latest = open.emplace_back(&decoded);
    if (inst.step != Step::kLoopNext || open.empty()) continue;
    open.back()->innermost = decoded.innermost = open.back() == latest;
    decoded.scalars.pointers = open.back()->scalars.pointers;
    open.pop_back();
  }
}

}  // namespace

DecodedCode::DecodedCode(const Code& code, const Config& config)
    : code_(code), config_(config), target_(config.target()) {
  insts_.reserve(code.insts.capacity());
  decode_new();
}

void DecodedCode::decode_new() {
  const std::span added = std::span(code_.insts).subspan(insts_.size());
  for (const Inst& inst : added) {
    Decoded& decoded = insts_.emplace_back();
    decoded.inst = &inst;
    decoded.kind = kind_of(inst.form.info->role);
    decoded.reads_spr = (inst.form.info->reads & state::kMaskSpr) != 0;
    if (!timing_row(inst.form).empty()) decode_row(decoded);
    decoded.scalar_cycles = scalar_cycles_of(inst);
    follow_loads(decoded);
  }
  for (const Inst& inst : added) {
    if (inst.step != Step::kBeginFunction && inst.step != Step::kBeginThreads) continue;
    Decoded& first = insts_[inst.id];
    first.function = functions_++;
    first.fetched = code_.functions[first.function].same_as.value_or(first.function);
    if (inst.step == Step::kBeginFunction) decode_function(inst);
  }
}

void DecodedCode::follow_loads(Decoded& decoded) {
  const Inst& inst = *decoded.inst;
  loaded_.resize(code_.values.size());
  const auto is_scalar = [](RegId reg) { return reg.file == RegFile::kScalar; };
  decoded.is_chained = std::any_of(inst.in.begin(), inst.in.end(),
                                   [&](RegId reg) { return is_scalar(reg) && loaded_[reg.index]; });
  for (const RegId reg : inst.out) {
    if (is_scalar(reg))
      loaded_[reg.index] = decoded.is_chained || inst.form.info->role == Role::kScalarMemory;
  }
}

uint32_t DecodedCode::scalar_cycles_of(const Inst& inst) const {
  if (inst.step == Step::kBeginFunction || inst.step == Step::kBeginThreads)
    return config_.scalar.function_cycles;
  const ScalarWork work = inst.form.info->work;
  if (work == ScalarWork::kDivide) return inst.has_constant_divisor ? 0 : config_.scalar.divide_cycles;
  return work == ScalarWork::kFloat ? config_.scalar.float_cycles : 0;
}

void DecodedCode::decode_row(Decoded& decoded) {
  const Form& form = decoded.inst->form;
  const std::string name = config_.timing_row_for(form);
  const InstructionTiming& row = config_.timing.at(name);
  decoded.row = static_cast<uint16_t>(std::find(rows_.begin(), rows_.end(), name) - rows_.begin());
  if (decoded.row == rows_.size()) rows_.push_back(name);
  decoded.unit =
      static_cast<uint8_t>(std::find(kUnitNames.begin(), kUnitNames.end(), row.unit) - kUnitNames.begin());
  decoded.latency = static_cast<int32_t>(row.latency);
  longest_latency_ = std::max<uint32_t>(longest_latency_, row.latency);
  decoded.interval = static_cast<int32_t>(row.interval);
  decoded.adder_cycles = static_cast<int32_t>(row.adder_cycles);
  decoded.single_issue = row.single_issue;
  decode_forwarding(row, config_.vector, decoded);
  if (flushes_stream(decoded))
    decoded.chain_forwarding =
        std::max<int32_t>(1, static_cast<int32_t>(config_.vector.stream_restart_cycles));
  decoded.switches = row.unit == "lnexp";
  decoded.indexed = form.info->indexed;
  if (decoded.kind != UopKind::kCompute || row.steps == 1) return;
  decoded.steps = row.steps;
  decoded.chains = std::min(row.chains, row.steps - 1);
}

void DecodedCode::decode_function(const Inst& begin) {
  Decoded& first = insts_[begin.id];
  first.may_fuse = config_.compiler.fuse_functions && code_.functions[first.function].may_fuse;
  const std::span<const Inst> function = code_.function_at(begin.id);
  decode_loops(std::span(insts_).subspan(begin.id, function.size()));

  std::vector<Decoded*> block;
  const auto end_block = [&] {
    if (!std::is_sorted(block.begin(), block.end())) {
      for (uint32_t place = 0; place < block.size(); ++place) {
        block[place]->place = place;
        block[place]->block_size = static_cast<uint32_t>(block.size());
      }
    }
    block.clear();
  };
  // A block ends where all that stood before that place in the source has come.
  uint32_t position = begin.id;
  uint32_t highest = 0;
  for (const Inst& inst : scheduled(function, target_)) {
    Decoded& decoded = insts_[inst.id];
    if (decoded.row != 0) decode_registers(inst, config_.vector.registers, decoded);
    if (is_schedulable(inst)) block.push_back(&decoded);
    highest = std::max(highest, inst.id);
    if (highest == position++) end_block();
  }
}

}  // namespace aivsim
