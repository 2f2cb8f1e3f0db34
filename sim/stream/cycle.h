#pragma once

#include <cstdint>

namespace aivsim {

using Cycle = int64_t;
/// Later than any run, and far enough from overflow that delays may be added to it.
inline constexpr Cycle kNever = Cycle{1} << 60U;

/// Turns times that are not whole into whole cycles, carrying what is left over.
class Fractions {
 public:
  Cycle take(double cycles) {
    left_ += cycles;
    const auto whole = static_cast<Cycle>(left_);
    left_ -= static_cast<double>(whole);
    return whole;
  }

 private:
  double left_ = 0;
};

}  // namespace aivsim
