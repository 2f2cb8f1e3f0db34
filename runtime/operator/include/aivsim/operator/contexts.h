// What an operator's inference and tiling functions are given.
#pragma once

#include <cstring>

#include "aivsim/operator/node.h"
#include "aivsim/operator/platform.h"
#include "aivsim/operator/tiling_fields.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
  static const Shape* shape_of(const Tensor* tensor) {
    return tensor == nullptr ? nullptr : &tensor->GetOriginShape();
  }

 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  AIVSIM_INPUT_GETTERS(Shape, shape_of)
  Shape* GetOutputShape(size_t index) { return const_cast<Shape*>(shape_of(node_.outputs.at(index))); }
};

class InferDataTypeContext : public ExtendedKernelContext {
  static ge::DataType type_of(const Tensor* tensor) {
    return tensor == nullptr ? ge::DT_UNDEFINED : tensor->GetDataType();
  }

 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  AIVSIM_INPUT_GETTERS(DataType, type_of)
  ge::DataType GetOutputDataType(size_t index) const { return type_of(node_.outputs.at(index)); }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    if (node_.outputs.at(index) == nullptr) return ge::GRAPH_PARAM_INVALID;
    node_.outputs.at(index)->SetDataType(type);
    return ge::GRAPH_SUCCESS;
  }
};

// The functions that take these two serve graphs. They compile, and are never called.
class InferShapeRangeContext : public ExtendedKernelContext {
  static const Range<Shape>* no_shapes(const Tensor* /*tensor*/) { return nullptr; }
  static const Range<Tensor>* no_tensors(const Tensor* /*tensor*/) { return nullptr; }

 public:
  AIVSIM_INPUT_GETTERS(ShapeRange, no_shapes)
  AIVSIM_INPUT_GETTERS(TensorRange, no_tensors)
  Range<Shape>* GetOutputShapeRange(size_t /*index*/) { return nullptr; }
};
class OpExecuteContext;
using TensorRange = Range<Tensor>;

/// Writes that do not fit fail, and so does the tiling.
class TilingData {
 public:
  static constexpr size_t kCapacity = 64 << 10;

  size_t GetCapacity() const { return kCapacity; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }
  void* GetData() { return bytes_.data(); }
  const void* GetData() const { return bytes_.data(); }

  void* Expand(size_t bytes) { return (size_ += bytes) <= kCapacity ? &bytes_[size_ - bytes] : nullptr; }
  template <class T>
  ge::graphStatus Append(const T* values, size_t count) {
    void* const end = Expand(count * sizeof(T));
    if (end == nullptr) return ge::GRAPH_FAILED;
    std::memcpy(end, values, count * sizeof(T));
    return ge::GRAPH_SUCCESS;
  }
  template <class T>
  ge::graphStatus Append(const T& value) {
    aivsim::tiling::note_struct<T>(bytes_.data() + std::min(size_, kCapacity));
    return Append(&value, 1);
  }

  /// Whether it has been given too large a size, or bytes beyond its end.
  bool overflows() const {
    return size_ > kCapacity ||
           std::any_of(bytes_.begin() + kCapacity, bytes_.end(), [](uint8_t byte) { return byte != 0; });
  }

 private:
  size_t size_ = 0;
  std::vector<uint8_t> bytes_ = std::vector<uint8_t>(2 * kCapacity);
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  TilingParseContext(aivsim::op::Node& node, void* compile_info)
      : ExtendedKernelContext(node), compile_info_(compile_info) {}

  fe::PlatFormInfos* GetPlatformInfo() const { return &fe::the_platform; }
  const char* GetCompiledJson() const { return "{}"; }
  template <class T>
  T* GetCompiledInfo() {
    return static_cast<T*>(compile_info_);
  }

 private:
  void* compile_info_;
};

class TilingContext : public ExtendedKernelContext {
  static const StorageShape* shape_of(const Tensor* tensor) {
    return tensor == nullptr ? nullptr : &tensor->GetShape();
  }
  static const Stride* no_stride(const Tensor* /*tensor*/) { return nullptr; }

 public:
  static constexpr size_t kMostWorkspaces = 16;

  TilingContext(aivsim::op::Node& node, const void* compile_info)
      : ExtendedKernelContext(node), compile_info_(compile_info) {}

  AIVSIM_INPUT_GETTERS(Shape, shape_of)
  const StorageShape* GetOutputShape(size_t index) const { return shape_of(node_.outputs.at(index)); }
  // Every tensor is contiguous.
  AIVSIM_INPUT_GETTERS(Stride, no_stride)
  bool InputIsView(size_t /*index*/) const { return false; }
  bool OptionalInputIsView(size_t /*input*/) const { return false; }
  bool RequiredInputIsView(size_t /*input*/) const { return false; }
  bool DynamicInputIsView(size_t /*input*/, size_t /*index*/) const { return false; }
  bool OutputIsView(size_t /*index*/) const { return false; }

  fe::PlatFormInfos* GetPlatformInfo() const { return &fe::the_platform; }
  int32_t GetDeterministic() const { return 0; }
  int32_t GetDeterministicLevel() const { return 0; }
  const void* GetCompileInfo() const { return compile_info_; }
  template <class T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(compile_info_);
  }

#define AIVSIM_SETTING(Type, Setter, Getter, member) \
  ge::graphStatus Setter(Type value) {               \
    (member) = value;                                \
    return ge::GRAPH_SUCCESS;                        \
  }                                                  \
  Type Getter() const { return member; }
  AIVSIM_SETTING(uint64_t, SetTilingKey, GetTilingKey, key_)
  AIVSIM_SETTING(uint32_t, SetBlockDim, GetBlockDim, blocks_)
  AIVSIM_SETTING(uint32_t, SetSimdNumBlocks, GetSimdNumBlocks, blocks_)
  AIVSIM_SETTING(uint32_t, SetScheduleMode, GetScheduleMode, schedule_mode_)
  AIVSIM_SETTING(uint32_t, SetLocalMemorySize, GetLocalMemorySize, local_memory_)
  AIVSIM_SETTING(uint32_t, SetDynUBufSize, GetDynUBufSize, local_memory_)
  AIVSIM_SETTING(int32_t, SetTilingCond, GetTilingCond, condition_)
  AIVSIM_SETTING(bool, SetNeedAtomic, NeedAtomic, needs_atomic_)
#undef AIVSIM_SETTING

  TilingData* GetRawTilingData() { return &data_; }
  template <class T>
  T* GetTilingData() {
    data_.SetDataSize(sizeof(T));
    aivsim::tiling::note_struct<T>(data_.GetData());
    return sizeof(T) <= TilingData::kCapacity ? static_cast<T*>(data_.GetData()) : nullptr;
  }
  size_t* GetWorkspaceSizes(size_t count) {
    if (count > kMostWorkspaces) return nullptr;
    workspace_count_ = count;
    return workspaces_.data();
  }
  size_t GetWorkspaceNum() const { return workspace_count_; }

 private:
  const void* compile_info_;
  uint64_t key_ = 0;
  uint32_t blocks_ = 0;
  uint32_t schedule_mode_ = 0;
  uint32_t local_memory_ = 0;
  int32_t condition_ = 0;
  bool needs_atomic_ = false;
  TilingData data_;
  std::array<size_t, kMostWorkspaces> workspaces_{};
  size_t workspace_count_ = 0;
};

}  // namespace gert
