#include "sim/timing/units/register_file.h"

namespace aivsim {

RegisterFile::RegisterFile(const sc_core::sc_module_name& name, CoreContext& core)
    : RegisterFile(
          name, core.config.vector.registers, core.config.vector.physical_registers,
          core.counters.declare({"vector_registers.renames", "registers", "Vector results given a register"}),
          core.counters.declare(
              {"vector_registers.stall_cycles", "cycles", "Dispatch waited for a free vector register"})) {}

RegisterFile::RegisterFile(const sc_core::sc_module_name& name, uint32_t names, uint32_t size,
                           uint64_t& renames, uint64_t& stall_cycles)
    : sc_module(name), names_(names), table_(this, size), renames_(renames), stall_cycles_(stall_cycles) {}

uint32_t RegisterFile::available(Cycle now, uint32_t wanted) {
  const uint32_t count = table_.free(now);
  if (count < wanted) ++stall_cycles_;
  return count;
}

[[gnu::flatten]] PhysicalRegister& RegisterFile::rename(Cycle now, uint32_t name) {
  ++renames_;
  return table_.rename(now, name);
}

MaskUnit::MaskUnit(const sc_core::sc_module_name& name, CoreContext& core)
    : RegisterFile(
          name, core.config.vector.mask_registers, core.config.vector.physical_masks,
          core.counters.declare({"mask_registers.renames", "registers", "Mask results given a register"}),
          core.counters.declare(
              {"mask_registers.stall_cycles", "cycles", "Dispatch waited for a free mask register"})),
      core_(core),
      spr_writes_(
          core.counters.declare({"mask_spr.writes", "instructions", "The scalar unit wrote the mask SPR"})),
      spr_reads_(
          core.counters.declare({"mask_spr.reads", "instructions", "A vector function read the mask SPR"})) {}

void MaskUnit::show_spr(Cycle now) const {
  if (core_.probe == nullptr) return;
  constexpr uint32_t kBits = 128;
  core_.probe->set("masks.spr", now, spr_ ? Sample::wide(*spr_, kBits) : Sample{"x", kBits});
  core_.probe->set("masks.counter_mode", now, Sample::number(counter_mode_ ? 1 : 0, 1));
}

void MaskUnit::begin_block(Cycle now) {
  spr_ = MaskSpr().bits;
  set_counter_mode(now, false);
}

void MaskUnit::write_spr(Cycle now, const std::optional<MaskSpr::Bits>& bits) {
  ++spr_writes_;
  spr_ = bits;
  show_spr(now);
}

void MaskUnit::set_counter_mode(Cycle now, bool is_on) {
  counter_mode_ = is_on;
  show_spr(now);
}

void MaskUnit::use(Cycle now, const Mask& mask) {
  if (core_.probe != nullptr)
    core_.probe->set_in_function("masks.in_use", now, Sample::wide(mask.words, kVectorBytes));
}

}  // namespace aivsim
