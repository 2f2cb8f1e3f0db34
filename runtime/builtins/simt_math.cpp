#include "aivsim/builtins/simt_math.h"

namespace aivsim::builtins {

uint64_t convert_in_thread(uint64_t bits, DType from, DType to, ROUND round, bool saturates) {
  const auto rounding = static_cast<Rounding>(round);
  if (!is_float(to)) return convert(bits, from, to, {rounding, true});
  const bool narrows = bits_of(from) > bits_of(to) || (from == DType::kBF16 && to == DType::kF16);
  const CastMode mode{rounding, to != DType::kF32 && thread_cast_saturates(saturates, narrows)};
  if (from != to) return convert(bits, from, to, mode);
  constexpr double kAlwaysWhole = 1 << 23;
  const double value = to_double(bits, from);
  const auto whole =
      static_cast<double>(static_cast<int64_t>(convert(bits, from, DType::kI64, {rounding, true})));
  return from_double(std::abs(value) < kAlwaysWhole ? std::copysign(whole, value) : value, to, mode);
}

}  // namespace aivsim::builtins
