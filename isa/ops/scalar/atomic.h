// The arithmetic of an atomic update, on the scalar unit or in a thread.
#pragma once

#include "isa/types/dtype.h"

namespace aivsim {

enum class AtomicUpdate : uint8_t {
  kAdd,
  kSub,
  kMax,
  kMin,
  kExchange,
  kCompareAndSwap,
  kAnd,
  kOr,
  kXor,
  kIncrement,
  kDecrement
};

/// The values are extended from `type`.
uint64_t updated(AtomicUpdate update, uint64_t old, uint64_t operand, uint64_t expected, DType type);

}  // namespace aivsim
