// Shapes and tensors, as an operator's inference and tiling functions see them.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <limits>
#include <vector>

#include "graph/types.h"

namespace gert {

class Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  Shape() = default;
  Shape(const std::initializer_list<int64_t>& dimensions) {
    for (const int64_t dimension : dimensions) AppendDim(dimension);
  }

  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { rank_ = 0; }
  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) { rank_ = rank; }
  int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? dimensions_[axis] : kInvalidDimValue; }
  /// The rank grows to take the axis in.
  void SetDim(size_t axis, int64_t value) {
    if (axis >= kMaxDimNum) return;
    dimensions_[axis] = value;
    rank_ = std::max(rank_, axis + 1);
  }
  Shape& AppendDim(int64_t value) {
    SetDim(rank_, value);
    return *this;
  }
  const int64_t& operator[](size_t axis) const { return dimensions_.at(axis); }
  int64_t& operator[](size_t axis) { return dimensions_.at(axis); }

  int64_t GetShapeSize() const {
    int64_t elements = 1;
    for (size_t axis = 0; axis < rank_; ++axis) {
      if (__builtin_mul_overflow(elements, GetDim(axis), &elements)) return kInvalidDimValue;
    }
    return elements;
  }
  bool operator==(const Shape& other) const {
    return rank_ == other.rank_ &&
           std::equal(dimensions_.begin(), dimensions_.begin() + std::min(rank_, kMaxDimNum),
                      other.dimensions_.begin());
  }

 private:
  size_t rank_ = 0;
  std::array<int64_t, kMaxDimNum> dimensions_{};
};

struct Stride : Shape {
  using Shape::Shape;

  int64_t GetStride(size_t axis) const { return GetDim(axis); }
  void SetStride(size_t axis, int64_t value) { SetDim(axis, value); }
  void AppendStride(int64_t value) { AppendDim(value); }
};

/// The origin is as the user's model has the tensor, and the storage as it lies in memory.
class StorageShape {
 public:
  StorageShape() = default;
  StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetShape() const { return origin_; }
  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableShape() { return origin_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }
  bool operator==(const StorageShape& other) const = default;

 private:
  Shape origin_;
  Shape storage_;
};

struct ExpandDimsType {};

class StorageFormat {
 public:
  StorageFormat(ge::Format origin = ge::FORMAT_ND, ge::Format storage = ge::FORMAT_ND,
                ExpandDimsType /*expansion*/ = {})
      : origin_(origin), storage_(storage) {}

  ge::Format GetOriginFormat() const { return origin_; }
  ge::Format GetStorageFormat() const { return storage_; }

 private:
  ge::Format origin_;
  ge::Format storage_;
};

class CompileTimeTensorDesc {
 public:
  CompileTimeTensorDesc(const StorageFormat& format = {}, ge::DataType type = ge::DT_UNDEFINED)
      : format_(format), type_(type) {}

  ge::DataType GetDataType() const { return type_; }
  void SetDataType(ge::DataType type) { type_ = type; }
  const StorageFormat& GetFormat() const { return format_; }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }

 private:
  StorageFormat format_;
  ge::DataType type_;
};

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing };

/// It has data only if the operator says that it depends on its values.
class Tensor : public CompileTimeTensorDesc {
 public:
  Tensor() = default;
  Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement, ge::DataType type,
         void* data)
      : CompileTimeTensorDesc(format, type), shape_(shape), placement_(placement), data_(data) {}

  const StorageShape& GetShape() const { return shape_; }
  StorageShape& GetShape() { return shape_; }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  size_t GetSize() const { return static_cast<size_t>(ge::GetSizeInBytes(GetShapeSize(), GetDataType())); }
  TensorPlacement GetPlacement() const { return placement_; }

  void* GetAddr() const { return data_; }
  template <class T>
  T* GetData() const {
    return static_cast<T*>(data_);
  }

 private:
  StorageShape shape_;
  TensorPlacement placement_ = kOnDeviceHbm;
  void* data_ = nullptr;
};

template <class T>
class Range {
 public:
  T* GetMin() const { return least_; }
  T* GetMax() const { return most_; }
  void SetMin(T* least) { least_ = least; }
  void SetMax(T* most) { most_ = most; }

 private:
  T* least_ = nullptr;
  T* most_ = nullptr;
};

}  // namespace gert
