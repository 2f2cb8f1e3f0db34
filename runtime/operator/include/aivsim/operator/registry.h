// IMPL_OP_OPTILING and its kin, which name an operator's functions.
#pragma once

#include <set>

#include "aivsim/operator/contexts.h"

namespace aivsim::op {

struct Functions {
  std::string type;
  std::string file;
  ge::graphStatus (*infer_shapes)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*infer_types)(gert::InferDataTypeContext*) = nullptr;
  ge::graphStatus (*tile)(gert::TilingContext*) = nullptr;
  ge::graphStatus (*prepare)(gert::TilingParseContext*) = nullptr;
  void* (*make_compile_info)() = nullptr;
  std::set<size_t> inputs_read{};
};

/// A new entry, which stays where it is.
Functions& add_functions(const char* type, const char* file);

}  // namespace aivsim::op

namespace gert {

enum class TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
 public:
  OpImplRegisterV2(const char* type, const char* file) : functions_(&aivsim::op::add_functions(type, file)) {}

  OpImplRegisterV2& InferShape(ge::graphStatus (*function)(InferShapeContext*)) {
    functions_->infer_shapes = function;
    return *this;
  }
  OpImplRegisterV2& InferDataType(ge::graphStatus (*function)(InferDataTypeContext*)) {
    functions_->infer_types = function;
    return *this;
  }
  OpImplRegisterV2& Tiling(ge::graphStatus (*function)(TilingContext*), size_t /*most_bytes*/ = 0) {
    functions_->tile = function;
    return *this;
  }
  template <class CompileInfo>
  OpImplRegisterV2& TilingParse(ge::graphStatus (*function)(TilingParseContext*)) {
    functions_->prepare = function;
    functions_->make_compile_info = []() -> void* { return new CompileInfo(); };
    return *this;
  }
  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> inputs) {
    functions_->inputs_read.insert(inputs.begin(), inputs.end());
    return *this;
  }
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                               std::initializer_list<TilingPlacement> /*places*/ = {}) {
    return InputsDataDependency(inputs);
  }

  // These serve graphs.
  OpImplRegisterV2& InferShapeRange(ge::graphStatus (* /*function*/)(InferShapeRangeContext*)) {
    return *this;
  }
  OpImplRegisterV2& OpExecuteFunc(ge::graphStatus (* /*function*/)(OpExecuteContext*)) { return *this; }
  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput() { return *this; }
  OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t> /*outputs*/) { return *this; }
  OpImplRegisterV2& HostInputs(std::initializer_list<int32_t> /*inputs*/) { return *this; }
  OpImplRegisterV2& PrivateAttr(const auto&... /*name_and_value*/) { return *this; }

 private:
  aivsim::op::Functions* functions_;
};

}  // namespace gert

#define AIVSIM_JOINED(a, b) a##b
#define AIVSIM_NUMBERED(name, number) AIVSIM_JOINED(name, number)
#define IMPL_OP(type)                                                                               \
  [[maybe_unused]] static ::gert::OpImplRegisterV2 AIVSIM_NUMBERED(aivsim_functions, __COUNTER__) = \
      ::gert::OpImplRegisterV2(#type, __FILE__)
#define IMPL_OP_INFERSHAPE(type) IMPL_OP(type)
#define IMPL_OP_OPTILING(type) IMPL_OP(type)
