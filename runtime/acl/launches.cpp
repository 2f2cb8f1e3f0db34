#include "runtime/acl/launches.h"

#include <algorithm>

#include "isa/base/strings.h"
#include "sim/output/report/writers.h"

namespace aivsim::rt {
namespace {

constexpr size_t kNamesShown = 3;

/// Arguments whose bytes overlap become one buffer, so that the checker and the L2 see them as the same.
std::vector<uint64_t> map_arguments(const std::vector<BoundArgument>& arguments, Buffers& buffers) {
  std::vector<uint64_t> values;
  std::vector<size_t> pointers;
  for (const BoundArgument& argument : arguments) {
    if (argument.range) pointers.push_back(values.size());
    values.push_back(argument.value);
  }
  const auto range = [&](size_t argument) -> const Range& { return *arguments[argument].range; };
  std::sort(pointers.begin(), pointers.end(), [&](size_t a, size_t b) {
    return std::pair(number_of_address(range(a).begin), range(a).bytes) <
           std::pair(number_of_address(range(b).begin), range(b).bytes);
  });
  struct Group {
    Range whole;
    std::vector<size_t> members{};
  };
  std::vector<Group> groups;
  for (const size_t argument : pointers) {
    if (groups.empty() || !groups.back().whole.overlaps(range(argument))) groups.push_back({range(argument)});
    Group& group = groups.back();
    group.whole.bytes = std::max<uint64_t>(group.whole.bytes, range(argument).end() - group.whole.begin);
    group.members.push_back(argument);
  }
  // In the order of the parameters, so that nothing depends on where the host put the memory.
  for (Group& group : groups) std::sort(group.members.begin(), group.members.end());
  std::sort(groups.begin(), groups.end(),
            [](const Group& a, const Group& b) { return a.members < b.members; });
  for (const Group& group : groups) {
    std::vector<std::string> names;
    for (const size_t argument : group.members) {
      const std::string& name = range(argument).name;
      if (names.size() < kNamesShown && std::find(names.begin(), names.end(), name) == names.end())
        names.push_back(name);
    }
    const Range& whole = group.whole;
    // The address is aligned as it is on the device, where that decides faults and the lines that a copy
    // touches.
    const uint64_t skew = whole.allocation ? (whole.begin - whole.allocation->data()) % kDeviceAlignment : 0;
    const uint64_t base = buffers.add(join(names, " and "), {whole.begin, whole.bytes}, skew);
    for (const size_t argument : group.members)
      values[argument] += base + (range(argument).begin - whole.begin);
  }
  return values;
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

LaunchResult run_code(const BoundLaunch& bound, const Settings& settings, const LaunchOptions& options) {
  Buffers buffers;
  const std::vector<uint64_t> values = map_arguments(bound.arguments, buffers);
  return launch(*bound.code, settings.config, buffers, values, options);
}

void run_call(State& state, Queue& queue, const Call& call) {
  const Settings& settings = *state.settings();
  const size_t row = state.ledger.add_call(call.name, call.operands);
  state.reported = false;
  for (const BoundLaunch& bound : call.launches) {
    LaunchOptions options = settings.options.launch;
    options.blocks = bound.blocks;
    options.label = {call.name, call.operands, bound.code && call.name != bound.code->name};
    if (!state.outputs) state.outputs.emplace(settings.options.outputs);
    options.listeners = state.outputs->listeners();
    LaunchRecord record{call.name, call.operands, queue.handle, 0,
                        bound.run ? bound.run(settings, options) : run_code(bound, settings, options)};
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

void check_blocks(int64_t blocks, const SourceLoc& loc) {
  if (blocks < 1 || blocks > static_cast<int64_t>(kMaxBlocks))
    throw InputError(loc, "the number of blocks must be from 1 to {}, not {}", kMaxBlocks, blocks);
}

void check_launch(const Code& code, uint64_t blocks, size_t arguments) {
  check_blocks(static_cast<int64_t>(blocks));
  if (arguments != code.parameters.size())
    throw InputError(code.loc, "@{} takes {} arguments, but got {}", printable(code.name),
                     code.parameters.size(), arguments);
}

void queue_call(State& state, Queue& queue, Call call) {
  Task task{call.name, {}, {}};
  for (const BoundLaunch& bound : call.launches) {
    for (const BoundArgument& argument : bound.arguments) {
      if (argument.range) task.uses.push_back(*argument.range);
    }
  }
  task.run = [&state, call = std::move(call)](Queue& own) { run_call(state, own, call); };
  queue.push(std::move(task));
}

}  // namespace aivsim::rt
