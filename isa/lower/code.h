// A kernel as machine instructions.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "isa/ir/program.h"
#include "isa/ops/inst.h"

namespace aivsim {

struct VectorFunction {
  SourceLoc loc;
  uint32_t begin = 0;  ///< Its Step::kBeginFunction or Step::kBeginThreads.
  uint32_t vector_registers = 0;
  uint32_t mask_registers = 0;
  uint32_t spills = 0;  ///< Instructions, not executions.
  uint32_t reloads = 0;
  uint32_t stack_bytes = 0;
  /// The place in Code::functions of an earlier one that is the same code on the device, fetched only once.
  std::optional<uint32_t> same_as{};
  /// The compiler may fuse it with its neighbours. See fusion.h.
  bool may_fuse = false;
};

struct Constant {
  uint32_t slot = 0;
  uint64_t bits = 0;
};

/// A buffer of UB that an Ascend C queue hands out, for the cures of races on it.
struct QueueBuffer {
  uint64_t address = 0;
  uint64_t bytes = 0;

  bool operator==(const QueueBuffer&) const = default;
};

struct Code {
  std::string name;
  SourceLoc loc;
  /// A front end may add to these and to `functions` during a launch, within the capacity that it reserved.
  std::vector<Inst> insts;
  std::vector<VectorFunction> functions;
  /// Scalars and align states are not allocated: each value has a slot of its own.
  std::vector<Value> values;
  std::vector<uint32_t> parameters;
  std::vector<Constant> constants;  ///< In order of slot.
  uint32_t align_slots = 0;
  /// Spilled values are kept in slots after the real registers, where a stray store cannot reach them.
  uint32_t vector_slots = 0;
  uint32_t mask_slots = 0;
  uint32_t chains = 0;  ///< One more than any Inst::pointer_chain or Inst::stream_chain.
  std::vector<QueueBuffer> queue_buffers{};
  /// All that the kernel declares at any time, so they may overlap.
  std::vector<UbBuffer> ub_buffers{};
  /// Those from here up are static arrays, which are placed from the top of UB down.
  uint64_t ub_arrays_begin = UINT64_MAX;
  SharedSources sources{};

  /// From its Step::kBeginFunction to its end.
  std::span<const Inst> function_at(uint32_t begin) const {
    return std::span(insts).subspan(begin, insts[begin].target - begin);
  }
};

/// What lowering needs to know of the chip.
struct Target {
  uint32_t vector_registers = 32;
  uint32_t mask_registers = 7;  ///< Those that the allocator may use.
  uint32_t hardware_loop_depth = 4;
  uint64_t stack_address = 0x3e000;
  uint64_t stack_bytes = 0x2000;
  std::string name;
  DTypeSet missing_types = 0;
  std::vector<const OpInfo*> missing_ops;
  bool schedules = true;
  bool fuses = true;
  /// Whether the kernel's own flags do. Only this is kept in the code, so a trace can be timed either way.
  bool allows_fusion = true;
};

/// Does to `entry` what the vendor's compiler would. Throws InputError for what the chip cannot run.
Code lower(const Program& program, const Function& entry, const Target& target = {});

/// A listing in the device's order, with allocated registers, spills, scalar work and the kind of each loop.
std::string disassemble(const Code& code, const Target& target = {});
/// An instruction's name there, such as `vcvt.f32.f16`.
std::string mnemonic(const Form& form);
/// One instruction of that listing.
std::string disassemble(const Code& code, const Inst& inst);

}  // namespace aivsim
