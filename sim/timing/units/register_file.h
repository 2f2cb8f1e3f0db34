// The vector registers and the mask unit. They rename and release; the executor has the values.
#pragma once

#include "sim/timing/units/rename_table.h"

namespace aivsim {

class RegisterFile : public sc_core::sc_module, public virtual RegisterFileInterface {
 public:
  /// The vector registers.
  RegisterFile(const sc_core::sc_module_name& name, CoreContext& core);

  std::span<PhysicalRegister* const> begin_function(Cycle now) override { return table_.reset(now, names_); }
  uint32_t available(Cycle now, uint32_t wanted) override;
  PhysicalRegister& rename(Cycle now, uint32_t name) override;
  void release(Cycle now, PhysicalRegister& freed) override { table_.release(now, freed); }
  uint32_t in_use(Cycle now) override { return table_.in_use(now); }
  void describe(StateWords& state) const override { table_.describe(state); }

 protected:
  RegisterFile(const sc_core::sc_module_name& name, uint32_t names, uint32_t size, uint64_t& renames,
               uint64_t& stall_cycles);

 private:
  uint32_t names_;
  RenameTable table_;
  uint64_t& renames_;
  uint64_t& stall_cycles_;
};

/// The mask registers and the mask SPR.
class MaskUnit : public RegisterFile, public MaskUnitInterface {
 public:
  MaskUnit(const sc_core::sc_module_name& name, CoreContext& core);

  void begin_block(Cycle now) override;
  void write_spr(Cycle now, const std::optional<MaskSpr::Bits>& bits) override;
  void set_counter_mode(Cycle now, bool is_on) override;
  void read_spr() override { ++spr_reads_; }
  void use(Cycle now, const Mask& mask) override;

  /// As of the scalar unit's latest write. Its bits are empty if that had no value.
  const std::optional<MaskSpr::Bits>& spr() const { return spr_; }
  bool is_in_counter_mode() const { return counter_mode_; }

 private:
  void show_spr(Cycle now) const;

  CoreContext& core_;
  std::optional<MaskSpr::Bits> spr_ = MaskSpr().bits;
  bool counter_mode_ = false;
  uint64_t& spr_writes_;
  uint64_t& spr_reads_;
};

}  // namespace aivsim
