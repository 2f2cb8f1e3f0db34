// Compares a result with what it should be.
#pragma once

#include "sim/io/tensor.h"

namespace aivsim {

/// Floats match if |got - wanted| <= absolute + relative * |wanted|, or both are NaN. Integers, only within
/// `absolute`.
struct Closeness {
  double relative = 0;
  double absolute = 0;
};

/// Names the first element that differs, and counts them all. Empty if none does. Both have one type and
/// count.
std::string first_difference(const Tensor& got, const Tensor& wanted, const Closeness& closeness);

}  // namespace aivsim
