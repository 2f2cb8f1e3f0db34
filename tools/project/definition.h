// What an OpDef says of an operator, and the checks of a call against it.
#pragma once

#include "tools/project/call.h"

namespace aivsim::project {

/// runtime/operator/registry.cpp writes these.
struct Parameter {
  std::string name;
  bool is_optional = false;
  bool is_list = false;
  /// One for each combination, unless it `takes_any` of them in every combination.
  std::vector<ge::DataType> types;
  bool takes_any = false;
  bool is_read = false;  ///< By the host's code.
  /// How an aclnn function takes it, if not as a tensor.
  bool is_array = false;
  bool is_scalar = false;
  bool is_scalar_list = false;
  bool has_computed_shape = false;
  bool has_initial_value = false;
  uint64_t initial_bits = 0;
  /// Names of inputs.
  std::string type_from;
  std::string shape_from;
};

struct Attribute {
  std::string name;
  std::string kind;  ///< As the method of OpAttrDef is named, such as `ListInt`.
  bool is_required = true;
  Json value;
};

struct Definition {
  std::string type;
  std::string file;
  bool is_for_this_chip = false;
  std::map<std::string, std::string> settings;
  std::string tiling_file;
  std::vector<Parameter> inputs;
  std::vector<Parameter> outputs;
  std::vector<Attribute> attributes;

  /// Its type in lower case, such as `rms_norm` for `RmsNorm`.
  std::string snake_name() const;
  /// Such as `opFile.value`; snake_name() if it is not set.
  std::string setting(const std::string& key) const;

  // Each of the following throws InputError.

  /// Reads `text` as the attribute's kind has it: `2`, `0.5`, `true`, `f16`, `1,2` or `[[1,2],[3]]`.
  void set_attribute(Call& call, const std::string& name, const std::string& text) const;
  /// The kind and the value of each, in order.
  Json attribute_values(const Call& call) const;

  /// Every parameter that is not optional has its tensors.
  void check_presence(const Call& call) const;
  /// For each combination that fits the types that are known: one for each input, and then for each output.
  /// It gives at least one.
  std::vector<std::vector<ge::DataType>> combinations(const Call& call) const;
};

Definition definition_from(const Json& description);

/// Nothing if there is none of that name.
std::optional<size_t> position_of(const std::vector<Parameter>& parameters, std::string_view name);

}  // namespace aivsim::project
