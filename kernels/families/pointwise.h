// Operators that are one formula on each element: their checks, promotion, tiling and reference.
#pragma once

#include <map>

#include "kernels/host/reference.h"
#include "kernels/tiling/elementwise.h"
#include "kernels/tiling/promotion.h"

namespace aivsim {

/// The operands of a formula, in the order of the prototype: its tensors and its numbers. Each is a register
/// of f32, i32 or i64, whichever computes the common type.
class Terms {
 public:
  Terms(Elements& elements, const std::vector<NamedArg>& operands, DType common)
      : type(common), elements_(elements), operands_(operands) {}

  size_t size() const { return operands_.size(); }
  Reg operator[](size_t index) const;
  /// The lanes in which a condition is not zero.
  MaskReg holds(size_t index) const;
  /// False for a null pointer.
  bool has(size_t index) const { return operands_[index].value.index() != 0; }
  /// The value of a number, which a formula may specialise on.
  std::optional<Real> constant(size_t index) const;

  /// The common type.
  const DType type;

 private:
  size_t input_of(size_t index) const;

  Elements& elements_;
  const std::vector<NamedArg>& operands_;
};

/// The reference for one element, given its operands and their common type.
using PointReference = std::function<Interval(const std::vector<Real>&, DType)>;

/// For a formula that is rounded once: it is called on long doubles, or on integers that wrap.
template <class Formula>
PointReference exact(Formula formula) {
  return [formula](const std::vector<Real>& x, DType type) {
    if (is_float(type)) return exactly(formula(x));
    std::vector<int64_t> whole;
    whole.reserve(x.size());
    for (const Real value : x) whole.push_back(static_cast<int64_t>(as_type(value, DType::kI64)));
    return exactly(static_cast<Real>(formula(whole)));
  };
}

/// For a function of one operand whose formula is within `ulps` of f32.
PointReference within(Real ulps, Real (*function)(Real));

/// Tensors broadcast, and promote with each other and with the numbers. A number called `alpha` only has to
/// suit the common type, and a tensor called `condition` or `mask` only chooses.
struct Pointwise {
  enum class Gives : uint8_t {
    kCommonType,
    kInputType,  ///< Numbers do not promote, and the output may have no other type.
    kAnyOutput,  ///< The common type, cast to an output of any kind.
    kFloat,      ///< Integers and bools compute as f32.
    kBool,       ///< The formula's result is a ui8 of 0 or 1.
  };
  enum class Numbers : uint8_t {
    kWide,      ///< They are as precise as the registers.
    kWidening,  ///< Also, with a scalar that its 16-bit float type cannot hold, the result stays f32.
    kNarrow,    ///< They are cast to the common type first.
    kBounds,    ///< The same, but one that an integer type cannot hold becomes the nearest that it can.
  };

  std::string name;
  std::string summary;
  std::function<Reg(const Terms&)> formula;
  PointReference reference;
  DTypeSet types = kCommonTypes;
  Gives gives = Gives::kCommonType;
  Numbers numbers = Numbers::kWide;
  /// Whether an operand goes straight into an instruction that takes a denormal for zero.
  bool flushes = false;
  /// The numbers that may be null, and what the reference takes for them then.
  std::map<std::string, Real> optional{};
  /// Throws Refusal for what only this operator refuses. It gets the common type. The list form skips it.
  std::function<void(const Args&, DType)> check{};
  std::vector<std::string> defaults{};
  std::string limits{};
  /// For a formula whose chain of dependent instructions is longer than the core can look past.
  int64_t unroll = 1;
  SourceLoc here = pl::Here();
};

/// The prototype's last parameter is the output, or its first if the name starts with Inplace.
Operator pointwise(const Pointwise& spec);
/// The same formula under another name, as for its form with a scalar.
Pointwise renamed(Pointwise spec, std::string name);
/// `Foreach<name>ScalarList`: the formula on each tensor of a list and its own scalar.
Operator for_each_scalar(const Pointwise& spec, DTypeSet types);

}  // namespace aivsim
