// How natively compiled kernels run the simulator's instructions. The Ascend C headers are written on this:
//
//     issue("pto.vadd", vec<float>(a), vec<float>(b), mask<float>(m), vec_out<float>(sum));
//
// Operands come in the order of docs/instructions.md, and so do results; the two may be mixed with each other
// and with attributes. The instruction runs at once. A fault ends the block, and the call never returns.
// Its place in the source comes from the call stack.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "aivsim/native/numbers.h"

namespace aivsim::native {

enum class ArgKind : uint8_t {
  kVector,
  kMask,
  kStream,
  kScalar,
  kUb,
  kGm,
  kVectorResult,
  kMaskResult,
  kStreamResult,
  kScalarResult,
  kUbResult,
  kAttribute,
  kOperandName,
  kEnd,
};

struct ArgTag {
  ArgKind kind = ArgKind::kEnd;
  DType type = DType::kU8;
};

struct ArgWords {
  uintptr_t value = 0;
  uintptr_t detail = 0;
};

template <ArgKind Kind, DType Type = DType::kU8>
struct Arg : ArgWords {
  static constexpr ArgTag kTag{Kind, Type};
};

/// Whether another value makes it another instruction, as for a register or an attribute.
constexpr bool is_key(ArgKind kind) {
  return kind != ArgKind::kScalar && kind != ArgKind::kUb && kind != ArgKind::kGm &&
         kind != ArgKind::kScalarResult;
}

/// Only the low bits of a key count, which for a register are the same on every block's stack.
inline constexpr uintptr_t kKeyBits = (uintptr_t{1} << 23) - 1;

[[gnu::always_inline]] constexpr uint64_t hash_with_key(uint64_t hash, uintptr_t key) {
  return hash * 0x5851'f42d'4c95'7f2d + (key & kKeyBits);
}

/// `tags` is static and ends with ArgKind::kEnd. `name` and the texts of attributes must be literals.
/// `keys` is the hash of the keys among `words`.
void issue_words(const char* name, const ArgTag* tags, const ArgWords* words, uint64_t keys);
/// The assignment of one register variable to another, which costs nothing unless a loop needs a move for it.
void copy_register(ArgKind kind, void* to, const void* from, size_t bytes);
/// Makes it zeros.
void new_register(void* variable, size_t bytes);

/// A register variable. It must be a local one, since its place on the block's stack is its name.
template <ArgKind Kind, size_t Bytes>
struct alignas(Bytes) Register {
  Register() { new_register(this, Bytes); }
  Register(const Register& other) : Register() { copy_register(Kind, this, &other, Bytes); }
  Register& operator=(const Register& other) {
    if (this != &other) copy_register(Kind, this, &other, Bytes);
    return *this;
  }
  ~Register() = default;

  std::array<uint8_t, Bytes> bytes;
};

using Vector = Register<ArgKind::kVector, 256>;
using Predicate = Register<ArgKind::kMask, 32>;
/// The state of an unaligned stream. A store stream starts with `pto.init_align`.
using Stream = Register<ArgKind::kStream, 64>;

inline uintptr_t address_of(const volatile void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// Operands. A number of any type is passed as it is, and the instruction sees that type.
template <class T>
Arg<ArgKind::kVector, dtype_of<T>()> vec(const Vector& reg) {
  return {{address_of(&reg)}};
}
/// As the mask for lanes of T.
template <class T>
Arg<ArgKind::kMask, dtype_of<T>()> mask(const Predicate& reg) {
  return {{address_of(&reg)}};
}
inline Arg<ArgKind::kStream> stream(const Stream& reg) { return {{address_of(&reg)}}; }
/// A host address in Block::ub, or a small number as an offset in it.
template <class T>
Arg<ArgKind::kUb, dtype_of<T>()> ub(T* pointer) {
  return {{address_of(pointer)}};
}
/// The access must lie in the allocation that `base` points into.
template <class T>
Arg<ArgKind::kGm, dtype_of<T>()> gm(T* base, int64_t offset_bytes = 0) {
  return {{address_of(base), static_cast<uintptr_t>(offset_bytes)}};
}

// Results.
template <class T>
Arg<ArgKind::kVectorResult, dtype_of<T>()> vec_out(Vector& reg) {
  return {{address_of(&reg)}};
}
template <class T>
Arg<ArgKind::kMaskResult, dtype_of<T>()> mask_out(Predicate& reg) {
  return {{address_of(&reg)}};
}
inline Arg<ArgKind::kStreamResult> stream_out(Stream& reg) { return {{address_of(&reg)}}; }
template <class T>
Arg<ArgKind::kScalarResult, dtype_of<T>()> scalar_out(T& variable) {
  return {{address_of(&variable)}};
}
/// The pointer that an access post-updates, as a pointer to T. Accesses through one variable wait for each
/// other.
template <class T, class Pointee>
Arg<ArgKind::kUbResult, dtype_of<T>()> ub_out(Pointee*& variable) {
  return {{address_of(&variable)}};
}

/// A null `token` leaves the attribute out.
inline Arg<ArgKind::kAttribute> attr(const char* name, const char* token) {
  return {{address_of(token), address_of(name)}};
}
/// Goes on with the operand or the group of this name: to skip optional ones, or to repeat a group.
inline Arg<ArgKind::kOperandName> from_operand(const char* name) { return {{address_of(name)}}; }

template <class T>
auto as_arg(T value) {
  if constexpr (std::is_base_of_v<ArgWords, T>) {
    return value;
  } else {
    static_assert(!std::is_pointer_v<T> && sizeof(T) <= 8, "pass a pointer through ub() or gm()");
    Arg<ArgKind::kScalar, dtype_of<T>()> arg;
    if constexpr (std::is_integral_v<T>) {
      arg.value = static_cast<uintptr_t>(+value);
    } else {
      std::memcpy(&arg.value, &value, sizeof(T));
    }
    return arg;
  }
}

template <class... Args>
[[gnu::always_inline]] inline void issue(const char* name, Args... args) {
  static constexpr std::array<ArgTag, sizeof...(Args) + 1> kTags{decltype(as_arg(args))::kTag...};
  const std::array<ArgWords, sizeof...(Args)> words{as_arg(args)...};
  uint64_t keys = 0;
  [[maybe_unused]] const ArgWords* word = words.data();
  ((keys = std::bool_constant<is_key(decltype(as_arg(args))::kTag.kind)>::value
               ? hash_with_key(keys, word->value)
               : keys,
    ++word),
   ...);
  issue_words(name, kTags.data(), words.data(), keys);
}

}  // namespace aivsim::native
