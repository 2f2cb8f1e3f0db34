// Puts the calls to runtime/native/stubs.cpp into one function.
#pragma once

#include "tools/driver/authors.h"
#include "tools/driver/host_state.h"

namespace aivsim::driver {

/// Whole lines of text, by the line of the assembly that they replace.
using LineEdits = std::map<size_t, std::string>;

/// Throws SourceError.
void add_hooks(const Assembly& assembly, const Authors& authors, const HostState& host_state,
               const Assembly::Function& function, bool has_threads, LineEdits& edits);

/// What threads need to know of a step. runtime/native/threads/sites.h is the other side.
struct ThreadMarks {
  uint32_t rank = 0;
  /// Of a loop's label: a rank after all of that loop, at which the lanes gather for each trip. Otherwise 0.
  uint32_t trip_rank = 0;
  uint32_t alignment = 1;
  bool follows_load = false;
  bool is_volatile = false;
};

/// An instruction of a function, or a label that may be jumped to.
struct Step {
  size_t at = 0;
  std::string text;
  /// Without its colon. Empty for an instruction.
  std::string_view label;
  Instruction instruction;
  /// Its line of source, or a neighbour's if the compiler gives none.
  Place place{};
  uint32_t frame = 0;
  /// Whether it is neither aivsim's code nor there to make the frame.
  bool is_counted = false;
  /// The counts for the work hook before it, which it has unless both are 0.
  uint32_t linear = 0;
  uint32_t other = 0;
  /// Of `other`, as ThreadWork in isa/ops/op_info.h numbers them.
  uint32_t kind = 0;
  ThreadMarks marks{};
};

/// Fills in the counts, so that each instruction is counted once and no loop of the user's is without a hook.
void count_work(std::vector<Step>& steps);

void mark_for_threads(std::vector<Step>& steps, const Authors& authors);
/// The same lines, with the marks after each call, in the operand of a `nop`.
std::string with_marks(const std::string& lines, const ThreadMarks& marks);
/// Sets ThreadMarks::follows_load. `steps` are in the order of their ranks.
void follow_loads(const std::vector<Step*>& steps);

/// For a conversion from a float to an integer, which saturates in a thread, lines that do it in a stub.
std::optional<std::string> with_saturation(const Instruction& instruction, LineKind line);

/// The lines that do what the instruction does, at the addresses that the runtime gives. Empty if they would
/// be the instruction itself, and nothing if its use of memory is unknown.
std::optional<std::string> with_checked_access(const Instruction& instruction, LineKind line);

}  // namespace aivsim::driver
