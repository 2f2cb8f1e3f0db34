// What the handles of acl_meta.h stand for.
#pragma once

#include <optional>

#include "aclnn/acl_meta.h"
#include "runtime/acl/handles.h"
#include "runtime/acl/values.h"

namespace aivsim {

/// Its address is read and written only under the runtime's lock.
struct Storage {
  void* address = nullptr;
  const void* tensor = nullptr;  ///< The handle of its descriptor; null for a part of the workspace.
  uint64_t workspace_offset = 0;
  uint64_t workspace_bytes = 0;
};

namespace rt {

struct TensorState {
  static constexpr Kind kKind = Kind::kTensor;
  std::shared_ptr<Storage> storage = std::make_shared<Storage>();
  aclDataType type = ACL_DT_UNDEFINED;
  aclFormat format = ACL_FORMAT_UNDEFINED;
  Dims shape;
  Dims strides;
  int64_t offset = 0;
  Dims storage_shape;
};

struct ScalarState {
  static constexpr Kind kKind = Kind::kScalar;
  aclDataType type = ACL_DT_UNDEFINED;
  uint64_t bits = 0;  ///< Of a complex number only the start, as nothing reads it.
};

template <Kind kind, class T>
struct Sequence {
  static constexpr Kind kKind = kind;
  std::vector<T> elements;
};
using IntArray = Sequence<Kind::kIntArray, int64_t>;
using FloatArray = Sequence<Kind::kFloatArray, float>;
using BoolArray = Sequence<Kind::kBoolArray, bool>;
using TensorList = Sequence<Kind::kTensorList, const aclTensor*>;
using ScalarList = Sequence<Kind::kScalarList, const aclScalar*>;

struct AclType {
  unsigned bits = 0;
  std::string_view name;
  std::optional<DType> dtype{};
};
/// Nothing for a value that aclDataType does not name.
std::optional<AclType> find_acl_type(int64_t value);

/// The bytes of a view's storage from its first element to its last.
struct Extent {
  uint64_t offset = 0;
  uint64_t bytes = 0;
};
/// Throws Refusal for a view that is malformed.
Extent extent_of(const View& view, std::string_view name);

}  // namespace rt
}  // namespace aivsim
