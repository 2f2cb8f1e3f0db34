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

DecodedCode::DecodedCode(const Code& code, const Config& config)
    : insts(code.insts.size()), chains(code.chains) {
  uint32_t functions = 0;
  Decoded* open_loop = nullptr;
  for (const Inst& inst : code.insts) {
    Decoded& decoded = insts[inst.id];
    decoded.inst = &inst;
    if (inst.step == Step::kBeginFunction) decoded.function = functions++;
    if (inst.step == Step::kLoopEnter && !inst.folded) open_loop = &decoded;
    if (inst.step == Step::kLoopNext && !inst.folded && open_loop != nullptr)
      std::exchange(open_loop, nullptr)->innermost = decoded.innermost = true;
    decoded.kind = kind_of(inst.form.info->role);
    if (timing_row(inst.form).empty()) continue;
    decode_registers(inst, config.vector.registers, decoded);
    const std::string name = config.timing_row_for(inst.form);
    const InstructionTiming& row = config.timing.at(name);
    decoded.row = static_cast<uint16_t>(std::find(rows.begin(), rows.end(), name) - rows.begin());
    if (decoded.row == rows.size()) rows.push_back(name);
    decoded.unit =
        static_cast<uint8_t>(std::find(kUnitNames.begin(), kUnitNames.end(), row.unit) - kUnitNames.begin());
    decoded.latency = static_cast<int32_t>(row.latency);
    decoded.interval = static_cast<int32_t>(row.interval);
    decoded.single_issue = row.single_issue;
    decode_forwarding(row, config.vector, decoded);
    decoded.switches = row.unit == "lnexp";
    decoded.indexed = inst.form.info->indexed;
  }
}

}  // namespace aivsim
