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
/// does nothing.
class Loop {
 public:
  /// For `#pragma unroll` without a number.
  static constexpr uint32_t kWhole = 0;

  /// `counted`: the header is that of a hardware loop, with a uint16_t counter from 0 in steps of 1.
  constexpr explicit Loop(bool counted = true, uint32_t unroll = 1) {
    if (!std::is_constant_evaluated()) is_open_ = open(counted, unroll);
  }
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  constexpr ~Loop() {
    if (is_open_) close();
  }

  /// Takes the loop's condition before each trip, and gives it back.
  constexpr bool trip(bool another) const {
    if (another && is_open_) begin_trip();
    return another;
  }

 private:
  static bool open(bool counted, uint32_t unroll);
  static void begin_trip();
  static void close();

  bool is_open_ = false;
};

}  // namespace aivsim::native
