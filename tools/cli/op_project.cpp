// `aivsim op PROJECT_DIR`.
#include "sim/io/tensor_file.h"
#include "tools/cli/op.h"
#include "tools/project/aclnn.h"

namespace aivsim {
namespace {

std::vector<Tensor> outputs_of(const project::Call& call) {
  std::vector<Tensor> tensors;
  for (const std::vector<project::Operand>& list : call.outputs) {
    for (const project::Operand& operand : list) tensors.push_back(project::tensor_of(operand));
  }
  return tensors;
}

std::vector<Expectations::Subject> named_outputs(const std::vector<std::string>& names,
                                                 const std::vector<Tensor>& tensors) {
  std::vector<Expectations::Subject> subjects;
  for (size_t i = 0; i < tensors.size(); ++i) subjects.push_back({names[i], &tensors[i], true});
  return subjects;
}

int run_project(Command& command, OpOptions& op, const project::Project& project) {
  const Config config = op.config();
  const project::Operator built(project);
  project::SpecifiedCall specified(built, op.spec, config);
  std::vector<Source> sources = op.expectations.sources();
  sources.push_back({op.build_file, "the build file"});
  for (const std::string& path : specified.input_paths) sources.push_back({path, "an input", true});
  require_own_files(op, specified.output_paths, sources);
  op.expectations.load(named_outputs(specified.output_names, outputs_of(specified.call)));

  const project::Tiling tiling = built.tile(specified.call, config);
  if (!tiling.printed.empty()) command.log.warn("{}", tiling.printed);
  command.log.debug("compiled to {}", tiling.library.string());
  const project::Launch launch = built.launch(specified.call, tiling);
  const OpRun run = run_in_runtime(op, config, command.terminal, [&] { return launch.run(specified.call); });
  if (!announce(command, run)) return kExitFaulted;

  const std::vector<Tensor> outputs = outputs_of(specified.call);
  FileBatch batch;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!specified.output_paths[i].empty()) add_tensor(batch, specified.output_paths[i], outputs[i]);
  }
  batch.commit();
  return show_result(command, op, run, named_outputs(specified.output_names, outputs));
}

}  // namespace

int project_command(Command& command, OpOptions& op) {
  const auto refuse = [&](std::initializer_list<const char*> names, std::string_view why) {
    Flags flags;
    for (const char* name : names) flags.add_options()(name, "");
    command.refuse(flags, why);
  };
  refuse({"verify", "emit-pto", "tile", "buffers", "unroll"}, "is for a built-in operator");
  if (!op.cases.table.empty()) refuse({"emit-aclnn"}, "cannot be used with --cases");
  if (!op.cases.table.empty() || !op.emit_aclnn.empty())
    refuse({"input", "output", "attr", "expect", "rtol", "atol", "print"},
           "cannot be used with --cases or --emit-aclnn");
  op.project.folder = op.spec.name;
  const project::Project project = project::resolved(op.project, op.build_file);
  if (!op.cases.table.empty()) return table_command(command, op, project);
  if (op.emit_aclnn.empty()) return run_project(command, op, project);
  for (const std::string& path : project::emit_aclnn(project, op.emit_aclnn)) command.out << path << "\n";
  return kExitRan;
}

}  // namespace aivsim
