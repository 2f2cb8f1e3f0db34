#include "isa/builder/values.h"

#include <cmath>

#include "isa/builder/recorder.h"
#include "isa/numerics/convert.h"

namespace aivsim::pl {
namespace {

/// What the cell holds now, in the kernel being built.
ValueId read(const std::shared_ptr<Cell>& cell) {
  Recorder* recorder = Recorder::active();
  const Cell* const held = cell.get();
  if (held == nullptr || recorder == nullptr || !recorder->reach(cell)) return kNoValue;
  return held->value;
}

uint64_t integer_bits(long double number, DType type) {
  return extend(
      number < 0 ? static_cast<uint64_t>(static_cast<int64_t>(number)) : static_cast<uint64_t>(number), type);
}

}  // namespace

Variable::Variable(ValueId value) : cell_(Recorder::current(Here()).new_cell(value)) {}

Variable::Variable(const Variable& other) { *this = other; }

Variable& Variable::operator=(const Variable& other) {
  Recorder* recorder = Recorder::active();
  if (this == &other || recorder == nullptr) return *this;
  const ValueId value = read(other.cell_);
  if (cell_ != nullptr && recorder->reach(cell_)) {
    cell_->value = value;
  } else if (other.cell_ != nullptr) {
    cell_ = recorder->new_cell(value);
  }
  return *this;
}

ValueId Variable::value(const SourceLoc& here) const {
  const ValueId value = read(cell_);
  if (Recorder::current(here).is_visible(value)) return value;
  throw InputError(here,
                   "an operand has no value here: it was never set, or only inside a loop, branch or vector "
                   "function that has ended, or in another kernel");
}

Type Variable::type(const SourceLoc& here) const { return Recorder::current(here).type_of(value(here)); }

std::optional<Type> Amount::type() const {
  return literal_ ? std::nullopt : std::optional(scalar_.type(here));
}

Type Amount::natural_type() const {
  return type().value_or(is_integer_ ? Type::index() : Type::scalar(DType::kF32));
}

std::optional<int64_t> Amount::known() const {
  if (!natural_type().is_integer()) return std::nullopt;
  if (literal_) return integer_bits(*literal_, DType::kI64);
  return Recorder::current(here).constant_bits(scalar_.value(here));
}

ValueId Amount::as(const Type& wanted) const {
  Recorder& recorder = Recorder::current(here);
  if (literal_) {
    const long double number = *literal_;
    if (!wanted.is_integer())
      return recorder.constant(wanted, from_double(static_cast<double>(number), wanted.element), here);
    const int bits = static_cast<int>(bits_of(wanted.element));
    if (number != std::trunc(number) || number < -std::ldexp(1.0L, bits - 1) ||
        number >= std::ldexp(1.0L, bits))
      throw InputError(here, "{} is not a value of {}", number, to_string(wanted));
    return recorder.constant(wanted, integer_bits(number, wanted.element), here);
  }
  const Type own = scalar_.type(here);
  if (own == wanted) return scalar_.value(here);
  if (!own.is_integer() || !wanted.is_integer())
    throw InputError(here, "the scalar must be {}, not {}; use pl::cast", to_string(wanted), to_string(own));
  if (const std::optional<int64_t> number = known())
    return recorder.constant(wanted, extend(*number, wanted.element), here);
  const bool sign = is_signed(own.element);
  const char* op = sign ? "arith.extsi" : "arith.extui";
  if (bits_of(wanted.element) < bits_of(own.element)) op = "arith.trunci";
  if (bits_of(wanted.element) == bits_of(own.element) && own.element != DType::kBool) op = "arith.bitcast";
  if (own.is(TypeKind::kIndex) || wanted.is(TypeKind::kIndex))
    op = sign ? "arith.index_cast" : "arith.index_castui";
  return emit(op, {scalar_.value(here)}, wanted, here);
}

}  // namespace aivsim::pl
