#include "tools/project/call.h"

#include <fmt/format.h>

#include "isa/base/strings.h"
#include "runtime/acl/descriptors.h"
#include "runtime/operator/types.h"

namespace aivsim::project {
namespace {

/// ge::DataType has the values of aclDataType.
std::optional<DType> dtype_of(ge::DataType type) {
  return rt::find_acl_type(type).value_or(rt::AclType()).dtype;
}

}  // namespace

uint64_t Operand::size() const {
  const Dims& extents = shape.value();
  if (std::any_of(extents.begin(), extents.end(), [](int64_t extent) { return extent < 0; }))
    throw InputError({}, "the shape [{}] has an extent that is not known", fmt::join(extents, ","));
  const uint64_t count = element_count(DType::kU8, {extents.begin(), extents.end()}, {});
  const int64_t size = ge::GetSizeInBytes(static_cast<int64_t>(count), type);
  if (size < 0) throw InputError({}, "no tensor can have the type {}", type_text(type));
  return size;
}

std::vector<Operand*> tensors_of(Call& call) {
  std::vector<Operand*> all;
  for (Operands* side : {&call.inputs, &call.outputs}) {
    for (std::vector<Operand>& list : *side) {
      for (Operand& tensor : list) all.push_back(&tensor);
    }
  }
  return all;
}

Operand operand_of(Tensor tensor) {
  Operand operand{static_cast<ge::DataType>(info_of(tensor.type).acl),
                  Dims(tensor.shape.begin(), tensor.shape.end())};
  if (unpacked(tensor.type) != tensor.type && !tensor.shape.empty()) operand.shape->back() *= 2;
  operand.bytes = std::move(tensor.bytes);
  return operand;
}

Tensor tensor_of(Operand operand) {
  const std::optional<DType> type = dtype_of(operand.type);
  if (!type) return {DType::kU8, {operand.bytes.size()}, std::move(operand.bytes)};
  const Dims& shape = operand.shape.value();
  return {*type, {shape.begin(), shape.end()}, std::move(operand.bytes)};
}

std::string type_text(ge::DataType type) {
  if (const std::optional<DType> known = dtype_of(type)) return std::string(name_of(*known));
  const op::TypeNames* const names = op::find_type(type);
  return names != nullptr ? std::string(names->in_table) : fmt::format("number {}", static_cast<int>(type));
}

std::string operands_text(const Call& call) {
  Words texts;
  for (const std::vector<Operand>& list : call.inputs) {
    for (const Operand& tensor : list)
      texts.push_back(fmt::format("{}[{}]", type_text(tensor.type), fmt::join(tensor.shape.value(), ",")));
  }
  return texts.empty() ? "no inputs" : join(texts, " ");
}

ge::Format format_named(const std::string& name) {
  Words names;
  for (const op::FormatName& format : op::all_formats()) {
    if (name == format.name) return format.code;
    names.emplace_back(format.name);
  }
  throw InputError({}, "there is no format '{}'; the formats are {}", printable(name), join(names));
}

}  // namespace aivsim::project
