#include "tools/sweep/job.h"

#include "isa/base/strings.h"
#include "kernels/host/specs.h"
#include "runtime/acl/session.h"
#include "sim/arguments.h"
#include "sim/io/tensor_text.h"
#include "sim/output/report/profile.h"
#include "sim/output/report/writers.h"
#include "sim/output/trace/reader.h"
#include "sim/replay.h"
#include "tools/sweep/digest.h"

namespace aivsim::sweep {
namespace {

using Kind = Workload::Kind;

std::string unsaved(const std::string& spec) {
  if (spec.starts_with("inout:")) return "in" + spec.substr(spec.find(':'));
  return spec.starts_with("out:") && spec.rfind(':') > 3 ? "zero" + spec.substr(spec.rfind(':')) : spec;
}

std::vector<std::string> input_shapes(const Call& call) {
  std::vector<std::string> shapes;
  for (size_t i = 0; i < call.values.size(); ++i) {
    if (!call.entry().reads(call.entry().parameters[i].name)) continue;
    if (const auto* tensor = std::get_if<HostTensor>(&call.values[i]))
      shapes.push_back(type_and_shape(tensor->dense));
    if (const auto* list = std::get_if<std::vector<HostTensor>>(&call.values[i])) {
      for (const HostTensor& tensor : *list) shapes.push_back(type_and_shape(tensor.dense));
    }
  }
  return shapes;
}

/// The first line of the first finding of the gravest kind.
std::string cause_in(const std::vector<LaunchResult>& launches) {
  for (const Severity severity : {Severity::kError, Severity::kWarning}) {
    for (const LaunchResult& launch : launches) {
      for (const Diagnostic& diagnostic : launch.diagnostics) {
        if (diagnostic.severity == severity) return split(format_diagnostic(diagnostic), "\n").front();
      }
    }
  }
  return {};
}

Outcome outcome_of(const std::vector<LaunchResult>& launches, const Config& config) {
  Outcome outcome{Status::kOk, cause_in(launches)};
  std::array<double, kPipeCount> busy{};
  double core_cycles = 0;
  const LaunchResult* longest = nullptr;
  for (const LaunchResult& launch : launches) {
    if (launch.faulted()) return {Status::kFaulted, outcome.cause};
    outcome.cycles += launch.cycles;
    outcome.instructions += launch.instructions;
    outcome.bytes_in += launch.bytes_in;
    outcome.bytes_out += launch.bytes_out;
    outcome.warnings += launch.count(Severity::kWarning);
    core_cycles += static_cast<double>(launch.cycles * launch.cores);
    for (size_t pipe = 0; pipe < busy.size(); ++pipe)
      busy[pipe] += static_cast<double>(launch.pipes[pipe].busy);
    if (longest == nullptr || launch.cycles > longest->cycles) longest = &launch;
  }
  outcome.time_us = microseconds(outcome.cycles, config);
  if (outcome.cycles == 0 || longest == nullptr) return outcome;
  for (size_t pipe = 0; pipe < busy.size(); ++pipe)
    outcome.busy[pipe] = rounded_share(busy[pipe] / core_cycles);
  outcome.assumed = rounded_share(assumed_share(*longest));
  const Bottleneck limit = bottleneck_of(*longest, config);
  outcome.bottleneck = limit.cause;
  outcome.bottleneck_at = limit.cause.empty() ? "" : short_place(limit.loc);
  outcome.bound = limit.bound;
  return outcome;
}

}  // namespace

Job::Job(Workload workload, const Study& study) : workload_(std::move(workload)) {
  for (std::string& spec : workload_.specs) spec = workload_.is_program() ? spec : unsaved(spec);
  for (std::string& type : workload_.outputs) type = is_project() && type == "null" ? type : ":" + type;
  if (is_project() ? !workload_.knobs.empty() : !workload_.build_file.empty())
    throw InputError(
        {}, "`build` is for an operator project, and `tile`, `buffers` and `unroll` for a built-in operator");
  const auto knob = [&](const char* name, uint64_t most, uint64_t usual) {
    const auto given = workload_.knobs.find(name);
    if (given == workload_.knobs.end() || given->second == "auto") return usual;
    const uint64_t count = parse_number<uint64_t>(given->second).value_or(0);
    if (count < 1 || count > most)
      throw InputError({}, "{} must be `auto` or a whole number from 1 to {}, not '{}'", name, most,
                       printable(given->second));
    return count;
  };
  const auto tuned = [&](const char* name) { return static_cast<int64_t>(knob(name, INT32_MAX, 0)); };
  options_.launch.blocks = knob("blocks", kMaxBlocks, 1);
  options_.launch.check = study.check;
  options_.warm = study.warm;
  if (study.warm && (workload_.is_program() || workload_.kind == Kind::kTrace))
    throw InputError({}, "`warm` is for kernels and operators; a program or a trace has its own launches");
  options_.launch.max_instructions = study.max_instructions;
  options_.tuning = {tuned("tile"), tuned("buffers"), tuned("unroll")};
}

std::string Job::identity() const {
  std::string text = std::to_string(static_cast<int>(workload_.kind));
  for (const std::vector<std::string>& list :
       {{workload_.subject, workload_.entry, workload_.build_file, workload_.problem},
        workload_.specs,
        workload_.outputs,
        workload_.attributes,
        workload_.flags,
        workload_.reads}) {
    for (const std::string& part : list) text += fmt::format(" {}:{}", part.size(), part);
    text += ';';
  }
  return text;
}

std::string Job::tuning() const {
  const Tuning& tuning = options_.tuning;
  return fmt::format("{} {} {} {} {} {}{}", options_.launch.blocks, options_.launch.check,
                     options_.launch.max_instructions, tuning.tile_elements, tuning.buffers, tuning.unroll,
                     options_.warm ? " warm" : "");
}

KernelFile Job::kernel(const Config& config, const CompiledKernel& compiled) const {
  return compiled.library.empty() ? KernelFile(lower_kernel_file(workload_.subject, workload_.entry, config))
                                  : KernelFile(compiled);
}

bool Job::is_project() const {
  return workload_.kind == Kind::kOperator && project::names_project(workload_.subject);
}

project::Operator Job::project_operator() const {
  return project::Operator(project::resolved({workload_.subject}, workload_.build_file));
}

CallSpec Job::call_spec(const std::vector<std::string>& specs) const {
  return {workload_.subject, specs, workload_.outputs, workload_.attributes};
}

std::string Job::tiling_digest(const Config& config) const {
  try {
    const project::Operator op = project_operator();
    const project::Tiling tiling =
        op.tile(project::SpecifiedCall(op, call_spec(workload_.specs), config).call, config);
    return fmt::format("{} {} {} {}", tiling.library.filename().string(), tiling.blocks,
                       tiling.report.workspace_bytes,
                       digest_of(std::string(tiling.bytes.begin(), tiling.bytes.end())));
  } catch (const InputError& error) {
    return error.what();
  }
}

Job::Needs Job::check_with(const std::vector<std::string>& specs, const Config& config) const {
  if (is_project()) {
    const project::SpecifiedCall specified(project_operator(), call_spec(specs), config);
    std::vector<std::string> parts = workload_.attributes;
    parts.insert(parts.begin(), project::operands_text(specified.call));
    return {join(parts, " "), specified.input_paths};
  }
  if (workload_.kind == Kind::kOperator) {
    const SpecifiedCall specified(call_spec(specs));
    std::vector<std::string> parts = input_shapes(specified.call);
    for (const auto* more : {&workload_.attributes, &workload_.outputs})
      parts.insert(parts.end(), more->begin(), more->end());
    return {join(parts, " "), specified.input_paths};
  }
  if (workload_.kind == Kind::kTrace) {
    trace::Reader reader(workload_.subject);
    while (reader.next().kind != trace::Item::Kind::kEnd) {
      if (!reader.header().whole)
        throw InputError({}, "the trace is an excerpt, and a replay needs a whole one");
    }
    return {workload_.subject, {workload_.subject}};
  }
  const CompiledKernel compiled = is_compiled_source(workload_.subject)
                                      ? compile_kernel(workload_.subject, workload_.entry, workload_.flags)
                                      : CompiledKernel();
  if (compiled.library.empty() && !workload_.flags.empty())
    throw InputError({}, "`defines` and `flags` are for a kernel in Ascend C");
  const Arguments arguments(kernel(config, compiled).signature(), specs);
  std::vector<std::string> shapes;
  std::vector<std::string> files{workload_.subject};
  for (const Arguments::Buffer& buffer : arguments.buffers()) {
    shapes.push_back(type_and_shape(buffer.tensor));
    if (!buffer.path.empty()) files.push_back(buffer.path);
  }
  return {join(shapes, " "), files, compiled};
}

Job::Needs Job::check(const Config& config) const {
  if (workload_.is_program())
    return {workload_.problem.empty() ? join(workload_.specs, " ") : workload_.problem, workload_.reads};
  // Zeros are made much faster, but an error should quote what the user wrote.
  std::vector<std::string> zeros = workload_.specs;
  for (std::string& spec : zeros) {
    if (spec.starts_with("rand:")) spec.replace(0, 4, "zero");
  }
  try {
    return check_with(zeros, config);
  } catch (const InputError&) {
    if (zeros == workload_.specs) throw;
    return check_with(workload_.specs, config);
  }
}

std::vector<LaunchResult> Job::launches(const Config& config, const Needs& needs) const {
  std::vector<LaunchResult> results;
  if (workload_.kind == Kind::kKernel) {
    const KernelFile file = kernel(config, needs.compiled);
    Arguments arguments(file.signature(), workload_.specs);
    results.push_back(file.run_with_flags(config, arguments.values(), options_));
  } else if (workload_.kind == Kind::kTrace) {
    replay_trace(workload_.subject, config, options_.launch,
                 [&](const LaunchLabel&, LaunchResult result) { results.push_back(std::move(result)); });
  } else if (is_project()) {
    const project::Operator op = project_operator();
    project::SpecifiedCall specified(op, call_spec(workload_.specs), config);
    restart_runtime(options_, config);
    op.launch(specified.call, op.tile(specified.call, config)).run(specified.call);
    for (LaunchRecord& record : recent_launches()) results.push_back(std::move(record.result));
  } else {
    SpecifiedCall specified(call_spec(workload_.specs));
    restart_runtime(options_, config);
    try {
      specified.call.run();
    } catch (const CallFault&) {
      return {total_cost().sum};
    }
    for (LaunchRecord& record : recent_launches()) results.push_back(std::move(record.result));
    if (results.size() != total_cost().launches) return {total_cost().sum};
  }
  return results;
}

Outcome Job::run(const Config& config, const Needs& needs) const {
  try {
    return outcome_of(launches(config, needs), config);
  } catch (const InputError& error) {
    return {Status::kRefused, (error.loc().file.empty() ? "" : to_string(error.loc()) + ": ") + error.what()};
  } catch (const Refusal& refusal) {
    return {Status::kRefused, refusal.what()};
  } catch (const std::bad_alloc&) {
    return {Status::kCrashed, "out of memory"};
  }
}

}  // namespace aivsim::sweep
