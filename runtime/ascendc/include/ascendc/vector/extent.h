// Which elements a memory-based call covers: a count, or repeats under a mask, which may be in the mask SPR.
#pragma once

#include <concepts>

#include "ascendc/ops.h"
#include "ascendc/system.h"
#include "ascendc/vector/params.h"

/// The API function in which this stands.
#define AIVSIM_THIS_CALL (::AscendC::memvec::Call{__func__, __PRETTY_FUNCTION__})

// Template parameters for the numbers that the vendor takes by reference. A pointer to the function deduces
// the reference. A call deduces a value, so that a `static const` member without a definition still links, as
// it does on the device, where the call is inlined.
#define AIVSIM_NUMBER(Type, Name) std::convertible_to<Type> Name = const Type&
#define AIVSIM_COUNT AIVSIM_NUMBER(int32_t, Count)
// The vendor's is a uint8_t. This keeps what the caller gave, for in_a_byte().
#define AIVSIM_REPEATS std::convertible_to<uint8_t> auto

namespace AscendC::memvec {

using namespace aivsim::native;
using aivsim::DType;
using aivsim::DTypeSet;
using aivsim::set_of;
using aivsim::ascendc::emit;
using aivsim::ascendc::leading_mask;
using aivsim::ascendc::pattern_mask;
using aivsim::ascendc::pointer_of;
using aivsim::builtins::typed;
using aivsim::builtins::Unsigned;
namespace op = aivsim::ascendc::op;
namespace sets = aivsim::sets;

struct Call {
  [[noreturn]] void refuse(const std::string& problem) const {
    fault("invalid-operand", name + (": " + problem));
  }

  /// The same call, for a vector function with other instructions, which must be recorded apart. A tail of
  /// `instance` is a literal of its own, and those of our templates are longer than any sum of these numbers.
  Call variant(unsigned number) const { return {name, instance + number}; }

  const char* name;
  const char* instance;
};

template <class T>
constexpr bool kIsNumber = std::is_arithmetic_v<T> || std::is_convertible_v<T, float>;

template <class T>
constexpr bool is_one_of(DTypeSet types) {
  return kIsNumber<PrimT<T>> && aivsim::contains(types, dtype_of<PrimT<T>>());
}

template <class T>
constexpr uint32_t kLanes = 8 * VECTOR_REG_WIDTH / SizeOfBits<T>::value;

constexpr unsigned kCounterModeBit = 56;

struct Extent {
  enum Masking : uint8_t {
    kCounted,  ///< `count` elements in all.
    kLeading,  ///< The first `count` elements of each repeat.
    kBySpr,    ///< The elements of each repeat whose bits are set in the mask SPR.
  };

  uint32_t vectors(uint32_t lanes) const {
    return masking == kCounted ? (count + lanes - 1) / lanes : repeats;
  }

  Masking masking;
  uint32_t count;
  uint32_t repeats;
  bool by_blocks;  ///< Operands have block strides, and so need the slower loads and stores.
};

inline uint32_t checked(const Call& call, const char* what, int64_t number) {
  if (number < 0 || number > INT32_MAX) {
    call.refuse(what + (" is " + std::to_string(static_cast<int32_t>(number))) + "; give 0 or more");
  }
  return static_cast<uint32_t>(number);
}

inline uint8_t in_a_byte(auto repeats) {
  return narrowed<uint8_t>(static_cast<int64_t>(repeats), "repeatTime");
}

inline Extent counted(const Call& call, int64_t count) {
  return {Extent::kCounted, checked(call, "the count", count), 0, false};
}

/// The device goes on into whatever follows the buffer, and so do we. How far strides lead, the checker
/// finds.
inline void check_room(const Call& call, const Extent& extent, const char* operand, uint64_t elements) {
  if (extent.by_blocks ? elements != 0 : extent.masking != Extent::kCounted || extent.count <= elements)
    return;
  warn("out-of-bounds", call.name + (": the count is " + std::to_string(extent.count)) + ", but " + operand +
                            " has room for " + std::to_string(elements) +
                            "; lower the count, or make its buffer larger");
}

inline Extent whole_repeats(uint32_t lanes, uint32_t repeats) {
  return {Extent::kLeading, lanes, repeats, true};
}

/// `bits` is the bitwise mask, or null if the mask is the number `count`.
inline Extent masked_extent(const Call& call, uint32_t lanes, bool set_mask, const uint64_t* bits,
                            int64_t count, int64_t repeat_time) {
  const uint32_t repeats = checked(call, "repeatTime", repeat_time);
  if (aivsim::ascendc::read_ctrl(kCounterModeBit, kCounterModeBit) != 0) {
    const auto [low, high] = aivsim::builtins::mask_words();
    if (!set_mask && high != 0) {
      call.refuse(
          "in counter mode the mask SPR must hold a count; call SetVectorMask<T, MaskMode::COUNTER> first");
    }
    const auto elements = static_cast<int64_t>(!set_mask ? low : bits != nullptr ? bits[0] : count);
    return {Extent::kCounted, checked(call, "the count", elements), repeats, true};
  }
  if (repeats == 0) {
    warn("invalid-operand",
         call.name + std::string(": repeatTime is 0, and the device is not sure to do nothing; "
                                 "skip the call, or split it if 256 was meant"));
  }
  if (set_mask && bits != nullptr) set_vector_mask(bits[1], bits[0]);
  if (!set_mask || bits != nullptr) return {Extent::kBySpr, 0, repeats, true};
  if (checked(call, "the mask", count) > lanes) {
    warn("invalid-operand",
         call.name + (": the mask is " + std::to_string(count)) + ", but a repeat has " +
             std::to_string(lanes) +
             " elements, and the rest is ignored; use more repeats, or the form that takes a count");
  }
  return {Extent::kLeading, static_cast<uint32_t>(count), repeats, true};
}

/// For the forms that take a mask, which is a number or two words of bits. Lanes are those of T.
template <class T, bool SetMask = true, class Mask>
Extent repeated(const Call& call, Mask mask, int64_t repeat_time) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4,
                "the forms with a mask take 16- and 32-bit types; use the form that takes a count");
  if constexpr (std::is_convertible_v<Mask, const uint64_t*>) {
    return masked_extent(call, kLanes<T>, SetMask, mask, 0, repeat_time);
  } else {
    return masked_extent(call, kLanes<T>, SetMask, nullptr, static_cast<int64_t>(mask), repeat_time);
  }
}

}  // namespace AscendC::memvec

namespace AscendC {

inline void SetMaskCount() { set_mask_count(); }
inline void SetMaskNorm() { set_mask_norm(); }
inline void ResetMask() { set_vector_mask(FULL_MASK, FULL_MASK); }

template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow) {
  set_vector_mask(maskHigh, maskLow);
}

template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t len) {
  const uint32_t count = memvec::checked(AIVSIM_THIS_CALL, "the length", len);
  if constexpr (mode == MaskMode::COUNTER) {
    aivsim::builtins::set_mask_length(count);
  } else {
    const auto ones = [](uint32_t bits) { return bits >= 64 ? FULL_MASK : (uint64_t{1} << bits) - 1; };
    set_vector_mask(count > 64 ? ones(count - 64) : 0, ones(count));
  }
}

}  // namespace AscendC
