// The contents of the vector core's registers.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace aivsim {

static_assert(std::endian::native == std::endian::little, "lanes are read in the device's byte order");

inline constexpr size_t kVectorBytes = 256;
/// The unit of UB alignment, of banks and of the group reductions.
inline constexpr size_t kBlockBytes = 32;
inline constexpr size_t kBlocksPerVector = kVectorBytes / kBlockBytes;

constexpr uint64_t round_up(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit * unit; }

template <class T>
T load_as(const uint8_t* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <class T>
void store_as(uint8_t* to, T value) {
  std::memcpy(to, &value, sizeof(T));
}

/// `bytes` bytes, at most 8, as an unsigned number.
inline uint64_t load_bits(const uint8_t* from, size_t bytes) {
  switch (bytes) {
    case 1: return *from;
    case 2: return load_as<uint16_t>(from);
    case 4: return load_as<uint32_t>(from);
    default: return load_as<uint64_t>(from);
  }
}

inline void store_bits(uint8_t* to, size_t bytes, uint64_t bits) {
  switch (bytes) {
    case 1: *to = static_cast<uint8_t>(bits); break;
    case 2: store_as(to, static_cast<uint16_t>(bits)); break;
    case 4: store_as(to, static_cast<uint32_t>(bits)); break;
    default: store_as(to, bits);
  }
}

/// Element `index` of a packed array of `bits`-wide elements; the low nibble comes first.
inline uint64_t load_element(const uint8_t* array, size_t index, unsigned bits) {
  if (bits == 4) return (array[index / 2] >> (index % 2 * 4)) & 0xfU;
  return load_bits(array + index * (bits / 8), bits / 8);
}

inline void store_element(uint8_t* array, size_t index, unsigned bits, uint64_t value) {
  if (bits != 4) return store_bits(array + index * (bits / 8), bits / 8, value);
  const unsigned shift = index % 2 * 4;
  array[index / 2] = static_cast<uint8_t>((array[index / 2] & ~(0xfU << shift)) | ((value & 0xfU) << shift));
}

/// A predicate with one bit per vector byte. Lane i of a type of w bytes reads bit i*w and no other.
struct Mask {
  std::array<uint64_t, 4> words{};

  static constexpr std::array<uint64_t, 4> kLaneBits{~uint64_t{0}, 0x5555555555555555, 0x1111111111111111,
                                                     0x0101010101010101};

  /// The bits of one word that lanes of `width` bytes read.
  static constexpr uint64_t lane_bits(size_t width) { return kLaneBits[std::countr_zero(width)]; }

  /// The first `count` lanes.
  static Mask first(uint64_t count, size_t width) {
    const uint64_t all = lane_bits(width);
    if (count >= kVectorBytes || count * width >= kVectorBytes) return {{all, all, all, all}};
    const uint64_t bits = count * width;
    const auto word = [&](size_t w) {
      return w < bits / 64 ? all : w == bits / 64 ? all & ((uint64_t{1} << (bits % 64)) - 1) : 0;
    };
    return {{word(0), word(1), word(2), word(3)}};
  }

  bool bit(size_t index) const { return ((words[index / 64] >> (index % 64)) & 1U) != 0; }
  void set_bit(size_t index, bool on = true) { words[index / 64] |= uint64_t{on ? 1U : 0U} << (index % 64); }
  bool lane(size_t index, size_t width) const { return bit(index * width); }

  bool all(size_t width) const {
    return (~(words[0] & words[1] & words[2] & words[3]) & lane_bits(width)) == 0;
  }

  /// One bit for every byte of every active lane.
  Mask bytes(size_t width) const {
    Mask spread;
    for (size_t w = 0; w < 4; ++w) spread.words[w] = (words[w] & lane_bits(width)) * ((1U << width) - 1);
    return spread;
  }

  /// The first bit at or after `from` that equals `value`, or 256.
  size_t find(size_t from, bool value) const {
    for (; from < kVectorBytes; from = (from / 64 + 1) * 64) {
      const uint64_t word = (value ? words[from / 64] : ~words[from / 64]) >> (from % 64);
      if (word != 0) return from + std::countr_zero(word);
    }
    return kVectorBytes;
  }

  /// Calls `visit` with the position of the first byte of each active lane, in order.
  template <class Visit>
  void for_each_lane(size_t width, Visit visit) const {
    for (size_t w = 0; w < 4; ++w) {
      for (uint64_t left = words[w] & lane_bits(width); left != 0; left &= left - 1)
        visit(w * 64 + std::countr_zero(left));
    }
  }

  bool operator==(const Mask&) const = default;
};

struct alignas(64) VReg {
  std::array<uint8_t, kVectorBytes> bytes;

  uint8_t* data() { return bytes.data(); }
  const uint8_t* data() const { return bytes.data(); }

  template <class T>
  T get(size_t lane) const {
    return load_as<T>(data() + lane * sizeof(T));
  }
  template <class T>
  void set(size_t lane, T value) {
    store_as(data() + lane * sizeof(T), value);
  }

  /// Lane access for code that learns the width at run time.
  uint64_t lane(size_t index, size_t width) const { return load_bits(data() + index * width, width); }
  void set_lane(size_t index, size_t width, uint64_t bits) {
    store_bits(data() + index * width, width, bits);
  }

  /// Puts the low `width` bytes of `bits` in every lane.
  void fill(uint64_t bits, size_t width) {
    const uint64_t low = width == 8 ? bits : bits & ((uint64_t{1} << (8 * width)) - 1);
    static constexpr std::array<uint64_t, 4> kRepeat{0x0101010101010101, 0x0001000100010001,
                                                     0x0000000100000001, 1};
    const uint64_t word = low * kRepeat[std::countr_zero(width)];
    for (size_t i = 0; i < kVectorBytes / 8; ++i) set(i, word);
  }

  bool operator==(const VReg&) const = default;
};

/// `to` = `from` in the active lanes; the other lanes of `to` stay.
void merge_lanes(VReg& to, const VReg& from, const Mask& mask, size_t width);

/// The state of an unaligned stream. A store stream holds the bytes [begin, end) of UB, all in one
/// block, that it has not written yet. A load stream may go on from any address in [begin, end).
struct alignas(64) AlignReg {
  uint64_t begin = 0;
  uint64_t end = 0;
  std::array<uint8_t, kBlockBytes> held{};
};

}  // namespace aivsim
