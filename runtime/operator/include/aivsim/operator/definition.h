// OpDef: an operator's inputs, outputs and attributes, and the types that it takes on each chip.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <variant>

#include "aivsim/operator/graph_checks.h"
#include "aivsim/operator/registry.h"

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope { ALL, TILING };

// A method that says what does not matter here.
#define AIVSIM_IGNORED(Class, Name) \
  Class& Name(const auto&... /*values*/) { return *this; }

struct OpParamDef {
  OpParamDef& ParamType(Option given) { return option = given, *this; }
  /// One for each combination of types.
  OpParamDef& DataType(std::vector<ge::DataType> given) { return types = std::move(given), *this; }
  /// Any of these goes with any combination.
  OpParamDef& DataTypeList(std::vector<ge::DataType> given) {
    return takes_any = true, DataType(std::move(given));
  }
  OpParamDef& ValueDepend(Option /*option*/, DependScope /*scope*/ = {}) { return is_read = true, *this; }
  OpParamDef& Scalar() { return is_scalar = true, *this; }
  OpParamDef& ScalarList() { return is_scalar_list = true, *this; }
  OpParamDef& InitValue(uint64_t bits) { return has_initial_value = true, initial_bits = bits, *this; }
  OpParamDef& OutputShapeDependOnCompute() { return has_computed_shape = true, *this; }
  OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL) {
    if (what == FollowType::ALL || what == FollowType::DTYPE) type_from = input;
    if (what == FollowType::ALL || what == FollowType::SHAPE) shape_from = input;
    return *this;
  }
  OpParamDef& Format(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& FormatList(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>& /*types*/) { return *this; }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>& /*formats*/) { return *this; }
  AIVSIM_IGNORED(OpParamDef, AutoContiguous)
  AIVSIM_IGNORED(OpParamDef, IgnoreContiguous)
  AIVSIM_IGNORED(OpParamDef, To)
  AIVSIM_IGNORED(OpParamDef, Version)
  AIVSIM_IGNORED(OpParamDef, Comment)

  std::string name;
  std::optional<Option> option{};
  std::vector<ge::DataType> types{};
  bool takes_any = false;
  bool is_read = false;
  bool is_scalar = false;
  bool is_scalar_list = false;
  bool has_computed_shape = false;
  bool has_initial_value = false;
  uint64_t initial_bits = 0;
  std::string type_from{};
  std::string shape_from{};
};

struct OpAttrDef {
  using Integers = std::vector<int64_t>;

  OpAttrDef& AttrType(Option option) { return is_required = option == REQUIRED, *this; }
// NOLINTBEGIN(bugprone-macro-parentheses): Type is one.
#define AIVSIM_ATTRIBUTE(Name, Type) \
  OpAttrDef& Name(Type given = {}) { return kind = #Name, value = std::move(given), *this; }
  // NOLINTEND(bugprone-macro-parentheses)
  AIVSIM_ATTRIBUTE(Bool, bool)
  AIVSIM_ATTRIBUTE(Int, int64_t)
  AIVSIM_ATTRIBUTE(Float, float)
  AIVSIM_ATTRIBUTE(String, std::string)
  AIVSIM_ATTRIBUTE(ListBool, std::vector<bool>)
  AIVSIM_ATTRIBUTE(ListInt, Integers)
  AIVSIM_ATTRIBUTE(ListFloat, std::vector<float>)
  AIVSIM_ATTRIBUTE(ListListInt, std::vector<Integers>)
#undef AIVSIM_ATTRIBUTE
  OpAttrDef& ListInt(std::initializer_list<int64_t> given) { return ListInt(Integers(given)); }
  AIVSIM_IGNORED(OpAttrDef, Version)
  AIVSIM_IGNORED(OpAttrDef, Comment)

  std::string name;
  bool is_required = true;
  std::string kind{};
  std::variant<bool, int64_t, float, std::string, std::vector<bool>, Integers, std::vector<float>,
               std::vector<Integers>>
      value{};
};

/// A chip's config may give the definition's parameters other types.
struct OpParameters {
  OpParamDef& Input(const char* name) { return named(inputs, name); }
  OpParamDef& Output(const char* name) { return named(outputs, name); }

  std::deque<OpParamDef> inputs;
  std::deque<OpParamDef> outputs;

 protected:
  template <class T>
  static T& named(std::deque<T>& all, const char* name) {
    const auto known = std::find_if(all.begin(), all.end(), [&](const T& one) { return one.name == name; });
    return known != all.end() ? *known : all.emplace_back(T{name});
  }
};

struct OpAICoreConfig : OpParameters {
  OpAICoreConfig(const char* /*chip*/ = "") {}

  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) { return settings[key] = value, *this; }
  AIVSIM_IGNORED(OpAICoreConfig, DynamicCompileStaticFlag)
  AIVSIM_IGNORED(OpAICoreConfig, DynamicFormatFlag)
  AIVSIM_IGNORED(OpAICoreConfig, DynamicRankSupportFlag)
  AIVSIM_IGNORED(OpAICoreConfig, DynamicShapeSupportFlag)
  AIVSIM_IGNORED(OpAICoreConfig, NeedCheckSupportFlag)
  AIVSIM_IGNORED(OpAICoreConfig, PrecisionReduceFlag)

  std::map<std::string, std::string> settings;
};

struct OpAICoreDef {
  OpAICoreDef& SetTiling(ge::graphStatus (*function)(gert::TilingContext*)) { return tile = function, *this; }
  void AddConfig(const char* chip, const OpAICoreConfig& config = {}) { configs[chip] = config; }
  AIVSIM_IGNORED(OpAICoreDef, SetCheckSupport)
  std::nullptr_t GetCheckSupport() const { return nullptr; }
  AIVSIM_IGNORED(OpAICoreDef, SetOpSelectFormat)

  ge::graphStatus (*tile)(gert::TilingContext*) = nullptr;
  std::map<std::string, OpAICoreConfig> configs;
};

/// Its data has a prefix, so that it hides no name of the user's in the constructor of a derived class.
class OpDef : private OpParameters {
 public:
  explicit OpDef(const char* /*type*/) {}

  using OpParameters::Input;
  using OpParameters::Output;
  OpAttrDef& Attr(const char* name) { return named(aivsim_attributes, name); }
  OpAICoreDef& AICore() { return aivsim_core; }
  OpDef& SetInferShape(ge::graphStatus (*function)(gert::InferShapeContext*)) {
    return aivsim_functions.infer_shapes = function, *this;
  }
  OpDef& SetInferDataType(ge::graphStatus (*function)(gert::InferDataTypeContext*)) {
    return aivsim_functions.infer_types = function, *this;
  }
  AIVSIM_IGNORED(OpDef, SetInferShapeRange)
  AIVSIM_IGNORED(OpDef, Comment)
  AIVSIM_IGNORED(OpDef, EnableFallBack)

  const OpParameters& aivsim_parameters() const { return *this; }

  std::deque<OpAttrDef> aivsim_attributes;
  OpAICoreDef aivsim_core;
  aivsim::op::Functions aivsim_functions;
};

#undef AIVSIM_IGNORED

}  // namespace ops

namespace aivsim::op {

/// `make` is called once the program runs, when its statics exist. Gives true.
bool add_definition(const char* type, const char* file, ops::OpDef (*make)());

}  // namespace aivsim::op

#define OP_ADD(Type, ...)                                    \
  [[maybe_unused]] static const bool aivsim_defines_##Type = \
      ::aivsim::op::add_definition(#Type, __FILE__, []() -> ::ops::OpDef { return Type(#Type); })
