// Scripts whose lines have call stacks, as those of a compiled kernel do.
#pragma once

#include "tests/support/script.h"

namespace aivsim::testing {

inline CallFrame library_frame(std::string_view function, uint32_t line = 1) {
  return {function, "inc/api.h", line, 9, true};
}
inline CallFrame user_frame(std::string_view function, uint32_t line) {
  return {function, "src/k.asc", line, 9};
}

/// A call of `api` on `line` of Process, which the kernel calls on line `from`.
inline SourceLoc call_of(std::string_view api, uint32_t line, uint32_t from = 90) {
  return intern({library_frame("aivsim::ascendc::helper"), library_frame(api, 40),
                 user_frame("Process", line), user_frame("kernel", from)});
}

/// Runs a script as if its lines called these functions. Line 1 of the kernel has no stack.
inline LaunchResult run_as_calls(const std::vector<std::pair<std::string, std::string_view>>& lines,
                                 const LaunchOptions& options = {},
                                 const std::vector<QueueBuffer>& queued = {}) {
  Script script;
  for (const auto& line : lines) script.push_back(line.first);
  Code code = lower_text(kernel_of(script));
  const auto add_stack = [&](SourceLoc& loc) {
    if (loc.line >= 2 && loc.line - 2 < lines.size()) loc = call_of(lines[loc.line - 2].second, loc.line);
  };
  for (Inst& inst : code.insts) add_stack(inst.form.loc);
  for (VectorFunction& function : code.functions) add_stack(function.loc);
  code.queue_buffers = queued;
  Bytes bytes(kScriptGmBytes);
  Buffers memory;
  const std::vector<uint64_t> arguments{memory.add("%gm", bytes)};
  return launch(code, config_with(), memory, arguments, options);
}

inline std::string first_message(const LaunchResult& result) { return result.diagnostics.at(0).message; }

}  // namespace aivsim::testing
