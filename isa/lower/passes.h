// The steps of lowering, in order.
#pragma once

#include "isa/lower/code.h"
#include "isa/ops/context.h"

namespace aivsim {

/// The most that inlining may make.
inline constexpr size_t kMaxOperations = 2'000'000;

/// Each throws InputError if the chip lacks it.
void require_on_chip(const Form& form, const Target& target);
void require_on_chip(const Type& type, const SourceLoc& loc, const Target& target);

/// A copy of `entry` without calls, sections, bitcasts, nested vector scopes or scope arguments.
Function flatten(const Program& program, const Function& entry, const Target& target);

/// Whether no vector function may hold it.
bool stands_outside_functions(const OpInfo& info);
/// Wraps vector operations that stand outside a vector scope in new ones, and checks what is in each.
void form_vector_scopes(Function& function);

enum class Hoisting : uint8_t { kScalars, kScalarsAndMasks, kEverything };
/// Moves pure operations out of the loops of `region` that do not change them.
void hoist_invariants(Region& region, const Function& function, Hoisting what);

/// An instruction or a label, before jumps are resolved and registers allocated.
struct Line {
  Inst inst{};
  bool is_label = false;  ///< Then, as for a jump, `inst.target` is the label's number.
  bool is_copy = false;
  /// Values that cross this edge of the control flow in their registers.
  std::vector<RegId> leaving{};
  std::vector<RegId> entering{};
};

/// Replaces the values in one vector function by registers, adding spills and dropping needless copies.
void allocate_registers(std::vector<Line>& lines, const Target& target, VectorFunction& function);

/// Instructions that only lowering makes.
Inst make_copy(RegId to, RegId from, const SourceLoc& loc);
/// A spill or reload of `reg` to the register slot `slot`, timed as an access to `address`.
Inst make_stack_access(bool spill, RegId reg, uint32_t slot, uint64_t address, const SourceLoc& loc);
/// What one of those touches.
Span stack_span_of(const Inst& access);
Inst make_stack_barrier(bool spill, const SourceLoc& loc);

}  // namespace aivsim
