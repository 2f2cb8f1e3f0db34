#include "tools/project/operator.h"

#include <fmt/format.h>

#include "isa/base/strings.h"
#include "tools/project/kernel_code.h"

namespace aivsim::project {
namespace {

/// The device's limit.
constexpr uint64_t kMostBlocks = 65535;
/// As many as a gert::Shape holds.
constexpr size_t kMostDimensions = 25;

Definition chosen(const Project& project, const std::vector<Definition>& all) {
  Words types;
  for (const Definition& definition : all) {
    if (project.type.empty() ? all.size() == 1
                             : project.type == definition.type || project.type == definition.snake_name())
      return definition;
    types.push_back(definition.type);
  }
  throw InputError({intern(project.folder)}, "{}; name one of {} with --type",
                   project.type.empty() ? "it defines several operators"
                                        : "it has no operator '" + printable(project.type) + "'",
                   join(types));
}

/// Calls `visit` with each tensor, its parameter's position, and its own among them all.
template <class Visit>
void each_output(Call& call, const Visit& visit) {
  size_t position = 0;
  for (size_t parameter = 0; parameter < call.outputs.size(); ++parameter) {
    for (Operand& tensor : call.outputs[parameter]) visit(tensor, parameter, position++);
  }
}

/// Tensor `index` of the input with that name; null if there is none.
const Operand* input_named(const Definition& definition, const Call& call, const std::string& name,
                           size_t index) {
  const std::optional<size_t> at = position_of(definition.inputs, name);
  return at && index < call.inputs[*at].size() ? &call.inputs[*at][index] : nullptr;
}

/// An output that has an input's name is that input.
void join_in_place(const Definition& definition, Call& call) {
  const std::vector<Operand*> all = tensors_of(call);
  each_output(call, [&](Operand& tensor, size_t parameter, size_t /*position*/) {
    const Operand* const input = input_named(definition, call, definition.outputs[parameter].name,
                                             &tensor - call.outputs[parameter].data());
    if (input == nullptr) return;
    tensor.input = std::find(all.begin(), all.end(), input) - all.begin();
    if (tensor.type == ge::DT_UNDEFINED) tensor.type = input->type;
    if (!tensor.shape) tensor.shape = input->shape;
  });
}

}  // namespace

std::vector<Definition> definitions_in(const Project& project, const HostCode& host) {
  std::vector<Definition> all;
  for (const Json& description : host.description()["definitions"]) {
    if (description["file"].get<std::string>().starts_with(project.folder + "/"))
      all.push_back(definition_from(description));
  }
  if (all.empty())
    throw InputError({intern(project.folder + "/op_host")}, "no source here defines an operator with OP_ADD");
  const Definition first = all.front();
  std::erase_if(all, [](const Definition& definition) { return !definition.is_for_this_chip; });
  if (all.empty())
    throw InputError({intern(first.file)},
                     "{} is not defined for this chip; that takes AICore().AddConfig(\"ascend950\")",
                     first.type);
  return all;
}

Operator::Operator(Project project)
    : project_(std::move(project)),
      host_(project_),
      definition_(chosen(project_, definitions_in(project_, host_))) {}

void Operator::infer_types(Call& call, const Config& config) const {
  const auto combinations = definition_.combinations(call);
  std::optional<Json> inferred;
  each_output(call, [&](Operand& tensor, size_t parameter, size_t position) {
    if (tensor.type != ge::DT_UNDEFINED) return;
    if (!inferred) inferred = host_.ask("types", definition_, call, config).result;
    if (!inferred->is_null()) tensor.type = (*inferred)[position];
    const Parameter& output = definition_.outputs[parameter];
    if (const Operand* const model = input_named(definition_, call, output.type_from, 0))
      tensor.type = model->type;
    if (tensor.type != ge::DT_UNDEFINED) return;
    const size_t slot = definition_.inputs.size() + parameter;
    tensor.type = combinations.front()[slot];
    const bool is_open = (output.takes_any && output.types.size() > 1) ||
                         std::any_of(combinations.begin(), combinations.end(),
                                     [&](const auto& types) { return types[slot] != tensor.type; });
    if (is_open || tensor.type == ge::DT_UNDEFINED)
      throw InputError({intern(definition_.file)},
                       "nothing in op_host gives the type of {0}; give it, as in --output {0}=:f32",
                       output.name);
  });
  definition_.combinations(call);
}

void Operator::infer_shapes(Call& call, const Config& config) const {
  std::optional<Json> inferred;
  each_output(call, [&](Operand& tensor, size_t parameter, size_t position) {
    if (tensor.shape) return;
    if (!inferred) inferred = host_.ask("shapes", definition_, call, config).result;
    const Parameter& output = definition_.outputs[parameter];
    if (!inferred->is_null()) tensor.shape = (*inferred)[position].get<Dims>();
    if (const Operand* const model = input_named(definition_, call, output.shape_from, 0))
      tensor.shape = model->shape;
    if (!tensor.shape ||
        std::any_of(tensor.shape->begin(), tensor.shape->end(), [](int64_t extent) { return extent < 0; })) {
      throw InputError({intern(definition_.file)},
                       "nothing in op_host gives the shape of {0}; give {1}, as in --output '{0}=:{2}[4,8]'",
                       output.name, output.has_computed_shape ? "its largest" : "it", type_text(tensor.type));
    }
  });
}

void Operator::infer(Call& call, const Config& config) const {
  definition_.check_presence(call);
  for (const Operand* tensor : tensors_of(call)) {
    const size_t rank =
        std::max(tensor->shape.value_or(Dims()).size(), tensor->origin_shape.value_or(Dims()).size());
    if (rank > kMostDimensions)
      throw InputError({}, "a tensor has {} dimensions, but a project's may have at most {}", rank,
                       kMostDimensions);
  }
  join_in_place(definition_, call);
  infer_types(call, config);
  infer_shapes(call, config);
  const std::vector<Operand*> all = tensors_of(call);
  each_output(call, [&](const Operand& tensor, size_t parameter, size_t /*position*/) {
    if (tensor.size() > (tensor.input ? all.at(*tensor.input)->size() : kMaxBufferBytes))
      throw InputError({intern(definition_.file)}, "the output {} is too large for its memory",
                       definition_.outputs[parameter].name);
  });
}

Tiling Operator::tile(const Call& call, const Config& config) const {
  if (definition_.tiling_file.empty())
    throw InputError({intern(definition_.file)},
                     "{} has no tiling function; if another folder has it, name that with --source",
                     definition_.type);
  const auto [result, printed] = host_.ask("tile", definition_, call, config);
  const std::vector<uint8_t>& bytes = result["bytes"].get_binary();
  Tiling tiling{{result["key"], result["workspace_bytes"], bytes.size(), result["fields"].dump()},
                result["blocks"],
                result.value("dynamic_ub_bytes", uint64_t{0}),
                bytes,
                printed};
  const bool has_work =
      std::any_of(call.outputs.begin(), call.outputs.end(), [](const std::vector<Operand>& list) {
        return std::any_of(list.begin(), list.end(),
                           [](const Operand& tensor) { return tensor.size() != 0; });
      });
  const SourceLoc loc{intern(definition_.tiling_file)};
  if (tiling.blocks > kMostBlocks || (tiling.blocks == 0 && has_work))
    throw InputError(loc, "for {}, the tiling function asks for {} blocks, but a launch has from 1 to {}",
                     operands_text(call), tiling.blocks, kMostBlocks);
  if (tiling.report.workspace_bytes > kMaxBufferBytes)
    throw InputError(loc,
                     "for {}, the tiling function asks for {} bytes of workspace, but there are at most {}",
                     operands_text(call), tiling.report.workspace_bytes, kMaxBufferBytes);
  tiling.library = kernel_library(project_, definition_, host_.description(), call, tiling.report.key);
  return tiling;
}

}  // namespace aivsim::project
