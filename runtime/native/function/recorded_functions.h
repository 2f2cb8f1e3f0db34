// The vector functions of a launch. Each is lowered when a call of it ends, and again if a later call takes a
// way that is new.
#pragma once

#include "runtime/native/function/call_events.h"
#include "sim/stream/calls.h"

namespace aivsim::native {

struct RecordedFunction {
  SourceLoc loc;
  const char* instance = nullptr;
  std::vector<uintptr_t> callers{};  ///< For Scope.
  FlowGraph graph{};
  Unrolling unrolling{};
  /// Of its latest code.
  const Inst* begin = nullptr;
};

class RecordedFunctions {
 public:
  RecordedFunctions(const Nodes& nodes, GrowingCode& code, const Target& target)
      : nodes_(nodes), code_(code), target_(target) {}

  /// The one that begins there, or null.
  RecordedFunction* find(const Site& site) {
    const auto found = functions_.find(&site);
    return found == functions_.end() ? nullptr : &found->second;
  }
  /// Gives the one that is there already, if there is one.
  RecordedFunction& add(const Site& site, RecordedFunction&& function) {
    return functions_.try_emplace(&site, std::move(function)).first->second;
  }

  /// They are in `function.begin`'s code, and valid until the next call. Throws InputError or KernelFault if
  /// the chip cannot run the function.
  const CallEvents& events_of(RecordedFunction& function, const Tape& tape);

 private:
  const Nodes& nodes_;
  GrowingCode& code_;
  const Target& target_;
  std::unordered_map<const Site*, RecordedFunction> functions_;
  CallMemo<CallEvents> known_calls_;
  CallEvents latest_;
};

}  // namespace aivsim::native
