#include "tools/python/operators.h"

#include "tools/project/specs.h"

namespace aivsim::python {
namespace {

CallSpec spec_from(const Json& request) {
  CallSpec spec{request.at("name"), request.at("inputs"), request.at("outputs"), request.at("attributes")};
  for (const Json& array : request.at("arrays")) {
    const std::span<uint8_t> bytes = bytes_in(array);
    spec.arrays.push_back(
        {dtype_named(array.at("type").get<std::string>()), array.at("shape"), {bytes.begin(), bytes.end()}});
  }
  return spec;
}

/// Each gives false if a kernel faults.
bool call_built_in(const CallSpec& spec, std::vector<Tensor>& outputs) {
  SpecifiedCall specified(spec);
  try {
    specified.call.run();
  } catch (const CallFault&) {
    return false;
  }
  for (HostTensor* output : specified.call.outputs()) {
    if (output != nullptr) outputs.push_back(std::move(output->dense));
  }
  return true;
}

bool call_project(const CallSpec& spec, const Json& build, const Config& config,
                  std::vector<Tensor>& outputs) {
  const project::Operator built(project::resolved({.folder = spec.name,
                                                   .include_dirs = build.at("include"),
                                                   .sources = build.at("sources"),
                                                   .defines = build.at("defines"),
                                                   .driver = build.at("driver")},
                                                  build.at("file")));
  project::SpecifiedCall specified(built, spec, config);
  if (!built.launch(specified.call, built.tile(specified.call, config)).run(specified.call)) return false;
  for (std::vector<project::Operand>& list : specified.call.outputs) {
    for (project::Operand& operand : list) outputs.push_back(project::tensor_of(std::move(operand)));
  }
  return true;
}

}  // namespace

Json call_operator(const Json& request, const std::atomic<bool>& stop, std::vector<Tensor>& outputs) {
  RuntimeOptions options = rt::options_from(request.at("options").get<std::string>().c_str());
  options.launch.stop = &stop;
  const Config config = options.config();
  const CallSpec spec = spec_from(request);
  restart_runtime(options, config);
  const bool is_clean = project::names_project(spec.name)
                            ? call_project(spec, request.at("build"), config, outputs)
                            : call_built_in(spec, outputs);
  Json answer = summary_of(*rt::Locked());
  restart_runtime({}, config);
  answer["faulted"] = !is_clean;
  answer["outputs"] = Json::array();
  for (const Tensor& output : outputs) {
    answer["outputs"].push_back({{"type", name_of(output.type)},
                                 {"shape", output.shape},
                                 {"address", reinterpret_cast<uintptr_t>(output.bytes.data())}});
  }
  return answer;
}

}  // namespace aivsim::python
