#include "runtime/acl/values.h"

#include <algorithm>

#include <fmt/format.h>

#include "isa/numerics/convert.h"
#include "runtime/acl/descriptors.h"
#include "runtime/acl/state.h"

namespace aivsim {
namespace rt {
namespace {

/// Far beyond any device, and small enough that a count of bits cannot overflow.
constexpr uint64_t kMostElements = uint64_t{1} << 56;

uint64_t capped_product(uint64_t a, uint64_t b) {
  return b != 0 && a > kMostElements / b ? kMostElements : a * b;
}

uint64_t elements_in(const Dims& shape) {
  uint64_t count = 1;
  for (const int64_t size : shape) count = capped_product(count, std::max<int64_t>(size, 0));
  return count;
}

std::string view_text(const View& view) {
  return fmt::format("shape [{}], strides [{}], offset {}", fmt::join(view.shape, ","),
                     fmt::join(view.strides, ","), view.offset);
}

/// Of a view that is not empty: how many elements of the storage it needs.
uint64_t reach_of(const View& view) {
  uint64_t reach = std::min<uint64_t>(view.offset, kMostElements) + 1;
  for (size_t i = 0; i < view.shape.size(); ++i)
    reach = std::min(reach + capped_product(view.shape[i] - 1, view.strides[i]), kMostElements);
  return reach;
}

View read_tensor(State& state, const aclTensor* handle, std::string_view name) {
  const auto tensor = state.handles.get<TensorState>(handle, name);
  View view{tensor->storage, dtype_of_acl(tensor->type, name), tensor->shape, tensor->strides, tensor->offset,
            tensor->format};
  const uint64_t stored = elements_in(tensor->storage_shape);
  if (extent_of(view, name).bytes == 0 || reach_of(view) <= stored) return view;
  const std::string complaint =
      fmt::format("{} ({}) needs {} elements, but its storage shape [{}] has {}", name, view_text(view),
                  reach_of(view), fmt::join(tensor->storage_shape, ","), stored);
  // CANN lets a contiguous view pass, and programs rely on it to leave the storage shape out.
  if (!is_contiguous(view)) throw Refusal(Refusal::kInnerNull, "{}", complaint);
  if (!tensor->storage_shape.empty()) state.warn("a view leaves its storage", complaint);
  return view;
}

Number read_scalar(State& state, const aclScalar* handle, std::string_view name) {
  const auto scalar = state.handles.get<ScalarState>(handle, name);
  const DType type = dtype_of_acl(scalar->type, name);
  if (is_float(type)) return {type, to_double(bits_of(type) == 4 ? scalar->bits % 16 : scalar->bits, type)};
  if (type == DType::kBool) return {type, scalar->bits != 0 ? 1.0L : 0.0L};
  if (is_signed(type))
    return {type, static_cast<long double>(static_cast<int64_t>(extend(scalar->bits, type)))};
  return {type, static_cast<long double>(scalar->bits)};
}

template <class Result, class List, class Read>
std::vector<Result> read_list(const void* handle, std::string_view name, const Read& read) {
  const Locked state;
  std::vector<Result> all;
  for (const auto* element : state->handles.get<List>(handle, name)->elements)
    all.push_back(read(*state, element, fmt::format("{}[{}]", name, all.size())));
  return all;
}

template <class Array>
std::vector<Number> read_array(const void* handle, std::string_view name, DType type) {
  const Locked state;
  std::vector<Number> all;
  for (const auto element : state->handles.get<Array>(handle, name)->elements)
    all.push_back({type, static_cast<long double>(element)});
  return all;
}

}  // namespace

std::optional<AclType> find_acl_type(int64_t value) {
  switch (value) {
    case ACL_STRING: return AclType{0, "string"};
    case ACL_UINT1: return AclType{1, "uint1"};
    case ACL_FLOAT6_E3M2: return AclType{6, "float6_e3m2"};
    case ACL_FLOAT6_E2M3: return AclType{6, "float6_e2m3"};
    case ACL_COMPLEX32: return AclType{32, "complex32"};
    case ACL_COMPLEX64: return AclType{64, "complex64"};
    case ACL_COMPLEX128: return AclType{128, "complex128"};
    default: break;
  }
  // The table's mark for a type that aclDataType lacks.
  if (value == info_of(DType::kFP8).acl) return std::nullopt;
  for (const DTypeInfo& info : kDTypes) {
    if (info.acl == value) return AclType{info.bits, info.name, info.type};
  }
  return std::nullopt;
}

Extent extent_of(const View& view, std::string_view name) {
  const auto refuse = [&](std::string_view why) {
    return Refusal(Refusal::kInvalid, "{} ({}) {}", name, view_text(view), why);
  };
  const auto negative = [](int64_t value) { return value < 0; };
  if (view.strides.size() != view.shape.size()) throw refuse("needs one stride for each dimension");
  if (std::any_of(view.shape.begin(), view.shape.end(), negative)) throw refuse("has a negative size");
  const uint64_t elements = elements_in(view.shape);
  if (elements == 0) return {};
  if (elements == kMostElements) throw refuse("is too large");
  for (size_t i = 0; i < view.shape.size(); ++i) {
    if (view.shape[i] > 1 && view.strides[i] < 0) throw refuse("has a negative stride");
  }
  if (view.offset < 0) throw refuse("has a negative offset");
  if (reach_of(view) == kMostElements) throw refuse("is too large");
  if (bits_of(view.type) == 4 && view.offset % 2 != 0) throw refuse("starts in the middle of a byte");
  const uint64_t offset = data_size_of(view.type, view.offset);
  return {offset, data_size_of(view.type, reach_of(view)) - offset};
}

}  // namespace rt

Dims row_major_strides(const Dims& shape) {
  Dims strides(shape.size(), 1);
  for (size_t i = shape.size(); i > 1; --i)
    strides[i - 2] =
        static_cast<int64_t>(static_cast<uint64_t>(strides[i - 1]) * static_cast<uint64_t>(shape[i - 1]));
  return strides;
}

bool is_contiguous(const View& view) {
  const Dims dense = row_major_strides(view.shape);
  for (size_t i = 0; i < dense.size(); ++i) {
    if (view.shape[i] > 1 && view.strides[i] != dense[i]) return rt::elements_in(view.shape) == 0;
  }
  return true;
}

DType dtype_of_acl(int64_t acl_type, std::string_view name) {
  const std::optional<rt::AclType> type = rt::find_acl_type(acl_type);
  if (!type) throw Refusal(Refusal::kInvalid, "{} has the type {}, which is no aclDataType", name, acl_type);
  if (!type->dtype)
    throw Refusal(Refusal::kInvalid, "{} has the type {}, which is not supported", name, type->name);
  return *type->dtype;
}

View view_of(const aclTensor* tensor, std::string_view name) {
  return rt::read_tensor(*rt::Locked(), tensor, name);
}
Number number_of(const aclScalar* scalar, std::string_view name) {
  return rt::read_scalar(*rt::Locked(), scalar, name);
}

std::vector<View> views_of(const aclTensorList* list, std::string_view name) {
  return rt::read_list<View, rt::TensorList>(list, name, rt::read_tensor);
}
std::vector<Number> numbers_of(const aclScalarList* list, std::string_view name) {
  return rt::read_list<Number, rt::ScalarList>(list, name, rt::read_scalar);
}
std::vector<Number> numbers_of(const aclIntArray* array, std::string_view name) {
  return rt::read_array<rt::IntArray>(array, name, DType::kI64);
}
std::vector<Number> numbers_of(const aclFloatArray* array, std::string_view name) {
  return rt::read_array<rt::FloatArray>(array, name, DType::kF32);
}
std::vector<Number> numbers_of(const aclBoolArray* array, std::string_view name) {
  return rt::read_array<rt::BoolArray>(array, name, DType::kBool);
}

}  // namespace aivsim
