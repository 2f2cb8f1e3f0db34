#include "runtime/operator/registry.h"

#include "runtime/operator/tiling_data.h"

namespace aivsim::op {
namespace {

struct Definition {
  std::string type;
  std::string file;
  ops::OpDef (*make)();
};

struct Registry {
  std::vector<Definition> definitions;
  std::deque<Functions> functions;
};

Registry& registry() {
  static Registry all;
  return all;
}

/// A project may register one function for older chips and one for the 950.
bool is_for_this_chip(const std::string& file) { return file.find("arch35") != std::string::npos; }

const ops::OpAICoreConfig* config_of(const ops::OpDef& definition) {
  for (const char* chip : {"ascend950", "ascend910_95"}) {
    if (const auto found = definition.aivsim_core.configs.find(chip);
        found != definition.aivsim_core.configs.end())
      return &found->second;
  }
  return nullptr;
}

Json parameters_of(const std::deque<ops::OpParamDef>& all, const std::deque<ops::OpParamDef>& for_chip,
                   const std::set<size_t>& read) {
  Json list = Json::array();
  for (const ops::OpParamDef& usual : all) {
    const auto other = std::find_if(for_chip.begin(), for_chip.end(),
                                    [&](const ops::OpParamDef& one) { return one.name == usual.name; });
    const ops::OpParamDef& own = other == for_chip.end() ? usual : *other;
    const ops::OpParamDef& typed = own.types.empty() ? usual : own;
    const ops::Option option = own.option.value_or(usual.option.value_or(ops::REQUIRED));
    list.push_back({{"name", usual.name},
                    {"is_optional", option == ops::OPTIONAL},
                    {"is_list", option == ops::DYNAMIC},
                    {"types", typed.types},
                    {"takes_any", typed.takes_any},
                    {"is_read", usual.is_read || own.is_read || read.contains(list.size())},
                    {"is_array", usual.is_read},
                    {"is_scalar", usual.is_scalar},
                    {"is_scalar_list", usual.is_scalar_list},
                    {"has_computed_shape", usual.has_computed_shape || own.has_computed_shape},
                    {"has_initial_value", usual.has_initial_value || own.has_initial_value},
                    {"initial_bits", usual.initial_bits | own.initial_bits},
                    {"type_from", usual.type_from},
                    {"shape_from", usual.shape_from}});
  }
  return list;
}

Json description_of(const Definition& registered) {
  const ops::OpDef definition = registered.make();
  const ops::OpAICoreConfig* const given = config_of(definition);
  const ops::OpAICoreConfig config = given != nullptr ? *given : ops::OpAICoreConfig();
  const Functions functions = functions_of(registered.type);
  Json attributes = Json::array();
  for (const ops::OpAttrDef& attribute : definition.aivsim_attributes) {
    attributes.push_back(
        {{"name", attribute.name},
         {"kind", attribute.kind},
         {"is_required", attribute.is_required},
         {"value", std::visit([](const auto& value) { return Json(value); }, attribute.value)}});
  }
  return {
      {"type", registered.type},
      {"file", registered.file},
      {"is_for_this_chip", given != nullptr},
      {"settings", config.settings},
      {"tiling_file", functions.tile != nullptr ? functions.file : ""},
      {"inputs", parameters_of(definition.aivsim_parameters().inputs, config.inputs, functions.inputs_read)},
      {"outputs", parameters_of(definition.aivsim_parameters().outputs, config.outputs, {})},
      {"attributes", attributes}};
}

}  // namespace

Functions& add_functions(const char* type, const char* file) {
  return registry().functions.emplace_back(Functions{type, file});
}

bool add_definition(const char* type, const char* file, ops::OpDef (*make)()) {
  registry().definitions.push_back({type, file, make});
  return true;
}

Functions functions_of(const std::string& type) {
  Functions all;
  for (const Definition& registered : registry().definitions) {
    if (registered.type != type) continue;
    const ops::OpDef definition = registered.make();
    all = definition.aivsim_functions;
    all.tile = definition.aivsim_core.tile;
    all.file = registered.file;
  }
  for (const bool is_preferred : {false, true}) {
    for (const Functions& some : registry().functions) {
      if (some.type != type || is_for_this_chip(some.file) != is_preferred) continue;
      if (some.infer_shapes != nullptr) all.infer_shapes = some.infer_shapes;
      if (some.infer_types != nullptr) all.infer_types = some.infer_types;
      if (some.tile != nullptr) std::tie(all.tile, all.file) = std::tie(some.tile, some.file);
      if (some.make_compile_info != nullptr)
        std::tie(all.prepare, all.make_compile_info) = std::tie(some.prepare, some.make_compile_info);
      all.inputs_read.insert(some.inputs_read.begin(), some.inputs_read.end());
    }
  }
  return all;
}

Json descriptions() {
  Json all{{"definitions", Json::array()}, {"structs", Json::object()}, {"uses", Json::object()}};
  for (const Definition& definition : registry().definitions)
    all["definitions"].push_back(description_of(definition));
  for (const auto& [name, declared] : tiling::declarations().structs) {
    Json& one = all["structs"][name] = {{"file", declared.file}, {"fields", Json::array()}};
    for (const auto& field : declared.fields)
      one["fields"].push_back({{"type", field.type}, {"name", field.name}, {"count", field.count}});
  }
  for (const auto& [user, use] : tiling::declarations().uses) {
    if (!all["uses"].contains(user) || is_for_this_chip(use.file)) all["uses"][user] = use.name;
  }
  return all;
}

}  // namespace aivsim::op
