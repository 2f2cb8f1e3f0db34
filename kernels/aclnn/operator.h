// The description of one operator. Its prototype is in its header, under runtime/acl/include/aclnnop/.
#pragma once

#include <functional>

#include "kernels/aclnn/args.h"
#include "runtime/acl/plan.h"

namespace aivsim {

/// What an output must be.
struct Result {
  enum class Fit : uint8_t {
    kExactly,
    kSameCount,  ///< Or any contiguous tensor of as many elements.
    kAtLeast,    ///< Or of more, of which the first are written.
  };

  DType type = DType::kF32;
  Dims shape;
  /// The other types that it may have.
  DTypeSet or_types = 0;
  Fit fit = Fit::kExactly;
  bool optional = false;
};

/// The values that one element of an output may have, before it is rounded to the output's type. If `low` is
/// NaN it must be NaN, and if `low` is above `high` it may be anything.
struct Interval {
  long double low = 0;
  long double high = 0;
};

struct Expected {
  std::vector<Interval> values;
  /// If the data decides it.
  std::optional<Dims> shape{};
  /// If the output only holds the bytes of elements of this type, as an i32 holds eight i4.
  std::optional<DType> packs{};
  /// The values are floats, even if the output holds integers.
  bool is_float = false;
};

/// The layouts that an operator's tensors may have. All are computed as ND.
enum class Formats : uint8_t {
  kAny,
  kPublic,  ///< Not the fractal and five-dimensional ones.
  kPublicAndEqual
};

struct Operator {
  /// Without `aclnn`. If the headers have an Inplace form of it, that is this with the first argument as
  /// output.
  std::string name;
  std::string summary;
  /// What its input tensors may hold. `infer` may be stricter about some.
  DTypeSet types = 0;
  /// Checks the inputs, and gives one result for each output tensor. The outputs may still be null.
  std::function<std::vector<Result>(const Args&)> infer;
  /// Adds the launches. The outputs have the shapes that `infer` gave.
  std::function<void(Plan&, const Args&)> plan;
  /// The same on the host, in extended precision and by the definition, with one entry for each result.
  std::function<std::vector<Expected>(const Args&)> reference;
  /// The parameters that it writes. One whose name ends in `Ref` is also an input.
  std::vector<std::string> outputs{"out"};
  /// `KEY=VALUE`, for attributes that the command line may leave out.
  std::vector<std::string> defaults{};
  std::string limits{};
  Formats formats = Formats::kAny;
  /// Its tensors may have more than kMaxRank dimensions.
  bool takes_any_rank = false;
};

inline Operator with_formats(Formats formats, Operator op) {
  op.formats = formats;
  return op;
}

using OperatorList = std::vector<Operator>;

/// Those of every file of kernels/operators/: `x.cpp` defines `OperatorList x_operators()`.
OperatorList collect_operators();

}  // namespace aivsim
