// Between the C functions of the headers and the operators. The build writes those functions from the
// headers.
#pragma once

#include <type_traits>

#include "acl/acl.h"
#include "aclnn/acl_meta.h"
#include "kernels/aclnn/operator.h"

namespace aivsim {

/// A parameter as C passes it.
using RawArg = std::variant<const aclTensor*, const aclScalar*, const aclTensorList*, const aclScalarList*,
                            const aclIntArray*, const aclFloatArray*, const aclBoolArray*, const char*,
                            aclDataType, bool, int64_t, double>;

/// The alternative of RawArg that holds a T.
template <class T>
using RawType = std::conditional_t<
    std::is_pointer_v<T>, const std::remove_pointer_t<T>*,
    std::conditional_t<std::is_floating_point_v<T>, double,
                       std::conditional_t<std::is_enum_v<T> || std::is_same_v<T, bool>, T, int64_t>>>;

/// One pair of functions in the headers.
struct Entry {
  struct Parameter {
    std::string name;
    RawArg kind;  ///< Only its alternative matters.
  };

  /// Such as `Add` or `InplaceAdd`.
  std::string name;
  std::string header;
  std::vector<Parameter> parameters;
  aclnnStatus (*first_phase)(const std::vector<RawArg>&, uint64_t*, aclOpExecutor**);
  aclnnStatus (*second_phase)(void*, uint64_t, aclOpExecutor*, aclrtStream);

  const Operator& op() const;
  bool writes(const std::string& parameter) const;
  bool reads(const std::string& parameter) const { return !writes(parameter) || parameter.ends_with("Ref"); }
  /// The arguments as op() takes them, given them as the prototype has them.
  Args for_operator(Args args) const;
  /// Checks the inputs, and says what the outputs must be. `args` are as op() takes them.
  std::vector<Result> results(const Args& args) const;
};

/// In the order of their names.
const std::vector<Entry>& all_entries();
/// Null if there is none. Case, underscores and a leading `aclnn` do not matter.
const Entry* find_entry(std::string_view name);

// What the generated functions use.

std::vector<Entry> collect_entries();
aclnnStatus first_phase(const char* name, std::initializer_list<RawArg> args, uint64_t* workspace_size,
                        aclOpExecutor** executor) noexcept;

template <class T>
RawArg raw(T value) {
  return RawArg(std::in_place_type<RawType<T>>, value);
}

template <class T>
T unraw(const RawArg& arg) {
  const auto value = std::get<RawType<T>>(arg);
  if constexpr (std::is_pointer_v<T>) {
    return const_cast<T>(value);
  } else {
    return static_cast<T>(value);
  }
}

}  // namespace aivsim
