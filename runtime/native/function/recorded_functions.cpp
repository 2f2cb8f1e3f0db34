#include "runtime/native/function/recorded_functions.h"

#include "runtime/native/function/program.h"
#include "runtime/native/sharing.h"

namespace aivsim::native {

const CallEvents& RecordedFunctions::events_of(RecordedFunction& function, const Tape& tape) {
  const FunctionCall::Digest of_tape = digest_of(std::as_bytes(std::span(tape.tokens)));
  const auto key = [&] { return FunctionCall::Digest{of_tape[0] ^ address_of(function.begin), of_tape[1]}; };
  if (const CallEvents* known = find_or_take_turn([&] { return known_calls_.find(key()); })) return *known;

  Path path = follow(tape, nodes_, function.graph, function.unrolling);
  if (function.graph.has_changed) {
    const Program program = program_of(statements_of(function.graph), function.loc);
    function.begin = &code_.add_function(lower(program, program.functions[0], target_), function.instance);
    function.graph.has_changed = false;
  }
  const std::span<const Inst> insts(function.begin, function.begin->target - function.begin->id);
  latest_ = events_along(std::move(path), tape, nodes_, insts);
  if (tape.is_cut) return latest_;
  known_calls_.is_full() ? flush_other_blocks() : hold_other_blocks();
  known_calls_.add(key(), latest_, latest_.bytes());
  return latest_;
}

}  // namespace aivsim::native
