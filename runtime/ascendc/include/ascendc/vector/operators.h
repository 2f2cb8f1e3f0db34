// Operators on tensors: `z = x + y` is `Add(z, x, y, z.GetSize())`.
#pragma once

#include "ascendc/vector/arithmetic.h"
#include "ascendc/vector/select.h"

namespace AscendC {

#define AIVSIM_OPERATOR(symbol, ...)                                                            \
  template <class T>                                                                            \
  auto operator symbol(const LocalTensor<T>& lhs, const LocalTensor<T>& rhs) {                  \
    const auto call = [](const auto& dst, const auto& src0, const auto& src1) { __VA_ARGS__; }; \
    return SymbolOverride<T, decltype(call)>{lhs, rhs, call};                                   \
  }
#define AIVSIM_ARITHMETIC(symbol, Name) AIVSIM_OPERATOR(symbol, Name(dst, src0, src1, dst.GetSize()))
// A destination holds a bit for each element, so the count is a source's.
#define AIVSIM_COMPARISON(symbol, MODE) \
  AIVSIM_OPERATOR(symbol, Compare(dst, src0, src1, CMPMODE::MODE, src0.GetSize()))

AIVSIM_ARITHMETIC(+, Add)
AIVSIM_ARITHMETIC(-, Sub)
AIVSIM_ARITHMETIC(*, Mul)
AIVSIM_ARITHMETIC(/, Div)
AIVSIM_ARITHMETIC(&, And)
AIVSIM_ARITHMETIC(|, Or)
AIVSIM_COMPARISON(<, LT)
AIVSIM_COMPARISON(>, GT)
AIVSIM_COMPARISON(<=, LE)
AIVSIM_COMPARISON(>=, GE)
AIVSIM_COMPARISON(==, EQ)
AIVSIM_COMPARISON(!=, NE)

#undef AIVSIM_OPERATOR
#undef AIVSIM_ARITHMETIC
#undef AIVSIM_COMPARISON

}  // namespace AscendC
