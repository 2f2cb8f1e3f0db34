// Element-wise arithmetic and logic on tensors. An operation is its name, its types and its instructions.
#pragma once

#include "ascendc/vector/cast.h"

namespace AscendC::memvec {

constexpr DTypeSet kSigned = sets::kSignedInts | sets::kHalfAndSingle;
constexpr DTypeSet kMultiplied = sets::kNumbers & ~sets::kInt8;
constexpr DTypeSet kDivided = kMultiplied & ~set_of(DType::kBF16);
constexpr DTypeSet kRectified = sets::kHalfAndSingle | set_of(DType::kI32, DType::kI64);
constexpr DTypeSet kReluSummed = sets::kHalfAndSingle | sets::kInt64 | set_of(DType::kI16);

template <class Algo>
constexpr bool keeps_denormals(Algo algo) {
  bool keeps = algo == Algo::PRECISION_1ULP_FTZ_FALSE;
  if constexpr (requires { Algo::PRECISION_0ULP_FTZ_FALSE; }) keeps |= algo == Algo::PRECISION_0ULP_FTZ_FALSE;
  if constexpr (requires { Algo::FAST_INVERSE; }) keeps |= algo == Algo::FAST_INVERSE;
  return keeps;
}

template <class T>
void divide(Lanes<T> x, Vector& out, const Vector& a, const Vector& b, bool denormals) {
  denormals && !std::is_integral_v<T> ? x(op::vdiv_denormal, out, a, b) : x(op::vdiv, out, a, b);
}

template <class T>
void invert(Lanes<T> x, Vector& out, const Vector& a, bool denormals) {
  x(op::vdup, out, T(1));
  divide(x, out, out, a, denormals);
}

template <class T>
void root(Lanes<T> x, Vector& out, const Vector& a, bool denormals) {
  denormals ? x(op::vsqrt_denormal, out, a) : x(op::vsqrt, out, a);
}

template <SqrtAlgo Algo, class T>
void root(Lanes<T> x, Vector& out, const Vector& a) {
  if (std::is_same_v<T, float> &&
      (Algo == SqrtAlgo::FAST_INVERSE || Algo == SqrtAlgo::PRECISION_0ULP_FTZ_FALSE))
    return aivsim::ascendc::root_by_inverse(out, a, x.active);
  root(x, out, a, keeps_denormals(Algo));
}

template <class T>
void exp_of_difference(Lanes<T> x, Vector& out, const Vector& a, const Vector& b) {
  vexpdif(typed<float>(out), typed<T>(a), typed<T>(b), x.active, PART_EVEN);
}

template <class T>
void rectify(Lanes<T> x, Vector& value) {
  x(op::vmaxs, value, value, T(0));
}

/// `immediate` is the built-in that takes the scalar itself, or nullptr. Those all commute.
template <class T, class First, class Second, class Op, class Immediate>
void map_scalar(const Call& call, const Extent& extent, const Rows<T>& dest, const First& first,
                const Second& second, Op op, Immediate immediate) {
  constexpr bool kHasImmediate = !std::is_null_pointer_v<Immediate>;
  if constexpr (kHasImmediate && std::is_same_v<First, Constant<T>>) {
    map_scalar(call, extent, dest, second, first, op, immediate);
  } else if constexpr (kHasImmediate && std::is_same_v<Second, Constant<T>>) {
    map<T>(call, extent, dest, first, NoSource{},
           [&](Lanes<T> x, Vector& out, Vector& a, Vector&) { x(immediate, out, a, second.value); });
  } else {
    map<T>(call, extent, dest, first, second,
           [=](Lanes<T> x, Vector& out, Vector& a, Vector& b) { x(op, out, a, b); });
  }
}

template <class T, class U>
void axpy(const Call& call, const Extent& extent, const Rows<T>& dest, const Rows<U>& src, U scalar) {
  static_assert(std::is_same_v<T, U> ? is_one_of<T>(sets::kFloats | sets::kInt64) : kHalfToSingle<T, U>,
                "Axpy does not take these types");
  map<U, kUpdates>(call, extent, dest, src, NoSource{}, [=](Lanes<T> x, Vector& out, Vector& a, Vector&) {
    if constexpr (std::is_same_v<T, U> && !std::is_same_v<T, bfloat16_t>) {
      x(op::vaxpy, out, a, scalar);
    } else {
      widen<U>(x, a);
      x(op::vmuls, a, a, static_cast<T>(scalar));
      x(op::vadd, out, a, out);
    }
  });
}

template <class T, class U>
constexpr bool kIsReluCast = (is_one_of<T>(set_of(DType::kF16)) && is_one_of<U>(set_of(DType::kF32))) ||
                             (is_one_of<T>(set_of(DType::kI8)) &&
                              is_one_of<U>(set_of(DType::kF16, DType::kI16))) ||
                             (is_one_of<T>(set_of(DType::kF32, DType::kI32)) &&
                              is_one_of<U>(set_of(DType::kI64)));

template <class T, class U>
constexpr bool kIsShiftBy = is_one_of<T>(sets::kInts) && is_one_of<U>(sets::kSignedInts) &&
                            sizeof(PrimT<T>) == sizeof(PrimT<U>);

}  // namespace AscendC::memvec

// A formula is an expression in the lanes `x`, the result `out` and the sources `a` and `b`. The arguments
// after it are further template parameters.
#define AIVSIM_FORMULA(...)                                                                                  \
  [=](auto x, memvec::Vector& out, [[maybe_unused]] memvec::Vector& a, [[maybe_unused]] memvec::Vector& b) { \
    __VA_ARGS__;                                                                                             \
  }

#define AIVSIM_UNARY(Name, types, formula, ...)                                                         \
  template <class T, __VA_ARGS__ __VA_OPT__(, ) AIVSIM_COUNT>                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Count count) {                        \
    using namespace memvec;                                                                             \
    static_assert(is_one_of<T>(types), #Name " does not take this type");                               \
    map<PrimT<T>>(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, static_cast<int32_t>(count)), rows(dst),  \
                  rows(src), NoSource{}, AIVSIM_FORMULA(formula));                                      \
  }                                                                                                     \
  template <class T, bool isSetMask = true, __VA_ARGS__ __VA_OPT__(, ) class Mask>                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, AIVSIM_REPEATS repeatTime, \
            const UnaryRepeatParams& strides) {                                                         \
    using namespace memvec;                                                                             \
    static_assert(is_one_of<T>(types), #Name " does not take this type");                               \
    map<PrimT<T>>(AIVSIM_THIS_CALL,                                                                     \
                  repeated<PrimT<T>, isSetMask>(AIVSIM_THIS_CALL, mask, in_a_byte(repeatTime)),         \
                  dst_rows(dst, strides), src_rows(src, strides), NoSource{}, AIVSIM_FORMULA(formula)); \
  }

// The destination is of T, and the sources of Source0 and Source1, each of which is T or a further parameter.
#define AIVSIM_MIXED(Name, Source0, Source1, takes, access, formula, before, ...)                            \
  template <AIVSIM_LIST before, __VA_ARGS__ __VA_OPT__(, ) AIVSIM_COUNT>                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source0>& src0, const LocalTensor<Source1>& src1,   \
            Count count) {                                                                                   \
    using namespace memvec;                                                                                  \
    static_assert(takes, #Name " does not take these types");                                                \
    map<PrimT<Source0>, access>(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, static_cast<int32_t>(count)),    \
                                rows(dst), rows(src0), rows(src1), AIVSIM_FORMULA(formula));                 \
  }                                                                                                          \
  template <AIVSIM_LIST before, bool isSetMask = true, __VA_ARGS__ __VA_OPT__(, ) class Mask>                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source0>& src0, const LocalTensor<Source1>& src1,   \
            Mask mask, AIVSIM_REPEATS repeatTime, const BinaryRepeatParams& strides) {                       \
    using namespace memvec;                                                                                  \
    static_assert(takes, #Name " does not take these types");                                                \
    map<PrimT<Source0>, access>(                                                                             \
        AIVSIM_THIS_CALL,                                                                                    \
        repeated<Wider<PrimT<T>, PrimT<Source0>>, isSetMask>(AIVSIM_THIS_CALL, mask, in_a_byte(repeatTime)), \
        dst_rows(dst, strides), src0_rows(src0, strides), src1_rows(src1, strides),                          \
        AIVSIM_FORMULA(formula));                                                                            \
  }
#define AIVSIM_LIST(...) __VA_ARGS__
#define AIVSIM_BINARY(Name, types, access, formula, ...) \
  AIVSIM_MIXED(Name, T, T, is_one_of<T>(types), access, formula, (class T), __VA_ARGS__)
#define AIVSIM_CONVERTING(Name, takes, access, formula) \
  AIVSIM_MIXED(Name, U, U, takes, access, formula, (class T, class U))

// Either source may be the scalar, as a number or as the first element of a tensor.
#define AIVSIM_WITH_SCALAR(Name, types, name, immediate)                                                   \
  template <class = BinaryDefaultType, bool isSetMask = true, BinaryConfig config = DEFAULT_BINARY_CONFIG, \
            memvec::Tensor U, class A, class B, AIVSIM_COUNT>                                              \
  void Name(const U& dst, const A& src0, const B& src1, Count count) {                                     \
    using namespace memvec;                                                                                \
    using T = typename U::PrimType;                                                                        \
    static_assert(is_one_of<T>(types), #Name " does not take this type");                                  \
    map_scalar(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, static_cast<int32_t>(count)), rows(dst),        \
               source<T, is_scalar_tensor<0, config, A, B>()>(src0),                                       \
               source<T, is_scalar_tensor<1, config, A, B>()>(src1), name, immediate);                     \
  }                                                                                                        \
  template <class = BinaryDefaultType, bool isSetMask = true, BinaryConfig config = DEFAULT_BINARY_CONFIG, \
            memvec::Tensor U, class A, class B, class Mask>                                                \
  void Name(const U& dst, const A& src0, const B& src1, Mask mask, AIVSIM_REPEATS repeatTime,              \
            const UnaryRepeatParams& strides) {                                                            \
    using namespace memvec;                                                                                \
    using T = typename U::PrimType;                                                                        \
    static_assert(is_one_of<T>(types), #Name " does not take this type");                                  \
    map_scalar(                                                                                            \
        AIVSIM_THIS_CALL, repeated<T, isSetMask>(AIVSIM_THIS_CALL, mask, in_a_byte(repeatTime)),           \
        dst_rows(dst, strides),                                                                            \
        source<T, is_scalar_tensor<0, config, A, B>()>(src0, strides.srcBlkStride, strides.srcRepStride),  \
        source<T, is_scalar_tensor<1, config, A, B>()>(src1, strides.srcBlkStride, strides.srcRepStride),  \
        name, immediate);                                                                                  \
  }

// The scalar is second, and goes into the instruction. The last arguments are those that follow `strides`.
#define AIVSIM_BY_SCALAR(Name, types, name, ...)                                                          \
  template <class T, bool isSetMask = true, AIVSIM_NUMBER(PrimT<T>, Scalar), AIVSIM_COUNT>                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Scalar scalar, Count count) {           \
    using namespace memvec;                                                                               \
    static_assert(is_one_of<T>(types), #Name " does not take this type");                                 \
    map<PrimT<T>>(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, static_cast<int32_t>(count)), rows(dst),    \
                  rows(src), NoSource{}, AIVSIM_FORMULA(x(name, out, a, static_cast<PrimT<T>>(scalar)))); \
  }                                                                                                       \
  template <class T, bool isSetMask = true, class Mask, AIVSIM_NUMBER(PrimT<T>, Scalar)>                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Scalar scalar, Mask mask,               \
            AIVSIM_REPEATS repeatTime, const UnaryRepeatParams& strides __VA_OPT__(, ) __VA_ARGS__) {     \
    using namespace memvec;                                                                               \
    static_assert(is_one_of<T>(types), #Name " does not take this type");                                 \
    map<PrimT<T>>(AIVSIM_THIS_CALL,                                                                       \
                  repeated<PrimT<T>, isSetMask>(AIVSIM_THIS_CALL, mask, in_a_byte(repeatTime)),           \
                  dst_rows(dst, strides), src_rows(src, strides), NoSource{},                             \
                  AIVSIM_FORMULA(x(name, out, a, static_cast<PrimT<T>>(scalar))));                        \
  }

// The scalar's type may be given as a second template argument.
#define AIVSIM_SCALAR_TYPE(Name)                                                                             \
  template <class T, std::same_as<PrimT<T>> U, bool isSetMask = true, AIVSIM_COUNT>                          \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::type_identity_t<U>& scalar,     \
            Count count) {                                                                                   \
    AscendC::Name<T, isSetMask>(dst, src, scalar, count);                                                    \
  }                                                                                                          \
  template <class T, std::same_as<PrimT<T>> U, bool isSetMask = true, class Mask,                            \
            std::same_as<bool>... Flag>                                                                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::type_identity_t<U>& scalar,     \
            Mask mask, AIVSIM_REPEATS repeatTime, const UnaryRepeatParams& strides, Flag... roundEn) {       \
    AscendC::Name<T, isSetMask>(dst, src, scalar, mask, memvec::in_a_byte(repeatTime), strides, roundEn...); \
  }

namespace AscendC {

// clang-format off
AIVSIM_UNARY(Abs, kSigned, x(op::vabs, out, a))
AIVSIM_UNARY(Neg, kSigned, x(op::vneg, out, a))
AIVSIM_UNARY(Not, sets::kInts | sets::kHalfAndSingle, x(op::vnot, out, a))
AIVSIM_UNARY(Relu, kRectified, x(op::vrelu, out, a))
AIVSIM_UNARY(Exp, sets::kHalfAndSingle, x(op::either<keeps_denormals(config.algo)>(op::vexp_denormal, op::vexp), out, a),
             ExpConfig config = DEFAULT_EXP_CONFIG)
AIVSIM_UNARY(Ln, sets::kHalfAndSingle, x(op::either<keeps_denormals(config.algo)>(op::vln_denormal, op::vln), out, a),
             LnConfig config = DEFAULT_LN_CONFIG)
AIVSIM_UNARY(Sqrt, sets::kHalfAndSingle, root<config.algo>(x, out, a),
             SqrtConfig config = DEFAULT_SQRT_CONFIG)
AIVSIM_UNARY(Rsqrt, sets::kHalfAndSingle,
             root(x, b, a, keeps_denormals(config.algo)); invert(x, out, b, keeps_denormals(config.algo)),
             RsqrtConfig config = DEFAULT_RSQRT_CONFIG)
AIVSIM_UNARY(Reciprocal, sets::kHalfAndSingle | sets::kInt64, invert(x, out, a, keeps_denormals(config.algo)),
             ReciprocalConfig config = DEFAULT_RECIPROCAL_CONFIG)

AIVSIM_BINARY(Add, sets::kNumbers, kWrites, x(op::vadd, out, a, b))
AIVSIM_BINARY(Sub, sets::kNumbers, kWrites, x(op::vsub, out, a, b))
AIVSIM_BINARY(Mul, kMultiplied, kWrites, x(op::vmul, out, a, b))
AIVSIM_BINARY(Div, kDivided, kWrites, divide(x, out, a, b, keeps_denormals(config.algo)),
              DivConfig config = DEFAULT_DIV_CONFIG)
AIVSIM_BINARY(Max, sets::kNumbers, kWrites, x(op::vmax, out, a, b))
AIVSIM_BINARY(Min, sets::kNumbers, kWrites, x(op::vmin, out, a, b))
AIVSIM_BINARY(And, sets::kInts, kWrites, x(op::vand, out, a, b))
AIVSIM_BINARY(Or, sets::kInts, kWrites, x(op::vor, out, a, b))
AIVSIM_BINARY(Prelu, sets::kHalfAndSingle, kWrites, x(op::vprelu, out, a, b))
AIVSIM_BINARY(AbsSub, sets::kHalfAndSingle, kWrites, x(op::vabsdif, out, a, b))
AIVSIM_BINARY(FusedAbsSub, sets::kHalfAndSingle, kWrites, x(op::vabsdif, out, a, b))
AIVSIM_BINARY(AddRelu, kReluSummed, kWrites, x(op::vadd, out, a, b); rectify(x, out))
AIVSIM_BINARY(SubRelu, kReluSummed, kWrites, x(op::vsub, out, a, b); rectify(x, out))
AIVSIM_BINARY(FusedMulAdd, sets::kFloats, kUpdates, x(op::vmadd, out, a, b))
AIVSIM_BINARY(MulAddRelu, sets::kHalfAndSingle, kUpdates, x(op::vmadd, out, a, b); rectify(x, out))
AIVSIM_BINARY(FusedMulAddRelu, sets::kHalfAndSingle, kUpdates, x(op::vmadd, out, a, b); rectify(x, out))

AIVSIM_MIXED(ShiftLeft, T, U, (kIsShiftBy<T, U>), kWrites, x(op::vshl, out, a, b), (class T, class U))
AIVSIM_MIXED(ShiftRight, T, U, (kIsShiftBy<T, U>), kWrites, x(op::vshr, out, a, b), (class T, class U))

AIVSIM_CONVERTING(MulAddDst,
                  (std::is_same_v<T, U> ? is_one_of<T>(sets::kHalfAndSingle | sets::kInt64) : kHalfToSingle<T, U>),
                  kUpdates, widen<PrimT<U>>(x, a); widen<PrimT<U>>(x, b); x(op::vmula, out, a, b))
AIVSIM_CONVERTING(ExpSub, is_one_of<T>(set_of(DType::kF32)) && is_one_of<U>(sets::kHalfAndSingle), kWrites,
                  exp_of_difference(as<PrimT<U>>(x), out, a, b))
AIVSIM_CONVERTING(FusedExpSub, is_one_of<T>(set_of(DType::kF32)) && is_one_of<U>(sets::kHalfAndSingle), kWrites,
                  exp_of_difference(as<PrimT<U>>(x), out, a, b))
AIVSIM_CONVERTING(MulCast, is_one_of<T>(sets::kInt8) && is_one_of<U>(set_of(DType::kF16)), kWrites,
                  x(op::vmul, out, a, b); narrow<PrimT<T>>(x, out))
AIVSIM_CONVERTING(AddReluCast, (kIsReluCast<T, U>), kWrites,
                  x(op::vadd, out, a, b); rectify(x, out); narrow<PrimT<T>>(x, out))
AIVSIM_CONVERTING(SubReluCast, (kIsReluCast<T, U>), kWrites,
                  x(op::vsub, out, a, b); rectify(x, out); narrow<PrimT<T>>(x, out))
AIVSIM_CONVERTING(AddDeqRelu, is_one_of<T>(set_of(DType::kF16)) && is_one_of<U>(set_of(DType::kI32)), kWrites,
                  x(op::vadd, a, a, b); dequantise(x, out, a, true))

AIVSIM_WITH_SCALAR(Adds, sets::kNumbers, op::vadd, op::vadds)
AIVSIM_WITH_SCALAR(Muls, kMultiplied, op::vmul, op::vmuls)
AIVSIM_WITH_SCALAR(Maxs, sets::kNumbers, op::vmax, op::vmaxs)
AIVSIM_WITH_SCALAR(Mins, sets::kNumbers, op::vmin, op::vmins)
AIVSIM_WITH_SCALAR(Subs, sets::kNumbers, op::vsub, nullptr)
AIVSIM_WITH_SCALAR(Divs, kDivided, op::vdiv, nullptr)
AIVSIM_WITH_SCALAR(Ands, sets::kInts, op::vand, nullptr)
AIVSIM_WITH_SCALAR(Ors, sets::kInts, op::vor, nullptr)

AIVSIM_BY_SCALAR(LeakyRelu, sets::kHalfAndSingle, op::vlrelu)
AIVSIM_BY_SCALAR(ShiftLeft, sets::kInts, op::vshls)
// This chip ignores the flag that asks for rounding.
AIVSIM_BY_SCALAR(ShiftRight, sets::kInts, op::vshrs, bool /*roundEn*/ = false)
// clang-format on

AIVSIM_SCALAR_TYPE(Adds)
AIVSIM_SCALAR_TYPE(Muls)
AIVSIM_SCALAR_TYPE(Maxs)
AIVSIM_SCALAR_TYPE(Mins)
AIVSIM_SCALAR_TYPE(LeakyRelu)
AIVSIM_SCALAR_TYPE(ShiftLeft)
AIVSIM_SCALAR_TYPE(ShiftRight)

template <bool isSetMask, class Mask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0,
                const LocalTensor<int32_t>& src1, Mask mask, AIVSIM_REPEATS repeatTime,
                const BinaryRepeatParams& strides) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, memvec::in_a_byte(repeatTime), strides);
}

template <class T, class U, AIVSIM_NUMBER(PrimT<U>, Scalar), AIVSIM_COUNT>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, Scalar scalar, Count count) {
  using namespace memvec;
  axpy(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, static_cast<int32_t>(count)), rows(dst), rows(src),
       static_cast<PrimT<U>>(scalar));
}

template <class T, class U, bool isSetMask = true, class Mask, AIVSIM_NUMBER(PrimT<U>, Scalar)>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, Scalar scalar, Mask mask,
          AIVSIM_REPEATS repeatTime, const UnaryRepeatParams& strides) {
  using namespace memvec;
  axpy(AIVSIM_THIS_CALL, repeated<PrimT<T>, isSetMask>(AIVSIM_THIS_CALL, mask, in_a_byte(repeatTime)),
       dst_rows(dst, strides), src_rows(src, strides), static_cast<PrimT<U>>(scalar));
}

/// The low and the high halves of the 64-bit products.
template <class T>
void Mull(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
          const LocalTensor<T>& src1, uint32_t count) {
  using namespace memvec;
  using P = PrimT<T>;
  static_assert(is_one_of<T>(sets::kInt32), "Mull does not take this type");
  Walk<P> walk(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, count));
  Vector a;
  Vector b;
  for (Loop loop; walk.next(loop);) {
    walk.load(a, rows(src0));
    walk.load(b, rows(src1));
    walk.lanes()(op::vmull, a, b, a, b);
    walk.store(rows(dst0), a);
    walk.store(rows(dst1), b);
  }
}

}  // namespace AscendC

#undef AIVSIM_FORMULA
#undef AIVSIM_UNARY
#undef AIVSIM_MIXED
#undef AIVSIM_LIST
#undef AIVSIM_BINARY
#undef AIVSIM_CONVERTING
#undef AIVSIM_WITH_SCALAR
#undef AIVSIM_BY_SCALAR
#undef AIVSIM_SCALAR_TYPE
