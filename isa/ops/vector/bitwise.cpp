// Logic and shifts.
#include "isa/ops/vector/lanewise.h"

namespace aivsim {
namespace {

constexpr auto kAnd = [](auto a, auto b) { return a & b; };
constexpr auto kOr = [](auto a, auto b) { return a | b; };
constexpr auto kXor = [](auto a, auto b) { return a ^ b; };
constexpr auto kNot = [](auto a) { return ~a; };

template <class T>
bool shifts_out(T count) {
  return static_cast<std::make_unsigned_t<T>>(count) >= 8 * sizeof(T);
}
constexpr auto kShiftLeft = []<class T>(T a, T count) {
  return shifts_out(count) ? T{0} : static_cast<T>(a << count);
};
constexpr auto kShiftRight = []<class T>(T a, T count) {
  return static_cast<T>(shifts_out(count) ? a >> (8 * sizeof(T) - 1) >> 1 : a >> count);
};

template <class F>
OpInfo logic(const char* name, const char* syntax, std::string_view timing, F /*lane*/,
             std::string_view summary) {
  return {.name = name,
          .syntax = syntax,
          .types = sets::kLanes,
          .timing = timing,
          .flow = Flow::kLanewise,
          .summary = summary,
          .bind = simd::bind<map_lanes<IntLane<uint64_t>, F>>,
          .bitwise = true};
}

template <class F>
OpInfo vector_shift(const char* name, F lane, std::string_view summary) {
  OpInfo op = lanewise<sets::kInts, Numerics::kShifting>(name, "%lhs:V, %rhs:W, %mask:M -> V", "vshift", lane,
                                                         summary);
  op.check = [](const Form& form, const Signature&) -> std::string {
    return !is_float(form.type2) && bits_of(form.type2) == bits_of(form.type)
               ? ""
               : "the counts must be integers as wide as the values";
  };
  return op;
}

template <class F>
OpInfo scalar_shift(const char* name, F lane, std::string_view summary) {
  OpInfo op = lanewise<sets::kInts, Numerics::kShifting>(name, "%input:V, %count:I, %mask:M -> V", "vshifts",
                                                         lane, summary);
  op.bitwise = true;
  return op;
}

}  // namespace

OpList bitwise_ops() {
  return {
      logic("pto.vand", kBinary, "vlogic", kAnd, "Bitwise and"),
      logic("pto.vor", kBinary, "vlogic", kOr, "Bitwise or"),
      logic("pto.vxor", kBinary, "vlogic", kXor, "Bitwise exclusive or"),
      logic("pto.vnot", kUnary, "vnot", kNot, "Bitwise complement"),
      vector_shift("pto.vshl", kShiftLeft, "Shift left; a count outside the width gives 0"),
      vector_shift("pto.vshr", kShiftRight,
                   "Shift right, arithmetic if signed; a count outside the width gives 0 or -1"),
      scalar_shift("pto.vshls", kShiftLeft, "As vshl, by a scalar"),
      scalar_shift("pto.vshrs", kShiftRight, "As vshr, by a scalar"),
  };
}

}  // namespace aivsim
