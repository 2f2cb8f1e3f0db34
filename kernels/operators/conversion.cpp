// Copies and casts.
#include <cmath>

#include "kernels/host/reference.h"
#include "kernels/tiling/elementwise.h"
#include "kernels/tiling/promotion.h"

namespace aivsim {
namespace {

constexpr DTypeSet kCastTypes =
    kCommonTypes | sets::kInts | set_of(DType::kHF8, DType::kF8E5M2, DType::kF8E4M3);

/// C++ leaves the cast of a float undefined if the integer type cannot hold it.
Expected converted(const Array& source, DType to) {
  Expected expected;
  for (const Real value : source.values) {
    const bool undefined =
        is_float(source.type) && contains(sets::kInts, to) && as_type(value, to) != std::trunc(value);
    expected.values.push_back(undefined ? kAnything : exactly(value));
  }
  return expected;
}

Operator cast() {
  return {
      .name = "Cast",
      .summary = "self as another type: integers wrap, and floats round to nearest or truncate to integers",
      .types = kCastTypes,
      .infer =
          [](const Args& args) {
            const DType to = args.dtype("dtype");
            if (!contains(kCastTypes, to))
              throw Refusal(Refusal::kInvalid, "dtype is {}, but must be one of {}", name_of(to),
                            to_string(kCastTypes));
            return std::vector<Result>{{to, args.tensor("self").shape}};
          },
      .plan = [](Plan& plan,
                 const Args& args) { copy_elements(plan, args.tensor("self"), args.tensor("out")); },
      .reference =
          [](const Args& args) { return std::vector{converted(args.array("self"), args.dtype("dtype"))}; },
      .limits = "No cast between ui64 and a float"};
}

Operator copy() {
  return {.name = "InplaceCopy",
          .summary = "src, broadcast and cast, into selfRef",
          .types = kCastTypes,
          .infer =
              [](const Args& args) {
                const View& self = args.tensor("selfRef");
                return std::vector<Result>{{self.type, broadcast_to(args.tensor("src"), self.shape).shape}};
              },
          .plan = [](Plan& plan,
                     const Args& args) { copy_elements(plan, args.tensor("src"), args.tensor("selfRef")); },
          .reference =
              [](const Args& args) {
                const View& self = args.tensor("selfRef");
                return std::vector{converted(broadcast_to(args.array("src"), self.shape), self.type)};
              },
          .outputs = {"selfRef"},
          .limits = "No cast between ui64 and a float"};
}

}  // namespace

OperatorList conversion_operators() { return {cast(), copy()}; }

}  // namespace aivsim
