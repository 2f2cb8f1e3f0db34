#include "runtime/acl/launches.h"

#include "isa/base/strings.h"
#include "sim/output/report/writers.h"

namespace aivsim::rt {
namespace {

RunArgument run_argument_of(const BoundArgument& argument) {
  if (!argument.range) return argument.value;
  const Range& range = *argument.range;
  // The address is aligned as it is on the device, where that decides faults and the lines that a copy
  // touches.
  const uint64_t start = range.allocation ? range.begin - range.allocation->data() : 0;
  HostBuffer buffer{{range.begin, range.bytes},
                    range.name,
                    argument.value,
                    static_cast<uint32_t>(start % kDeviceAlignment),
                    1,
                    range.written()};
  if (range.allocation && range.allocation->placed_at)
    buffer.placed_at = *range.allocation->placed_at + start;
  return buffer;
}

std::vector<Range> ranges_of(const Call& call) {
  std::vector<Range> ranges;
  for (const BoundLaunch& bound : call.launches) {
    for (const BoundArgument& argument : bound.arguments) {
      if (argument.range) ranges.push_back(*argument.range);
    }
  }
  return ranges;
}

Fault fault_of(const std::string& name, const LaunchResult& result, bool werror) {
  Fault fault;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.severity != Severity::kError && !(werror && diagnostic.severity == Severity::kWarning))
      continue;
    if (fault.status == ACL_SUCCESS) {
      const bool hangs = diagnostic.severity == Severity::kError &&
                         (diagnostic.kind == kinds::kDeadlock || diagnostic.kind == kinds::kInstructionLimit);
      fault = {hangs ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION,
               fmt::format("{} faulted in kernel @{} ({})", name, printable(result.kernel), diagnostic.kind)};
    }
    fault.message += "\n" + format_diagnostic(diagnostic);
  }
  return fault;
}

LaunchResult run_bound(const BoundLaunch& bound, const Settings& settings, const LaunchOptions& options) {
  if (bound.run) return bound.run(settings, options);
  std::vector<RunArgument> arguments;
  for (const BoundArgument& argument : bound.arguments) arguments.push_back(run_argument_of(argument));
  return run_kernel(*bound.code, settings.config, arguments, options);
}

void warm_up_call(const Call& call, const Settings& settings, ChipHistory& history) {
  std::vector<std::span<uint8_t>> memory;
  for (const Range& range : ranges_of(call)) memory.emplace_back(range.begin, range.bytes);
  warm_up(settings.options.launch, history, memory, [&](LaunchOptions options) {
    for (const BoundLaunch& bound : call.launches) {
      options.blocks = bound.blocks;
      if (run_bound(bound, settings, options).faulted()) return;
    }
  });
}

void run_call(State& state, Queue& queue, const Call& call) {
  const Settings& settings = *state.settings();
  if (settings.options.warm) warm_up_call(call, settings, state.history);
  const size_t row = state.ledger.add_call(call.name, call.operands);
  state.reported = false;
  for (const BoundLaunch& bound : call.launches) {
    LaunchOptions options = settings.options.launch;
    options.blocks = bound.blocks;
    options.label = {call.name, call.operands, bound.code && call.name != bound.code->name,
                     true,      bound.tiling,  settings.options.warm};
    options.history = &state.history;
    if (!state.outputs) state.outputs.emplace(settings.options.outputs);
    if (state.stream_order.is_recording())
      options.on_gm_access = [&](const Span& span, const uint8_t* first) {
        state.stream_order.touch(first, {span.stride, span.bytes, span.rows, span.write, span.atomic});
      };
    options.listeners = state.outputs->listeners();
    LaunchRecord record{call.name, call.operands, queue.handle, 0, run_bound(bound, settings, options)};
    record.time_us = microseconds(record.result.cycles, settings.config);
    state.cycle += record.result.cycles;
    for (const Diagnostic& diagnostic : record.result.diagnostics) state.announce(diagnostic);
    const Fault fault = fault_of(call.name, record.result, settings.options.werror);
    add_launch(queue.cost, record);
    state.ledger.add({std::move(record), queue.id, row});
    if (fault.status != ACL_SUCCESS) throw Refusal(fault.status, "{}", fault.message);
  }
  for (const auto& step : call.afterwards) step();
}

}  // namespace

void check_launch(const Code& code, uint64_t blocks, size_t arguments) {
  require_block_count(blocks);
  if (arguments != code.parameters.size())
    throw InputError(code.loc, "@{} takes {} arguments, but got {}", printable(code.name),
                     code.parameters.size(), arguments);
}

void queue_call(State& state, Queue& queue, Call call) {
  Task task{call.name, {}, {}};
  task.uses = ranges_of(call);
  task.run = [&state, call = std::move(call)](Queue& own) { run_call(state, own, call); };
  state.submit(queue, std::move(task));
}

}  // namespace aivsim::rt
