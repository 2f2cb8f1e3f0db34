// What a definition needs for the functions with which a graph compiler asks whether it supports a node.
// There is no graph here, so they are compiled and never called.
#pragma once

#include "graph/tensor.h"

namespace ge {

struct TensorDesc {
  Shape GetShape() const { return {}; }
  DataType GetDataType() const { return DT_UNDEFINED; }
  Format GetFormat() const { return FORMAT_ND; }
};

struct Operator {
  TensorDesc GetInputDesc(const auto& /*input*/) const { return {}; }
  TensorDesc GetInputDescByName(const char* /*name*/) const { return {}; }
  TensorDesc GetOutputDesc(const auto& /*output*/) const { return {}; }
  graphStatus GetAttr(const char* /*name*/, auto& /*value*/) const { return GRAPH_FAILED; }
  graphStatus GetName(AscendString& /*name*/) const { return GRAPH_FAILED; }
};

}  // namespace ge

#define FUNC_CHECK_SUPPORTED "check_supported"

namespace optiling {

struct OpCheckFuncHelper {
  explicit OpCheckFuncHelper(const auto&... /*registration*/) {}
};

}  // namespace optiling
