// Tiling keys that hold a kernel's template arguments. The host packs them from the lowest bit, and the
// kernel's source unpacks them while it compiles. A number is stored as its position in its declared list.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <string_view>

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

// A list of numbers starts with one of these. The first and the last go on with a count of ranges and their
// ends.
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7

// In a list of types, these stand for whichever that tensor has.
#define ASCENDC_TPL_INPUT(index) (::aivsim::tiling::kAnyType + (index))
#define ASCENDC_TPL_OUTPUT(index) ASCENDC_TPL_INPUT(index)

inline constexpr uint64_t INVALID_TILING_KEY = ~uint64_t{0};

namespace aivsim::tiling {

using Values = std::initializer_list<uint64_t>;

inline constexpr uint64_t kAnyType = 100'000'000;
inline constexpr uint64_t kNowhere = ~uint64_t{0};

/// The position of a number in a list, or with `by_position` the number at a position.
constexpr uint64_t look_up(Values list, uint64_t wanted, bool by_position = false) {
  const uint64_t* at = list.begin();
  uint64_t ranges = *at++ == ASCENDC_TPL_UI_LIST ? 0 : *at++;
  for (uint64_t position = 0; at < list.end(); ranges -= ranges != 0 ? 1 : 0) {
    const uint64_t first = *at++;
    const uint64_t count = ranges != 0 ? *at++ - first + 1 : 1;
    const uint64_t offset = wanted - (by_position ? position : first);
    if (offset < count) return offset + (by_position ? first : position);
    position += count;
  }
  return kNowhere;
}

class KeyWriter {
 public:
  explicit KeyWriter(Values arguments) : next_(arguments.begin()), end_(arguments.end()) {}

  uint64_t key() const { return is_valid_ && bits_ <= 64 ? key_ : INVALID_TILING_KEY; }

  bool plain(const char* /*name*/, unsigned bits) { return next_ == end_ || add(*next_++, bits); }
  bool number(const char* name, unsigned bits, Values list) {
    if (next_ == end_) return true;
    const uint64_t position = look_up(list, *next_);
    if (position == kNowhere) {
      std::fprintf(stderr, "ASCENDC_TPL_UINT_DECL does not list %lu for %s\n", *next_, name);
      is_valid_ = false;
    }
    ++next_;
    return add(position, bits);
  }

 private:
  bool add(uint64_t value, unsigned bits) {
    key_ |= value << bits_ % 64;
    bits_ += bits;
    return true;
  }

  const uint64_t* next_;
  const uint64_t* end_;
  uint64_t key_ = 0;
  unsigned bits_ = 0;
  bool is_valid_ = true;
};

class KeyReader {
 public:
  constexpr explicit KeyReader(uint64_t key) : rest_(key) {}

  constexpr uint64_t operator[](size_t index) const { return values_[index]; }
  /// Whether the key has bits that no argument takes, or a position that no list has.
  constexpr bool is_malformed() const { return rest_ != 0 || has_gap_; }

  constexpr bool plain(const char* name, unsigned bits) {
    names_[count_] = name;
    values_[count_++] = rest_ & ~uint64_t{0} >> (64 - bits);
    rest_ = rest_ >> (bits - 1) >> 1U;
    return true;
  }
  constexpr bool number(const char* name, unsigned bits, Values list) {
    plain(name, bits);
    values_[count_ - 1] = look_up(list, values_[count_ - 1], true);
    has_gap_ = has_gap_ || values_[count_ - 1] == kNowhere;
    return true;
  }

  constexpr bool has_number(std::string_view name, Values list) const {
    return look_up(list, value_of(name)) != kNowhere;
  }
  constexpr bool has(std::string_view name, Values list) const {
    for (const uint64_t value : list) {
      if (value >= kAnyType || value == value_of(name)) return true;
    }
    return false;
  }

 private:
  constexpr uint64_t value_of(std::string_view name) const {
    size_t index = 0;
    while (index < count_ && name != names_[index]) ++index;
    return values_[index];
  }

  uint64_t rest_;
  std::array<const char*, 65> names_{};
  std::array<uint64_t, 65> values_{};
  size_t count_ = 0;
  bool has_gap_ = false;
};

constexpr bool includes(std::initializer_list<bool> all, bool wanted) {
  for (const bool one : all) {
    if (one == wanted) return true;
  }
  return false;
}

/// The items of ASCENDC_TPL_SEL are parted by commas or semicolons, and one may follow the last. A plus can
/// end them in either case.
struct Selection {
  constexpr Selection add(std::initializer_list<bool> matches) {
    has_key = has_key || !includes(matches, false);
    return *this;
  }
  constexpr void operator+() const {}
  constexpr void operator+(Selection /*end*/) const {}
  /// An item that has slipped out of its list selects nothing.
  friend constexpr void operator+(bool /*item*/, Selection /*end*/) {}

  bool has_key = false;
};

}  // namespace aivsim::tiling

#define ASCENDC_TPL_UINT_DECL(name, bits, ...) aivsim_key.number(#name, bits, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_DECL(name, ...) aivsim_key.plain(#name, 1)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) aivsim_key.plain(#name, 8)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) aivsim_key.plain(#name, 8)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) aivsim_key.plain(#name, 8)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) aivsim_key.plain(#name, 8)

#if defined(__NPU_DEVICE__) && defined(TILING_KEY_VAR)

// The driver looks for these two variables.
#define ASCENDC_TPL_ARGS_DECL(op, ...)                      \
  constexpr auto aivsim_key_arguments = [] {                \
    ::aivsim::tiling::KeyReader aivsim_key(TILING_KEY_VAR); \
    ::aivsim::tiling::includes({__VA_ARGS__}, true);        \
    return aivsim_key;                                      \
  }()
// It may come before the declaration.
#define ASCENDC_TPL_SEL(...)                                                                  \
  constexpr auto aivsim_key_is_selected = [](const ::aivsim::tiling::KeyReader& aivsim_key) { \
    ::aivsim::tiling::Selection aivsim_selection;                                             \
    __VA_ARGS__ + aivsim_selection;                                                           \
    return aivsim_selection.has_key;                                                          \
  };
#define ASCENDC_TPL_ARGS_SEL(...) aivsim_selection.add({__VA_ARGS__})
#define ASCENDC_TPL_UINT_SEL(name, ...) aivsim_key.has_number(#name, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_SEL(name, ...) aivsim_key.has(#name, {__VA_ARGS__})
#define ASCENDC_TPL_DTYPE_SEL(name, ...) ASCENDC_TPL_BOOL_SEL(name, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) ASCENDC_TPL_BOOL_SEL(name, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_SEL(name, ...) ASCENDC_TPL_BOOL_SEL(name, __VA_ARGS__)
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) ASCENDC_TPL_BOOL_SEL(name, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) true
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) true
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) true

#else

#define ASCENDC_TPL_ARGS_DECL(op, ...)                                                         \
  [[maybe_unused]] static uint64_t aivsim_packed_key(::aivsim::tiling::Values aivsim_values) { \
    ::aivsim::tiling::KeyWriter aivsim_key(aivsim_values);                                     \
    ::aivsim::tiling::includes({__VA_ARGS__}, true);                                           \
    return aivsim_key.key();                                                                   \
  }
#define ASCENDC_TPL_SEL(...)
#define GET_TPL_TILING_KEY(...) aivsim_packed_key({__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
