// The integer operations of the `arith` dialect. A scalar register holds its value extended to 64 bits.
#include <algorithm>

#include "isa/numerics/convert.h"
#include "isa/ops/context.h"
#include "isa/ops/table.h"

namespace aivsim {
namespace {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;
constexpr DTypeSet kIntegers = sets::kInts | set_of(DType::kBool);

unsigned value_bits(const Context& x) { return x.type() == DType::kBool ? 1 : 8 * x.width(); }

/// The operation, not the type, says whether an operand is signed.
template <bool Signed>
inline Wide operand(const Context& x, size_t i) {
  const unsigned unused = 64 - value_bits(x);
  if constexpr (Signed) return static_cast<int64_t>(x.s(i) << unused) >> unused;
  return x.s(i) << unused >> unused;
}

void set_result(const Context& x, size_t i, Wide value) {
  x.out_s(i) = extend(static_cast<uint64_t>(value), x.type());
}

Wide divisor(Wide value) {
  if (value == 0) throw KernelFault(kinds::kInvalidOperand, "divides by zero");
  return value;
}

Wide floor_divide(Wide a, Wide b) { return a / divisor(b) - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0); }
int shift_count(Wide count) { return count < 0 || count > 64 ? 64 : static_cast<int>(count); }

constexpr auto kDivide = [](Wide a, Wide b) { return a / divisor(b); };
constexpr auto kRemainder = [](Wide a, Wide b) { return a % divisor(b); };
constexpr auto kCeilDivide = [](Wide a, Wide b) { return -floor_divide(-a, b); };
constexpr auto kShiftRight = [](Wide a, Wide b) { return a >> shift_count(b); };
constexpr auto kGreater = [](Wide a, Wide b) { return std::max(a, b); };
constexpr auto kLesser = [](Wide a, Wide b) { return std::min(a, b); };

OpInfo integer(const char* name, const char* syntax, ExecFn exec, std::string_view summary,
               std::vector<AttrSpec> attrs = {}) {
  return {.name = name,
          .syntax = syntax,
          .role = Role::kScalar,
          .types = kIntegers,
          .attrs = std::move(attrs),
          .summary = summary,
          .exec = exec};
}

template <bool Signed, class F>
Binding bind_binary(const Form& form) {
  if (form.width < 8)
    return {[](Context& x) { set_result(x, 0, F{}(operand<Signed>(x, 0), operand<Signed>(x, 1))); }};
  // Addresses and indices fill their registers, so nothing needs extending.
  return {[](Context& x) {
    using Whole = std::conditional_t<Signed, int64_t, uint64_t>;
    x.out_s() = static_cast<uint64_t>(F{}(static_cast<Whole>(x.s(0)), static_cast<Whole>(x.s(1))));
  }};
}

template <bool Signed = true, class F>
OpInfo binary(const char* name, F /*function*/, std::string_view summary) {
  OpInfo op = integer(name, "%lhs:N, %rhs:n -> n", nullptr, summary);
  op.bind = bind_binary<Signed, F>;
  return op;
}

template <bool Signed, class F>
OpInfo division(const char* name, F function, std::string_view summary) {
  OpInfo op = binary<Signed>(name, function, summary);
  op.pinned = true;
  op.work = ScalarWork::kDivide;
  return op;
}

void compare(Context& x) {
  const bool is_unsigned = x.attr(0) >= 6;
  const Wide a = is_unsigned ? operand<false>(x, 0) : operand<true>(x, 0);
  const Wide b = is_unsigned ? operand<false>(x, 1) : operand<true>(x, 1);
  const std::array<bool, 6> outcomes{a == b, a != b, a<b, a <= b, a> b, a >= b};
  x.out_s() = outcomes[x.attr(0) - (is_unsigned ? 4 : 0)] ? 1 : 0;
}

template <bool Signed>
void multiply_extended(Context& x) {
  const UnsignedWide product =
      static_cast<UnsignedWide>(operand<Signed>(x, 0)) * static_cast<UnsignedWide>(operand<Signed>(x, 1));
  set_result(x, 0, static_cast<Wide>(product));
  set_result(x, 1, static_cast<Wide>(product >> value_bits(x)));
}

void add_extended(Context& x) {
  const Wide sum = operand<false>(x, 0) + operand<false>(x, 1);
  set_result(x, 0, sum);
  x.out_s(1) = static_cast<uint64_t>(sum >> value_bits(x));
}

template <bool Signed>
OpInfo resize(const char* name, std::string_view summary) {
  OpInfo op = integer(
      name, "%input:N -> Z",
      [](Context& x) { x.out_s() = extend(static_cast<uint64_t>(operand<Signed>(x, 0)), x.form().type2); },
      summary);
  op.check = [](const Form& form, const Signature&) -> std::string {
    return is_float(form.type2) ? "the result must be an integer" : "";
  };
  return op;
}

}  // namespace

OpList scalar_integer_ops() {
  constexpr const char* kTwoHalves = "%lhs:N, %rhs:n -> n, n";
  return {
      known_as(Algebra::kLinear, binary(
                                     "arith.addi", [](Wide a, Wide b) { return a + b; }, "Wrapping sum")),
      known_as(Algebra::kLinear,
               binary(
                   "arith.subi", [](Wide a, Wide b) { return a - b; }, "Wrapping difference")),
      known_as(Algebra::kProduct,
               binary(
                   "arith.muli", [](Wide a, Wide b) { return a * b; }, "Wrapping product")),
      division<true>("arith.divsi", kDivide, "Signed quotient, truncated"),
      division<false>("arith.divui", kDivide, "Unsigned quotient"),
      division<true>("arith.ceildivsi", kCeilDivide, "Signed quotient, rounded up"),
      division<false>("arith.ceildivui", kCeilDivide, "Unsigned quotient, rounded up"),
      division<true>(
          "arith.floordivsi", [](Wide a, Wide b) { return floor_divide(a, b); },
          "Signed quotient, rounded down"),
      division<true>("arith.remsi", kRemainder, "Signed remainder"),
      division<false>("arith.remui", kRemainder, "Unsigned remainder"),
      binary(
          "arith.andi", [](Wide a, Wide b) { return a & b; }, "Bitwise and"),
      binary(
          "arith.ori", [](Wide a, Wide b) { return a | b; }, "Bitwise or"),
      binary(
          "arith.xori", [](Wide a, Wide b) { return a ^ b; }, "Bitwise exclusive or"),
      known_as(Algebra::kShift,
               binary(
                   "arith.shli", [](Wide a, Wide b) { return a << shift_count(b); }, "Shift left")),
      binary<true>("arith.shrsi", kShiftRight, "Arithmetic shift right"),
      binary<false>("arith.shrui", kShiftRight, "Logical shift right"),
      binary<true>("arith.maxsi", kGreater, "Signed maximum"),
      binary<false>("arith.maxui", kGreater, "Unsigned maximum"),
      binary<true>("arith.minsi", kLesser, "Signed minimum"),
      binary<false>("arith.minui", kLesser, "Unsigned minimum"),
      integer(
          "pto.negi", "%input:N -> n", [](Context& x) { set_result(x, 0, -operand<true>(x, 0)); },
          "Wrapping negation"),
      integer(
          "math.absi", "%input:N -> n",
          [](Context& x) { set_result(x, 0, std::max(operand<true>(x, 0), -operand<true>(x, 0))); },
          "Wrapping absolute value"),
      integer("arith.addui_extended", "%lhs:N, %rhs:n -> n, B", add_extended, "Sum and carry"),
      integer("arith.mulsi_extended", kTwoHalves, multiply_extended<true>,
              "Low and high half of the signed product"),
      integer("arith.mului_extended", kTwoHalves, multiply_extended<false>,
              "Low and high half of the unsigned product"),
      integer("arith.cmpi", "$predicate, %lhs:N, %rhs:n -> b", compare, "Comparison",
              {{"predicate", "eq ne slt|lt sle|le sgt|gt sge|ge ult ule ugt uge"}}),
      known_as(Algebra::kLinear, resize<true>("arith.extsi", "Sign extension")),
      known_as(Algebra::kLinear, resize<false>("arith.extui", "Zero extension")),
      known_as(Algebra::kLinear, resize<true>("arith.trunci", "The low bits")),
      known_as(Algebra::kRename, resize<true>("arith.index_cast", "To or from index, signed")),
      known_as(Algebra::kRename, resize<false>("arith.index_castui", "To or from index, unsigned")),
      {.name = "arith.select",
       .syntax = "%condition:b, %on:Y, %off:y -> y",
       .role = Role::kScalar,
       .summary = "One of two values; a choice between registers is a branch",
       .exec = [](Context& x) { x.out_s() = x.s(x.s(0) != 0 ? 1 : 2); },
       .algebra = Algebra::kSelect},
  };
}

}  // namespace aivsim
