// What the compiler driver puts into a kernel's source, so that its functions and loops can be seen as it
// runs.
#pragma once

#include "aivsim/native/instruction.h"

namespace aivsim::native {

/// A vector function, for as long as it lives. One inside another is part of that.
class VectorScope {
 public:
  /// `instance` is a literal that tells apart the instantiations of a template. `line` is that of the
  /// function's name, or 0 for the line of this call.
  explicit VectorScope(const char* instance = "", uint32_t line = 0);
  VectorScope(const VectorScope&) = delete;
  VectorScope& operator=(const VectorScope&) = delete;
  ~VectorScope();
};

/// A loop, for as long as it lives: `for (Loop loop; loop.trip(i < n); ++i)`. Outside a vector function it
/// only counts its trips against the instruction budget.
class Loop {
 public:
  /// For `#pragma unroll` without a number.
  static constexpr uint32_t kWhole = 0;

  /// `counted`: the header is that of a hardware loop, with a uint16_t counter from 0 in steps of 1.
  constexpr explicit Loop(bool counted = true, uint32_t unroll = 1) : counted_(counted), unroll_(unroll) {}
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  constexpr ~Loop() {
    if (open_) close();
  }

  /// Takes the loop's condition before each trip, and gives it back.
  constexpr bool trip(bool another) {
    if (!std::is_constant_evaluated()) note(another);
    return another;
  }

 private:
  void note(bool another);
  void close();

  bool counted_;
  bool open_ = false;
  uint32_t unroll_;
  uint32_t peeled_ = 0;
};

}  // namespace aivsim::native
