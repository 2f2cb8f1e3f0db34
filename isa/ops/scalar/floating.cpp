// The float operations of the `arith` and `math` dialects. They compute in double and round once more.
#include <cmath>

#include "isa/base/strings.h"
#include "isa/numerics/convert.h"
#include "isa/ops/vector/lanewise.h"

namespace aivsim {
namespace {

constexpr DTypeSet kScalarFloats = sets::kFloats | set_of(DType::kF64);

double operand(const Context& x, size_t i) { return to_double(x.s(i), x.type()); }

OpInfo scalar(const char* name, const char* syntax, DTypeSet types, ExecFn exec, std::string_view summary,
              std::vector<AttrSpec> attrs = {}) {
  return {.name = name,
          .syntax = syntax,
          .role = Role::kScalar,
          .types = types,
          .attrs = std::move(attrs),
          .summary = summary,
          .exec = exec};
}

template <DTypeSet Types = kScalarFloats, class F>
OpInfo function(const char* name, F /*function*/, std::string_view summary) {
  if constexpr (std::is_invocable_v<F, double>) {
    return scalar(
        name, "%input:N -> n", Types,
        [](Context& x) { x.out_s() = from_double(F{}(operand(x, 0)), x.type()); }, summary);
  } else {
    return scalar(
        name, "%lhs:N, %rhs:n -> n", Types,
        [](Context& x) { x.out_s() = from_double(F{}(operand(x, 0), operand(x, 1)), x.type()); }, summary);
  }
}

OpInfo within_one_ulp(OpInfo op) {
  op.accuracy = Accuracy::kOneUlp;
  return op;
}

double maximum(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return a + b;
  return a > b || (a == b && std::signbit(b)) ? a : b;
}

double maximum_number(double a, double b) { return maximum(std::isnan(a) ? b : a, std::isnan(b) ? a : b); }

void fused(Context& x) {
  x.out_s() = visit_lane<sets::kFloats>(x.type(), [&]<class L>(L) -> uint64_t {
    const auto value = [&](size_t i) { return L::load(static_cast<typename L::Stored>(x.s(i))); };
    return L::store(L::fma(value(0), value(1), value(2)));
  });
}

void compare_floats(Context& x) {
  const double a = operand(x, 0);
  const double b = operand(x, 1);
  const bool unordered = std::isunordered(a, b);
  // After `false` come the ordered predicates, then the same with "or unordered", then `true`.
  const std::array<bool, 6> holds{a == b, a > b, a >= b, a < b, a <= b, a < b || a > b};
  const int64_t predicate = x.attr(0);
  bool result = predicate == 15 || (predicate >= 8 && unordered) || (predicate == 7 && !unordered);
  if (predicate % 7 != 0 && predicate != 15) result = result || holds[(predicate - 1) % 7];
  x.out_s() = result ? 1 : 0;
}

DType with_sign(DType type, bool is_signed) {
  if (type == DType::kBool) return type;
  const auto first = static_cast<unsigned>(is_signed ? DType::kI8 : DType::kU8);
  return static_cast<DType>(first + std::countr_zero(bytes_of(type)));
}

template <bool Signed>
void to_float(Context& x) {
  const bool bool_as_minus_one = Signed && x.type() == DType::kBool;
  x.out_s() = bool_as_minus_one ? convert(0 - x.s(0), DType::kI64, x.form().type2)
                                : convert(x.s(0), with_sign(x.type(), Signed), x.form().type2);
}

template <bool Signed>
void to_integer(Context& x) {
  x.out_s() = extend(convert(x.s(0), x.type(), with_sign(x.form().type2, Signed), {Rounding::kZero, true}),
                     x.form().type2);
}

void change_format(Context& x) {
  x.out_s() = convert(x.s(0), x.type(), x.form().type2,
                      {x.attr(0) == kAbsent ? Rounding::kNearestEven : static_cast<Rounding>(x.attr(0))});
}

template <DTypeSet To>
OpInfo cast(const char* name, DTypeSet from, ExecFn exec, std::string_view summary,
            std::vector<AttrSpec> attrs = {}) {
  OpInfo op = scalar(name, "%input:N -> Z", from, exec, summary, std::move(attrs));
  op.check = [](const Form& form, const Signature&) -> std::string {
    return contains(To, form.type2) ? "" : "the result must be one of " + to_string(To);
  };
  return op;
}

}  // namespace

OpList scalar_float_ops() {
  constexpr DTypeSet kIntegers = sets::kInts | set_of(DType::kBool);
  OpInfo bitcast = scalar(
      "arith.bitcast", "%input:N -> Z", 0, [](Context& x) { x.out_s() = extend(x.s(0), x.form().type2); },
      "The same bits under another type");
  bitcast.check = [](const Form& form, const Signature&) -> std::string {
    return bits_of(form.type) == bits_of(form.type2) ? "" : "the types must be equally wide";
  };
  OpList ops{
      function(
          "arith.addf", [](double a, double b) { return a + b; }, "Sum"),
      function(
          "arith.subf", [](double a, double b) { return a - b; }, "Difference"),
      function(
          "arith.mulf", [](double a, double b) { return a * b; }, "Product"),
      function(
          "arith.divf", [](double a, double b) { return a / b; }, "Quotient"),
      function(
          "arith.remf", [](double a, double b) { return std::fmod(a, b); }, "Remainder with the sign of lhs"),
      function(
          "arith.negf", [](double a) { return -a; }, "Negation"),
      function(
          "arith.maximumf", [](double a, double b) { return maximum(a, b); }, "Maximum; NaN propagates"),
      function(
          "arith.minimumf", [](double a, double b) { return -maximum(-a, -b); }, "Minimum; NaN propagates"),
      function(
          "arith.maxnumf", [](double a, double b) { return maximum_number(a, b); },
          "Maximum; NaN is ignored"),
      function(
          "arith.minnumf", [](double a, double b) { return -maximum_number(-a, -b); },
          "Minimum; NaN is ignored"),
      function(
          "math.absf", [](double a) { return std::fabs(a); }, "Absolute value"),
      function(
          "math.sqrt", [](double a) { return std::sqrt(a); }, "Square root"),
      within_one_ulp(function<sets::kFloats>(
          "math.exp", [](double a) { return lane::exp(static_cast<float>(a)); }, "e to the input")),
      within_one_ulp(function<sets::kFloats>(
          "math.log", [](double a) { return lane::scaled_log(static_cast<float>(a), 1); },
          "Natural logarithm")),
      within_one_ulp(function<sets::kFloats>(
          "math.powf", [](double a, double b) { return std::pow(a, b); },
          "lhs to the power rhs, by the host's pow in double")),
      scalar("math.fma", "%lhs:N, %rhs:n, %addend:n -> n", sets::kFloats, fused,
             "lhs * rhs + addend, rounded once"),
      scalar("arith.cmpf", "$predicate, %lhs:N, %rhs:n -> b", kScalarFloats, compare_floats, "Comparison",
             {{"predicate",
               "false oeq|eq ogt|gt oge|ge olt|lt ole|le one|ne ord ueq ugt uge ult ule une uno true"}}),
      cast<kScalarFloats>("arith.sitofp", kIntegers, to_float<true>, "Signed integer to float"),
      cast<kScalarFloats>("arith.uitofp", kIntegers, to_float<false>, "Unsigned integer to float"),
      cast<kIntegers>("arith.fptosi", kScalarFloats, to_integer<true>,
                      "Float to signed integer, truncated and clamped"),
      cast<kIntegers>("arith.fptoui", kScalarFloats, to_integer<false>,
                      "Float to unsigned integer, truncated and clamped"),
      cast<kScalarFloats>("arith.extf", kScalarFloats, change_format, "To a wider float"),
      cast<kScalarFloats>(
          "arith.truncf", kScalarFloats, change_format, "To a narrower float",
          {{"roundingmode", "to_nearest_even|r to_nearest_away|a downward|f upward|c toward_zero|z to_odd|o",
            kAbsent}}),
  };
  const std::vector<std::string> long_ones =
      split("arith.divf arith.remf math.sqrt math.exp math.log math.powf");
  for (OpInfo& op : ops) {
    const bool is_long = std::find(long_ones.begin(), long_ones.end(), op.name) != long_ones.end();
    op.work = is_long ? ScalarWork::kDivide : ScalarWork::kFloat;
  }
  ops.push_back(bitcast);
  return ops;
}

}  // namespace aivsim
