#include "tools/project/aclnn.h"

#include "isa/base/strings.h"
#include "sim/io/files.h"
#include "tools/driver/lexer.h"
#include "tools/driver/process.h"
#include "tools/project/build.h"
#include "tools/project/operator.h"

namespace aivsim::project {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Project, folder, type, include_dirs, sources, defines, devkit, auto_sync,
                                   driver)

namespace {

using Side = AclnnParameter::Side;

constexpr int kLibraryVersion = 1;

constexpr const char* kLibraryStart = R"(#include "aclnn/acl_meta.h"
extern "C" {
aclnnStatus aivsim_plan_project(const char* name, const char* project, const char* declarations,
                                const void* const* arguments, uint64_t* workspace_size, aclOpExecutor** executor);
aclnnStatus aivsim_queue_project(const char* name, void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                                 aclrtStream stream);
)";

std::string camel_case(const std::string& name) {
  std::string text;
  for (std::string word : split(name, "_")) {
    if (!text.empty()) word[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(word[0])));
    text += word;
  }
  return text;
}

std::string tensor_type(const Parameter& parameter) {
  if (parameter.is_scalar || parameter.is_scalar_list)
    return parameter.is_scalar ? "aclScalar*" : "aclScalarList*";
  if (!parameter.is_array || parameter.types.empty())
    return parameter.is_list ? "aclTensorList*" : "aclTensor*";
  const ge::DataType type = parameter.types.front();
  return type == ge::DT_BOOL ? "aclBoolArray*" : type == ge::DT_FLOAT ? "aclFloatArray*" : "aclIntArray*";
}

std::string attribute_type(const Definition& definition, const Attribute& attribute) {
  static const std::map<std::string, std::string> types{{"Bool", "bool"},
                                                        {"Int", "int64_t"},
                                                        {"Float", "double"},
                                                        {"String", "const char*"},
                                                        {"ListBool", "const aclBoolArray*"},
                                                        {"ListInt", "const aclIntArray*"},
                                                        {"ListFloat", "const aclFloatArray*"}};
  if (!types.contains(attribute.kind))
    throw InputError({intern(definition.file)}, "no aclnn function can take {}, an attribute of the kind {}",
                     attribute.name, attribute.kind);
  return types.at(attribute.kind);
}

std::string functions_of(Project project, const Definition& definition) {
  project.type = definition.type;
  nlohmann::json remembered = project;
  remembered["version"] = kLibraryVersion;
  std::string addresses;
  for (const AclnnParameter& parameter : aclnn_parameters(definition))
    addresses += "&" + parameter.name + ", ";
  const std::string declarations = aclnn_declarations(definition);
  const Words heads = split(declarations, ";");
  return fmt::format(
      "{0} {{\n  const void* const aivsim_arguments[] = {{{1}nullptr}};\n"
      "  return aivsim_plan_project(\"aclnn{2}\", {3}, {4}, aivsim_arguments, workspaceSize, executor);\n}}\n"
      "{5} {{\n  return aivsim_queue_project(\"aclnn{2}\", workspace, workspaceSize, executor, "
      "stream);\n}}\n",
      heads[0], addresses, definition.type, driver::string_literal(remembered.dump()),
      driver::string_literal(join(split(declarations, "\n"), "")), heads[1]);
}

}  // namespace

Project remembered_project(const std::string& text) {
  const auto json = nlohmann::json::parse(text);
  if (const int version = json.value("version", 1); version != kLibraryVersion)
    throw InputError({},
                     "its library has format version {}, but this aivsim reads version {}; run `aivsim op "
                     "--emit-aclnn` again",
                     version, kLibraryVersion);
  return json;
}

std::vector<AclnnParameter> aclnn_parameters(const Definition& definition) {
  std::vector<AclnnParameter> all;
  for (size_t i = 0; i < definition.inputs.size(); ++i) {
    const Parameter& input = definition.inputs[i];
    const bool is_written = position_of(definition.outputs, input.name).has_value();
    all.push_back({Side::kInput, i, (is_written ? "" : "const ") + tensor_type(input),
                   camel_case(input.name) + (is_written          ? "Ref"
                                             : input.is_optional ? "Optional"
                                                                 : "")});
  }
  for (size_t i = 0; i < definition.attributes.size(); ++i) {
    const Attribute& attribute = definition.attributes[i];
    const std::string type = attribute_type(definition, attribute);
    all.push_back(
        {Side::kAttribute, i, type,
         camel_case(attribute.name) + (type.ends_with('*') && !attribute.is_required ? "Optional" : "")});
  }
  for (size_t i = 0; i < definition.outputs.size(); ++i) {
    const Parameter& output = definition.outputs[i];
    if (position_of(definition.inputs, output.name)) continue;
    all.push_back({Side::kOutput, i, "const " + tensor_type(output),
                   camel_case(output.name) + (output.is_optional ? "OutOptional" : "Out")});
  }
  return all;
}

std::string aclnn_declarations(const Definition& definition) {
  std::string parameters;
  for (const AclnnParameter& parameter : aclnn_parameters(definition))
    parameters += "\n    " + parameter.type + " " + parameter.name + ",";
  return fmt::format(
      "aclnnStatus aclnn{0}GetWorkspaceSize({1}\n    uint64_t* workspaceSize, aclOpExecutor** executor);\n\n"
      "aclnnStatus aclnn{0}(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream "
      "stream);\n",
      definition.type, parameters);
}

Words emit_aclnn(const Project& project, const fs::path& folder) {
  const std::vector<Definition> all = project.type.empty() ? definitions_in(project, HostCode(project))
                                                           : std::vector{Operator(project).definition()};
  for (const char* part : {"include", "lib"}) make_folder(folder / part);
  FileBatch batch;
  Words paths;
  std::string text = kLibraryStart;
  for (const Definition& definition : all) {
    text += functions_of(project, definition);
    batch.add(paths.emplace_back(folder / "include" / ("aclnn_" + definition.snake_name() + ".h")),
              "// Written by `aivsim op --emit-aclnn`.\n#pragma once\n\n#include \"aclnn/acl_meta.h\"\n\n"
              "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n" +
                  aclnn_declarations(definition) + "\n#ifdef __cplusplus\n}\n#endif\n");
  }
  const driver::MemoryFile source(text + "}\n");
  paths.push_back(folder / "lib/libcust_opapi.so");
  const DriverRun run = run_driver({project.driver, "-shared", "-fPIC", "-x", "host", source.path(),
                                    "-laivsim_project", "-o", paths.back()},
                                   false);
  if (!run.succeeded) refuse_build(paths.back(), "it cannot be made", run.messages);
  batch.commit();
  return paths;
}

}  // namespace aivsim::project
