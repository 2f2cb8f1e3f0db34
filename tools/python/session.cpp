#include "tools/python/session.h"

#include "isa/base/strings.h"
#include "sim/io/sources.h"
#include "sim/io/tensor_file.h"
#include "sim/output/report/writers.h"

namespace aivsim::python {
namespace {

Json diagnostics_json(const std::vector<Diagnostic>& diagnostics) {
  Json all = Json::array();
  for (const Diagnostic& diagnostic : diagnostics) {
    Json locations = Json::array();
    for (const SourceLoc& loc : diagnostic.locations)
      locations.push_back(Json::array({loc.file, loc.line, loc.column}));
    all.push_back({{"severity", name_of(diagnostic.severity)},
                   {"kind", diagnostic.kind},
                   {"message", diagnostic.message},
                   {"locations", locations},
                   {"count", diagnostic.count},
                   {"text", format_diagnostic(diagnostic)}});
  }
  return all;
}

RunArgument argument_from(const Json& given, const KernelSignature::Parameter& parameter) {
  const bool is_struct = parameter.struct_bytes != 0;
  if (given.is_string() == (is_struct || is_gm_pointer(parameter.type)))
    throw InputError({}, "expected {}", given.is_string() ? "an array" : "a number");
  if (given.is_string()) return read_scalar(given.get<std::string>(), parameter.type);
  const std::span<uint8_t> bytes = bytes_in(given);
  if (is_struct && bytes.size() != parameter.struct_bytes)
    throw InputError({}, "the array has {} bytes", bytes.size());
  if (const std::optional<DType> type = find_dtype(given.value("type", ""));
      type && !is_struct && !suits(*type, parameter.type.element))
    throw InputError({}, "the array holds {}", name_of(*type));
  HostBuffer buffer{.bytes = bytes, .name = given.value("name", ""), .granule = given.value("granule", 1U)};
  if (given.contains("place"))
    buffer.placed_at =
        rt::kFirstPlace + given.at("place").get<uint64_t>() / rt::kDeviceAlignment * rt::kDeviceAlignment;
  return buffer;
}

std::vector<RunArgument> arguments_from(const Json& given, const KernelSignature& kernel) {
  if (given.size() != kernel.parameters.size())
    throw InputError(kernel.loc, "{} takes {} arguments, but got {}", printable(kernel.name),
                     kernel.parameters.size(), given.size());
  std::vector<RunArgument> arguments;
  for (const KernelSignature::Parameter& parameter : kernel.parameters) {
    try {
      arguments.push_back(argument_from(given[arguments.size()], parameter));
    } catch (const InputError& error) {
      throw InputError(kernel.loc, "argument {} ({}: {}): {}", arguments.size() + 1,
                       printable(parameter.name), parameter.type_text, error.what());
    }
  }
  return arguments;
}

}  // namespace

std::span<uint8_t> bytes_in(const Json& array) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return {reinterpret_cast<uint8_t*>(array.at("address").get<uintptr_t>()), array.at("bytes").get<size_t>()};
}

Json Session::chip() { return {{"cores", state_.settings()->config.chip.cores}}; }

Json Session::load(const Json& request) {
  const Config& config = state_.settings()->config;
  const std::string path = request.at("path");
  const std::string entry = request.value("entry", "");
  const auto flags = request.value("flags", std::vector<std::string>());
  std::string warnings;
  if (request.contains("text")) {
    Code code = lower_kernel(request.at("text").get<std::string>(), path, entry, config);
    const auto generators = std::make_shared<Sources>();
    for (const auto& [name, text] : request.value("sources", std::map<std::string, std::string>()))
      generators->files[name].text = std::make_shared<const std::string>(text);
    code.sources = merged(code.sources, generators);
    kernels_.emplace_back(std::move(code));
  } else if (is_compiled_source(path)) {
    const CompiledKernel compiled = compile_kernel(path, entry, flags, request.at("driver"));
    kernels_.emplace_back(compiled);
    warnings = compiled.warnings;
  } else if (flags.empty()) {
    kernels_.emplace_back(lower_kernel_file(path, entry, config));
  } else {
    throw InputError({intern(path)},
                     "macros and folders of headers are for a kernel in Ascend C, named *.asc or *.cpp");
  }
  const KernelSignature signature = kernels_.back().signature();
  std::vector<std::string> names;
  for (const KernelSignature::Parameter& parameter : signature.parameters) names.push_back(parameter.name);
  return {{"kernel", kernels_.size() - 1}, {"parameters", names}, {"warnings", warnings}};
}

Json Session::launch(const Json& request, const std::atomic<bool>& stop) {
  const KernelFile& kernel = kernels_.at(request.at("kernel"));
  const KernelSignature signature = kernel.signature();
  const std::vector<RunArgument> arguments = arguments_from(request.at("arguments"), signature);
  require_block_count(request.at("blocks").get<int64_t>(), signature.loc);
  rt::BoundLaunch bound{nullptr, request.at("blocks")};
  bound.run = [&](const rt::Settings& settings, LaunchOptions options) {
    options.stop = &stop;
    return kernel.run(settings.config, arguments, options);
  };
  rt::Queue queue;
  const std::string name = signature.name.substr(signature.name.starts_with('@') ? 1 : 0);
  rt::queue_call(state_, queue, {name, request.at("operands"), {bound}});
  queue.run_all();
  if (queue.cost.launches == 0) throw InputError({}, "{}", queue.fault.message);
  return {{"faulted", queue.fault.status != ACL_SUCCESS},
          {"time_us", queue.cost.time_us},
          {"diagnostics", diagnostics_json(state_.ledger.history().back().record.result.diagnostics)}};
}

Json Session::close() { return summary_of(state_); }

Json summary_of(rt::State& state) {
  const rt::Settings& settings = *state.settings();
  const rt::Ledger& ledger = state.ledger;
  const std::string report = json_of(ledger, settings.config);
  if (settings.options.report) replace_file(*settings.options.report, report);
  const std::string table = table_of(ledger, settings.config);
  return {{"report", report},
          {"table", table},
          {"text", ledger.total().launches == 1
                       ? terminal_report(ledger.history().back().record.result, settings.config)
                       : table},
          {"views", state.finish_outputs()},
          {"diagnostics", diagnostics_json(ledger.total().sum.diagnostics)}};
}

}  // namespace aivsim::python
