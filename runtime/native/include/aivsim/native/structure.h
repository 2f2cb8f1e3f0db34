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

/// Around a call of a vector function that takes only these `words`, by value:
///
///     if (!repeat_call(words, count)) { function(...); end_call(); }
///
/// True if the runtime has done what the call would, as it has seen one with the same words.
bool repeat_call(const uint64_t* words, size_t count);
void end_call();

template <class... Parameters>
constexpr bool takes_values(void (* /*function*/)(Parameters...), size_t count) {
  return sizeof...(Parameters) == count && (!std::is_reference_v<Parameters> && ...);
}

/// Whether all that such a call is given is in the bytes of its arguments, and those are few.
template <auto Function, class... Args>
concept Repeatable = (takes_values(Function, sizeof...(Args))) &&
                     (std::is_trivially_copyable_v<Args> && ...) && (sizeof(Args) + ... + 0) <= 256;

template <class... Args>
[[gnu::always_inline]] inline bool repeat_call_with(const Args&... args) {
  std::array<uint64_t, (((sizeof(Args) + 7) / 8) + ... + 0)> words;
  [[maybe_unused]] uint64_t* next = words.data();
  ((next[(sizeof(Args) - 1) / 8] = 0, __builtin_memcpy(next, &args, sizeof(Args)),
    next += (sizeof(Args) + 7) / 8),
   ...);
  return repeat_call(words.data(), words.size());
}

/// A loop, for as long as it lives: `for (Loop loop; loop.trip(i < n); ++i)`. Outside a vector function it
/// is not recorded.
class Loop {
 public:
  /// For `#pragma unroll` without a number.
  static constexpr uint32_t kWhole = 0;

  /// What `aivsim-c++` has seen in the source.
  enum Header : uint8_t {
    kAny,
    kCounter,  ///< If `counted`, its counter wraps after 65,536 trips.
    kWhile     ///< It has no step, and so may be waiting for another block.
  };

  /// `counted`: the header is that of a hardware loop, with a uint16_t counter from 0 in steps of 1.
  constexpr explicit Loop(bool counted = true, uint32_t unroll = 1, Header header = kAny)
      : wraps_(counted && header == kCounter) {
    if (std::is_constant_evaluated()) return;
    is_open_ = open(counted, unroll);
    is_while_ = header == kWhile && count_whiles(1);
  }
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  constexpr ~Loop() {
    if (is_open_) close();
    if (is_while_) count_whiles(-1);
  }

  /// Takes the loop's condition before each trip, and gives it back.
  constexpr bool trip(bool another) const {
    if (!std::is_constant_evaluated() && another && wraps_ && trips_++ > UINT16_MAX) refuse_wrap();
    if (another && is_open_) begin_trip();
    return another;
  }

 private:
  static bool open(bool counted, uint32_t unroll);
  static void begin_trip();
  static void close();
  /// Gives false on the host.
  static bool count_whiles(int change);
  static void refuse_wrap();

  bool wraps_;
  bool is_open_ = false;
  bool is_while_ = false;
  mutable uint32_t trips_ = 0;
};

}  // namespace aivsim::native
