// What an operator sees of its arguments: copies of the descriptors, free of the C API.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "isa/types/dtype.h"

struct aclTensor;
struct aclScalar;
struct aclIntArray;
struct aclFloatArray;
struct aclBoolArray;
struct aclTensorList;
struct aclScalarList;

namespace aivsim {

/// An aclnn status with its cause, which aclGetRecentErrMsg then gives.
class Refusal : public std::runtime_error {
 public:
  static constexpr int kNull = 161001;
  static constexpr int kInvalid = 161002;
  static constexpr int kTiling = 561002;
  static constexpr int kInnerNull = 561103;

  template <class... Args>
  Refusal(int status, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), status_(status) {}

  int status() const { return status_; }

 private:
  int status_;
};

using Dims = std::vector<int64_t>;

/// The memory behind a tensor, or a part of the workspace. A plan shares it with the descriptor, so that a
/// new address reaches the plan's launches.
struct Storage;

/// Strides and the offset count elements.
struct View {
  std::shared_ptr<Storage> storage;
  DType type = DType::kF32;
  Dims shape;
  Dims strides;
  int64_t offset = 0;
  int format = 2;  ///< An aclFormat.
};

Dims row_major_strides(const Dims& shape);
bool is_contiguous(const View& view);

/// An aclScalar, or a number passed by value. Every integer of 64 bits is exact in it.
struct Number {
  DType type = DType::kF64;
  long double value = 0;
};

// Each reads a descriptor, which messages call `name`. It throws Refusal for one that is null or destroyed,
// for a type that no DType stands for (complex, string), and for a view that is malformed or leaves its
// storage.
View view_of(const aclTensor* tensor, std::string_view name);
Number number_of(const aclScalar* scalar, std::string_view name);
std::vector<View> views_of(const aclTensorList* list, std::string_view name);
std::vector<Number> numbers_of(const aclScalarList* list, std::string_view name);
std::vector<Number> numbers_of(const aclIntArray* array, std::string_view name);
std::vector<Number> numbers_of(const aclFloatArray* array, std::string_view name);
std::vector<Number> numbers_of(const aclBoolArray* array, std::string_view name);

/// The type that an aclDataType value stands for. Throws Refusal if there is none.
DType dtype_of_acl(int64_t acl_type, std::string_view name);

}  // namespace aivsim
