#include "sim/timing/vector/decoded.h"

#include <algorithm>
#include <utility>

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
}

}  // namespace

DecodedCode::DecodedCode(const Code& code, const Config& config) : code_(code), config_(config) {
  insts_.reserve(code.insts.capacity());
  decode_new();
}

void DecodedCode::decode_new() {
  Decoded* open_loop = nullptr;
  for (const Inst& inst : std::span(code_.insts).subspan(insts_.size())) {
    Decoded& decoded = insts_.emplace_back();
    decoded.inst = &inst;
    if (inst.step == Step::kBeginFunction) {
      decoded.function = functions_++;
      decoded.fetched = code_.functions[decoded.function].same_as.value_or(decoded.function);
    }
    if (inst.step == Step::kLoopEnter && !inst.folded) open_loop = &decoded;
    if (inst.step == Step::kLoopNext && !inst.folded && open_loop != nullptr)
      std::exchange(open_loop, nullptr)->innermost = decoded.innermost = true;
    decoded.kind = kind_of(inst.form.info->role);
    decoded.reads_spr = (inst.form.info->reads & state::kMaskSpr) != 0;
    if (timing_row(inst.form).empty()) continue;
    decode_registers(inst, config_.vector.registers, decoded);
    const std::string name = config_.timing_row_for(inst.form);
    const InstructionTiming& row = config_.timing.at(name);
    decoded.row = static_cast<uint16_t>(std::find(rows_.begin(), rows_.end(), name) - rows_.begin());
    if (decoded.row == rows_.size()) rows_.push_back(name);
    decoded.unit =
        static_cast<uint8_t>(std::find(kUnitNames.begin(), kUnitNames.end(), row.unit) - kUnitNames.begin());
    decoded.latency = static_cast<int32_t>(row.latency);
    longest_latency_ = std::max<uint32_t>(longest_latency_, row.latency);
    decoded.interval = static_cast<int32_t>(row.interval);
    decoded.single_issue = row.single_issue;
    decode_forwarding(row, config_.vector, decoded);
    decoded.switches = row.unit == "lnexp";
    decoded.indexed = inst.form.info->indexed;
  }
}

}  // namespace aivsim
