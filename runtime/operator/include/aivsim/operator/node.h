// One call of an operator: its tensors and attributes, and what every context tells of them.
#pragma once

#include <memory>

#include "aivsim/operator/tensor.h"

namespace gert {

class ContinuousVector {
 public:
  template <class T>
  explicit ContinuousVector(const std::vector<T>& values)
      : size_(values.size()),
        bytes_(reinterpret_cast<const uint8_t*>(values.data()),
               reinterpret_cast<const uint8_t*>(values.data() + values.size())) {
    // The data of an empty list is not null.
    bytes_.reserve(1);
  }

  size_t GetSize() const { return size_; }
  size_t GetCapacity() const { return size_; }
  const void* GetData() const { return bytes_.data(); }

 private:
  size_t size_;
  std::vector<uint8_t> bytes_;
};

template <class T>
struct TypedContinuousVector : ContinuousVector {
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

struct ContinuousVectorVector {
  size_t GetSize() const { return lists.size(); }
  const ContinuousVector* Get(size_t index) const { return index < lists.size() ? &lists[index] : nullptr; }

  std::vector<ContinuousVector> lists;
};

/// In the order of the definition. Each method gives null beyond the last.
struct RuntimeAttrs {
  size_t GetAttrNum() const { return values.size(); }
  template <class T>
  const T* GetAttrPointer(size_t index) const {
    return index < values.size() ? static_cast<const T*>(values[index].get()) : nullptr;
  }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  auto* GetListInt(size_t index) const { return GetAttrPointer<TypedContinuousVector<int64_t>>(index); }
  auto* GetListFloat(size_t index) const { return GetAttrPointer<TypedContinuousVector<float>>(index); }
  auto* GetListListInt(size_t index) const { return GetAttrPointer<ContinuousVectorVector>(index); }

  std::vector<std::shared_ptr<const void>> values;
};

/// Where the tensors of one input or output lie among all. One that is left out has none.
struct AnchorInstanceInfo {
  size_t GetInstanceStart() const { return start; }
  size_t GetInstanceNum() const { return count; }

  size_t start = 0;
  size_t count = 0;
};

}  // namespace gert

namespace aivsim::op {

/// The inputs or the outputs. Each method gives null where there is no tensor.
struct Tensors {
  gert::Tensor* at(size_t index) { return index < all.size() ? &all[index] : nullptr; }
  const gert::AnchorInstanceInfo* parameter(size_t index) const {
    return index < parameters.size() ? &parameters[index] : nullptr;
  }
  gert::Tensor* of(size_t index, size_t instance = 0) {
    const gert::AnchorInstanceInfo* const place = parameter(index);
    return place != nullptr && instance < place->count ? at(place->start + instance) : nullptr;
  }

  std::vector<gert::Tensor> all;
  std::vector<gert::AnchorInstanceInfo> parameters;
};

struct Node {
  std::string type;
  Tensors inputs;
  Tensors outputs;
  gert::RuntimeAttrs attributes;
};

}  // namespace aivsim::op

namespace gert {

// A plain getter counts tensors. An optional, required or dynamic one counts the definition's inputs.
#define AIVSIM_INPUT_GETTERS(What, view)                                                   \
  auto GetInput##What(size_t index) const { return view(node_.inputs.at(index)); }         \
  auto GetOptionalInput##What(size_t input) const { return view(node_.inputs.of(input)); } \
  auto GetRequiredInput##What(size_t input) const { return view(node_.inputs.of(input)); } \
  auto GetDynamicInput##What(size_t input, size_t index) const { return view(node_.inputs.of(input, index)); }

class ExtendedKernelContext {
 protected:
  static const CompileTimeTensorDesc* description_of(const Tensor* tensor) { return tensor; }
  static const Tensor* itself(const Tensor* tensor) { return tensor; }

  aivsim::op::Node& node_;

 public:
  explicit ExtendedKernelContext(aivsim::op::Node& node) : node_(node) {}

  AIVSIM_INPUT_GETTERS(Desc, description_of)
  AIVSIM_INPUT_GETTERS(Tensor, itself)
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return node_.outputs.at(index); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t input) const {
    return node_.inputs.parameter(input);
  }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t output) const {
    return node_.outputs.parameter(output);
  }
  size_t GetComputeNodeInputNum() const { return node_.inputs.all.size(); }
  size_t GetComputeNodeOutputNum() const { return node_.outputs.all.size(); }
  const RuntimeAttrs* GetAttrs() const { return &node_.attributes; }
  const char* GetNodeType() const { return node_.type.c_str(); }
  const char* GetNodeName() const { return GetNodeType(); }

  // It is its own ComputeNodeInfo.
  const ExtendedKernelContext* GetComputeNodeInfo() const { return this; }
  size_t GetInputsNum() const { return GetComputeNodeInputNum(); }
  size_t GetOutputsNum() const { return GetComputeNodeOutputNum(); }
  size_t GetIrInputsNum() const { return node_.inputs.parameters.size(); }
  size_t GetIrOutputsNum() const { return node_.outputs.parameters.size(); }
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t input) const { return GetIrInputInstanceInfo(input); }
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t output) const {
    return GetIrOutputInstanceInfo(output);
  }
  const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return GetInputDesc(index); }
  const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return GetOutputDesc(index); }
  CompileTimeTensorDesc* MutableOutputTdInfo(size_t index) const {
    return const_cast<CompileTimeTensorDesc*>(GetOutputDesc(index));
  }
};

using ComputeNodeInfo = ExtendedKernelContext;
using KernelContext = ExtendedKernelContext;

}  // namespace gert
