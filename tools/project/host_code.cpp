#include "tools/project/host_code.h"

#include "isa/base/strings.h"
#include "runtime/native/chip.h"
#include "sim/io/files.h"
#include "tools/driver/cache.h"
#include "tools/driver/compiler.h"
#include "tools/project/build.h"

namespace aivsim::project {
namespace {

using driver::operator+;  // NOLINT(misc-unused-using-decls): it misses the uses of an operator.

constexpr std::string_view kMain =
    "extern \"C\" int aivsim_serve_operator(int, char**);\n"
    "int main(int count, char** words) { return aivsim_serve_operator(count, words); }\n";

/// A source of an operator sees that operator's folders. Any other has the same flags in every project.
Words own_folders(const fs::path& source) {
  for (fs::path folder = source.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    const fs::path kernels = folder.parent_path() / "op_kernel";
    if (folder.filename() == "op_host" && fs::exists(kernels))
      return {"-I" + folder.string(), "-I" + kernels.string(), "-I" + folder.parent_path().string()};
  }
  return {};
}

/// The names of the tiling's fields, and the line of a crash, come from the debug information.
Words host_flags() { return {"-O0", "-g", "-w", "-ffunction-sections", "-c"}; }

/// A header that comes before every source. It is precompiled, once for all projects, which halves their
/// builds.
fs::path host_prelude(const Project& project) {
  const Words command = Words{project.driver} + host_flags();
  return kept(command, [&](const fs::path& header) {
    // clang remembers the file that it has precompiled, and `header` is about to be renamed.
    const fs::path lasting = driver::cached("operator_host.h", [](const fs::path& file) {
      replace_file(file, "#include \"aivsim/operator/host.h\"\n");
      return true;
    });
    fs::copy_file(lasting, header);
    const DriverRun run = run_driver(
        command + Words{"-x", "c++-header", lasting, "-o", fs::path(header).replace_extension("gch")}, true);
    if (!run.succeeded) refuse_build(project.driver, "it cannot compile aivsim's own headers", run.messages);
    return run.files_read;
  });
}

fs::path object_of(const Project& project, const std::string& prelude, const std::string& source) {
  const Words command = driver_command(project) + own_folders(source) + host_flags() +
                        Words{"-include", prelude, "-x", "host", source};
  return kept(command, [&](const fs::path& object) {
    const DriverRun run = run_driver(command + Words{"-o", object}, true);
    if (!run.succeeded) refuse_build(source, "it does not compile", run.messages);
    return run.files_read + Words{prelude};
  });
}

fs::path program_of(const Project& project) {
  const Words sources = host_sources(project);
  const fs::path prelude = host_prelude(project);
  Words objects(sources.size());
  in_parallel(sources.size(), [&](size_t i) { objects[i] = object_of(project, prelude, sources[i]); });
  const Words command = driver_command(project) + objects + Words{"-Wl,--gc-sections"};
  return kept(command, [&](const fs::path& program) {
    const driver::MemoryFile main(kMain);
    const DriverRun run = run_driver(command + Words{"-x", "host", main.path(), "-o", program}, false);
    if (!run.succeeded) refuse_build(project.folder + "/op_host", "it does not link", run.messages);
    return run.files_read + objects;
  });
}

Json tensors_json(const std::vector<Parameter>& parameters, const Operands& operands) {
  Json all = Json::array();
  for (size_t i = 0; i < operands.size(); ++i) {
    Json& list = all.emplace_back(Json::array());
    for (const Operand& tensor : operands[i]) {
      const Dims shape = tensor.shape.value_or(Dims());
      list.push_back({{"shape", shape},
                      {"origin_shape", tensor.origin_shape.value_or(shape)},
                      {"format", tensor.format},
                      {"origin_format", tensor.origin_format.value_or(tensor.format)},
                      {"type", tensor.type}});
      if (parameters[i].is_read && !tensor.bytes.empty()) list.back()["bytes"] = Json::binary(tensor.bytes);
    }
  }
  return all;
}

std::string cbor_of(const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

}  // namespace

HostCode::HostCode(const Project& project) : program_(program_of(project)) {
  const fs::path saved = kept({"describe", program_}, [&](const fs::path& file) {
    replace_file(
        file,
        cbor_of(
            ask({{"step", "describe"}}, "the operator's definition", project.folder + "/op_host").result));
    return Words{program_};
  });
  description_ = Json::from_cbor(driver::read_whole(saved));
}

HostCode::Answer HostCode::ask(const char* step, const Definition& definition, const Call& call,
                               const Config& config) const {
  const native::Chip chip = native::chip_of(config);
  const bool tiles = std::string_view(step) == "tile";
  return ask({{"step", step},
              {"chip",
               {chip.name, chip.cores, chip.clock_mhz, chip.ub_bytes, chip.usable_ub_bytes, chip.l2_bytes,
                chip.device_bytes}},
              {"type", definition.type},
              {"inputs", tensors_json(definition.inputs, call.inputs)},
              {"outputs", tensors_json(definition.outputs, call.outputs)},
              {"attributes", definition.attribute_values(call)}},
             fmt::format("for {}, the {} of {}", operands_text(call),
                         tiles ? "tiling function" : fmt::format("function that infers the {}", step),
                         definition.type),
             tiles ? definition.tiling_file : definition.file);
}

HostCode::Answer HostCode::ask(const Json& request, const std::string& function,
                               const std::string& file) const {
  const driver::MemoryFile input(cbor_of(request));
  const driver::MemoryFile reply;
  const driver::MemoryFile output;
  lseek(input.descriptor(), 0, SEEK_SET);
  const int status = driver::Process({program_, reply.path()},
                                     {input.descriptor(), output.descriptor(), output.descriptor()})
                         .wait();
  std::string printed = output.contents();
  printed.erase(printed.find_last_not_of('\n') + 1);
  Json answer = Json::from_cbor(reply.contents(), true, false);
  if (answer.is_discarded()) answer = {{"failure", fmt::format("ends its process, with status {}", status)}};
  if (answer.contains("result")) return {std::move(answer["result"]), printed};
  throw InputError({intern(answer.value("file", file)), answer.value("line", 0U)}, "{} {}{}{}", function,
                   answer["failure"].get<std::string>(), printed.empty() ? "" : "\n", printed);
}

}  // namespace aivsim::project
