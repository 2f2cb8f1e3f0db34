#include "runtime/acl/state.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

#include <unistd.h>

#include "isa/base/strings.h"
#include "isa/ops/scalar/print.h"
#include "sim/io/files.h"
#include "sim/output/report/writers.h"

namespace aivsim::rt {
namespace {

constexpr const char* kFailureKind = "failed-call";

// Nothing here is ever destroyed, because the destructors of a program's own statics may still call us.
struct Shared {
  std::mutex mutex;
  State state;
};
Shared& shared() {
  static auto* const instance = new Shared;
  return *instance;
}

thread_local std::array<char, 4096> recent_error;
thread_local bool has_recent_error = false;

/// A forked child must not repeat its parent's report.
pid_t reporting_process = 0;

}  // namespace

RuntimeOptions options_from(const char* text) {
  RuntimeOptions options = parse_runtime_options(text);
  std::vector<std::string> taken{options.config_name};
  for (const std::string& path : options.output_paths()) {
    require_writable(path);
    for (const std::string& other : taken) {
      if (same_file(path, other))
        throw InputError({}, "{} would replace the config or another output", printable(path));
    }
    taken.push_back(path);
  }
  // The program may change its directory.
  if (options.report) options.report = std::filesystem::absolute(*options.report);
  if (options.outputs.ub_dump)
    options.outputs.dump_folder = std::filesystem::absolute(options.outputs.dump_folder);
  for (std::string* path : options.outputs.paths()) {
    if (!path->empty()) *path = std::filesystem::absolute(*path);
  }
  return options;
}

Locked::Locked() : lock_(shared().mutex), state_(shared().state) {}

aclrtContext& current_context() {
  thread_local aclrtContext context = nullptr;
  return context;
}

Fault current_fault(int otherwise) {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return {refusal.status(), refusal.what()};
  } catch (const InputError& error) {
    return {otherwise,
            error.loc().file.empty() ? error.what() : to_string(error.loc()) + ": " + error.what()};
  } catch (const std::bad_alloc&) {
    return {otherwise == ACL_ERROR_INTERNAL_ERROR ? ACL_ERROR_BAD_ALLOC : otherwise, "out of memory"};
  } catch (const std::exception& error) {
    return {otherwise, error.what()};
  } catch (...) {
    return {otherwise, "an unknown exception"};
  }
}

int fail(const char* call, int otherwise) noexcept {
  int status = otherwise;
  try {
    const Fault fault = current_fault(otherwise);
    status = fault.status;
    std::snprintf(recent_error.data(), recent_error.size(), "%s: %s", call, fault.message.c_str());
    has_recent_error = true;
    // A kernel's diagnostics follow the first line, and have been printed.
    const std::string summary = fault.message.substr(0, fault.message.find('\n'));
    Locked()->announce(
        {Severity::kError, kFailureKind, fmt::format("{} returns {}: {}", call, status, summary), {}});
  } catch (...) {  // With no memory for a message, the status must do.
  }
  return last_status() = status;
}

int& last_status() noexcept {
  thread_local int status = ACL_SUCCESS;
  return status;
}

const char* take_recent_error() noexcept {
  return std::exchange(has_recent_error, false) ? recent_error.data() : nullptr;
}

State::State(const RuntimeOptions& options, Config config, MessageSink sink) : sink_(std::move(sink)) {
  adopt(options, std::move(config));
}

void State::adopt(const RuntimeOptions& options, Config config) {
  Target target = config.target();
  settings_ = std::make_shared<Settings>(Settings{options, std::move(config), std::move(target)});
}

const std::shared_ptr<const Settings>& State::settings() {
  if (settings_) return settings_;
  const char* text = std::getenv("AIVSIM_OPTIONS");
  try {
    const RuntimeOptions options = options_from(text == nullptr ? "" : text);
    adopt(options, options.config());
  } catch (const InputError&) {
    throw Refusal(ACL_ERROR_INVALID_PARAM, "AIVSIM_OPTIONS: {}", current_fault(0).message);
  }
  wants_table_ = text != nullptr;
  // Statics that exist by now outlive the handler, and the report needs the pools of file names and stacks.
  intern("");
  intern(std::vector<CallFrame>(1));
  reporting_process = getpid();
  std::atexit(at_exit);
  return settings_;
}

void State::at_exit() {
  if (getpid() != reporting_process) return;
  api_call("exit", [](State& state) {
    // Whatever the tasks would write to may be gone by now.
    size_t dropped = 0;
    for (const auto& queue : state.streams()) {
      dropped += queue->pending().size();
      queue->drop_all();
    }
    if (state.sink_) return;
    if (dropped != 0) {
      state.announce(
          {Severity::kWarning,
           kinds::kMisuse,
           fmt::format("the program ends with work that nothing waited for, so it never ran (tasks: {})",
                       dropped),
           {}});
    }
    if (!state.reported) state.report("exit");
  });
}

void State::print(const std::string& text) const {
  if (!sink_) {
    std::fprintf(stderr, "%s\n", text.c_str());
  } else if (*sink_) {
    (*sink_)(text);
  }
}

/// A launch has removed its own.
bool State::is_silenced(const Diagnostic& diagnostic) const {
  std::vector<Diagnostic> one{diagnostic};
  if (settings_ && diagnostic.locations.empty())
    remove_silenced(one, settings_->options.launch.silences, true);
  return one.empty();
}

void State::announce(const Diagnostic& diagnostic) {
  if (is_silenced(diagnostic)) return;
  const bool is_new = ledger.add(diagnostic);
  if (is_new || diagnostic.severity == Severity::kError || diagnostic.kind == kPrintKind)
    print(format_diagnostic(diagnostic));
}

void State::warn(std::string_view call, const std::string& message, const char* kind) {
  const Diagnostic warning{Severity::kWarning, kind, fmt::format("{}: {}", call, message), {}};
  if (settings()->options.werror && !is_silenced(warning))
    throw Refusal(ACL_ERROR_RT_PARAM_INVALID, "{} (--werror)", message);
  announce(warning);
}

aclrtContext State::create_context() {
  settings();
  return current_context() = handles.add(std::make_shared<DeviceContext>(DeviceContext{create_stream()}));
}

void State::set_device() {
  if (device_users == 0) device_context = create_context();
  ++device_users;
  current_context() = device_context;
}

DeviceContext& State::context() const {
  if (const auto found = handles.find<DeviceContext>(current_context())) return *found;
  throw Refusal(ACL_ERROR_RT_CONTEXT_NULL,
                "this thread has no context; call aclrtSetDevice or aclrtSetCurrentContext");
}

std::shared_ptr<Queue> State::create_stream() {
  std::erase_if(streams_, [](const auto& queue) { return queue.expired(); });
  auto queue = std::make_shared<Queue>();
  queue->id = ++streams_made_;
  streams_.push_back(queue);
  return queue;
}

std::shared_ptr<Queue> State::stream(aclrtStream handle) const {
  return handle == nullptr ? context().null_stream : handles.get<Queue>(handle, "the stream");
}

std::vector<std::shared_ptr<Queue>> State::streams() {
  std::vector<std::shared_ptr<Queue>> live;
  for (const auto& queue : streams_) {
    if (!queue.expired()) live.push_back(queue.lock());
  }
  return live;
}

/// With one stream at work, which is usual, nothing is recorded.
void State::run_recorded(const Task& task, Queue& queue, const StreamClock& clock) {
  const auto all = streams();
  const auto is_other_at_work = [&](const auto& other) {
    return other.get() != &queue && !other->pending().empty();
  };
  if (!settings()->options.launch.check ||
      (!stream_order.has_records() && std::none_of(all.begin(), all.end(), is_other_at_work)))
    return task.run(queue);
  stream_order.begin(task, queue.id, clock);
  try {
    task.run(queue);
  } catch (...) {
    stream_order.abandon();
    throw;
  }
  if (const std::string race = stream_order.end(); !race.empty()) warn(task.name, race, kinds::kRace);
}

uint64_t State::submit(Queue& queue, Task task) {
  merge_into(queue.clock, stream_order.known_to_host());
  ++queue.clock[queue.id];
  if (task.uses.empty()) return queue.push(std::move(task));
  Task recorded{task.name, task.uses, {}};
  recorded.run = [this, task = std::move(task), clock = queue.clock](Queue& own) {
    run_recorded(task, own, clock);
  };
  return queue.push(std::move(recorded));
}

void State::learn(const StreamClock& finished) {
  const auto all = streams();
  stream_order.learn(finished, std::all_of(all.begin(), all.end(),
                                           [](const auto& queue) { return queue->pending().empty(); }));
}

void State::synchronize(Queue& queue) {
  queue.run_all();
  learn(queue.clock);
  const Fault fault = std::exchange(queue.fault, {});
  if (fault.status != ACL_SUCCESS) throw Refusal(fault.status, "{}", fault.message);
}

void State::synchronize_all() {
  Queue first;
  const auto all = streams();
  for (const auto& queue : all) queue->run_all();
  for (const auto& queue : all) {
    if (first.fault.status == ACL_SUCCESS) first.fault = queue->fault;
    queue->fault = {};
    merge_into(first.clock, queue->clock);
  }
  synchronize(first);
}

std::string State::pending_use(const Range& range) {
  for (const auto& queue : streams()) {
    for (const Task& task : queue->pending()) {
      for (const Range& use : task.uses) {
        if (use.overlaps(range)) return fmt::format("{}, which uses it as {}", task.name, use.name);
      }
    }
  }
  return {};
}

void State::report(std::string_view when) {
  const Settings& chosen = *settings();
  reported = true;
  std::vector<std::string> leaks = handles.census(device_context);
  for (const Side side : {Side::kDevice, Side::kHost}) {
    if (memory.count(side) == 0) continue;
    leaks.push_back(fmt::format("{} {} ({} bytes)", memory.count(side),
                                side == Side::kDevice ? "aclrtMalloc" : "aclrtMallocHost",
                                memory.bytes(side)));
  }
  if (!leaks.empty())
    announce({Severity::kNote, kinds::kLeak, fmt::format("not released at {}: {}", when, join(leaks)), {}});
  if (wants_table_) {
    std::fflush(stdout);
    std::fputs(table_of(ledger, chosen.config).c_str(), stderr);
  }
  if (chosen.options.report) replace_file(*chosen.options.report, json_of(ledger, chosen.config));
  if (!sink_) std::fputs(finish_outputs().c_str(), stderr);
}

std::string State::finish_outputs() {
  if (!outputs) outputs.emplace(settings()->options.outputs);
  return std::exchange(outputs, std::nullopt)->finish();
}

}  // namespace aivsim::rt

void aivsim::restart_runtime(const RuntimeOptions& options, Config config, MessageSink sink) {
  const rt::Locked state;
  *state = {options, std::move(config), std::move(sink)};
  state->set_device();
  rt::take_recent_error();
  rt::last_status() = ACL_SUCCESS;
}

std::string aivsim::finish_outputs() { return rt::Locked()->finish_outputs(); }

void* aivsim::lend_to_device(std::span<uint8_t> bytes) {
  return rt::Locked()->memory.add(rt::Side::kDevice, std::make_shared<rt::Allocation>(bytes));
}
