// The tensors and attributes of one call of a project's operator.
#pragma once

#include "graph/types.h"
#include "runtime/acl/values.h"
#include "sim/io/tensor.h"
#include "tools/project/project.h"

namespace aivsim::project {

struct Operand {
  /// An output's type and shape may be left to inference.
  ge::DataType type = ge::DT_UNDEFINED;
  std::optional<Dims> shape{};
  ge::Format format = ge::FORMAT_ND;
  /// What it was before the framework changed its layout, where that differs.
  std::optional<Dims> origin_shape{};
  std::optional<ge::Format> origin_format{};
  std::vector<uint8_t> bytes{};
  /// Of an output that is written in place: which of the inputs' tensors it is.
  std::optional<size_t> input{};

  /// Throws InputError if the shape has an open extent, or is too large.
  uint64_t size() const;
};

/// For each parameter of the definition: none if it is left out, and any number for a list.
using Operands = std::vector<std::vector<Operand>>;

struct Call {
  Operands inputs;
  Operands outputs;
  /// By name. Those that have a default may be missing.
  Json attributes = Json::object();
};

/// Those of the inputs, and then those of the outputs.
std::vector<Operand*> tensors_of(Call& call);

Operand operand_of(Tensor tensor);
/// A type that DType lacks becomes bytes.
Tensor tensor_of(Operand operand);

/// Such as `f16`.
std::string type_text(ge::DataType type);
/// The inputs, such as `f16[4,8] f16[8]`.
std::string operands_text(const Call& call);

/// Throws InputError.
ge::Format format_named(const std::string& name);

}  // namespace aivsim::project
