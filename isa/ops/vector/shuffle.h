// Lane movements that register instructions share with loads and stores.
#pragma once

#include <tuple>

#include "isa/ops/vector/whole.h"

namespace aivsim {

template <size_t Bytes>
using Unsigned =
    std::tuple_element_t<std::countr_zero(Bytes), std::tuple<uint8_t, uint16_t, uint32_t, uint64_t>>;

/// Calls `visitor` with an unsigned integer of `width` bytes, so that its loops know the width.
template <class Visitor>
auto visit_width(size_t width, Visitor visitor) {
  switch (width) {
    case 1: return visitor(uint8_t{});
    case 2: return visitor(uint16_t{});
    case 4: return visitor(uint32_t{});
    default: return visitor(uint64_t{});
  }
}

// In all of these, what is written must not overlap what is read.

/// Copies `count` elements of `width` bytes. The steps are in bytes.
inline void copy_elements(uint8_t* to, size_t to_step, const uint8_t* from, size_t from_step, size_t count,
                          size_t width) {
  visit_width(width, [&]<class T>(T) {
    for (size_t i = 0; i < count; ++i) store_as(to + i * to_step, load_as<T>(from + i * from_step));
  });
}

/// Extends or cuts `count` integers.
template <class From, class To>
void resize_elements(uint8_t* __restrict to, const uint8_t* __restrict from, size_t count) {
  for (size_t i = 0; i < count; ++i)
    store_as(to + i * sizeof(To), static_cast<To>(load_as<From>(from + i * sizeof(From))));
}

/// Fills a vector's worth of bytes from half as many each of `even` and `odd`.
template <class T>
void interleave(uint8_t* __restrict to, const uint8_t* __restrict even, const uint8_t* __restrict odd) {
  for (size_t at = 0; at < kVectorBytes / 2; at += sizeof(T)) {
    store_as(to + 2 * at, load_as<T>(even + at));
    store_as(to + 2 * at + sizeof(T), load_as<T>(odd + at));
  }
}

/// The inverse of interleave().
template <class T>
void deinterleave(uint8_t* __restrict even, uint8_t* __restrict odd, const uint8_t* __restrict from) {
  for (size_t at = 0; at < kVectorBytes / 2; at += sizeof(T)) {
    store_as(even + at, load_as<T>(from + 2 * at));
    store_as(odd + at, load_as<T>(from + 2 * at + sizeof(T)));
  }
}

/// Does the same for whole registers, whose interleaved form is `low` followed by `high`.
template <class T>
void interleave(uint8_t* low, uint8_t* high, const VReg& even, const VReg& odd) {
  interleave<T>(low, even.data(), odd.data());
  interleave<T>(high, even.data() + kVectorBytes / 2, odd.data() + kVectorBytes / 2);
}

template <class T>
void deinterleave(VReg& even, VReg& odd, const uint8_t* low, const uint8_t* high) {
  deinterleave<T>(even.data(), odd.data(), low);
  deinterleave<T>(even.data() + kVectorBytes / 2, odd.data() + kVectorBytes / 2, high);
}

/// Transposes each block, seen as rows of `columns` elements.
inline VReg transpose_blocks(const uint8_t* from, size_t columns, size_t width) {
  const size_t rows = kBlockBytes / width / columns;
  VReg out;
  for (size_t block = 0; block < kVectorBytes; block += kBlockBytes) {
    for (size_t column = 0; column < columns; ++column) {
      copy_elements(out.data() + block + column * rows * width, width, from + block + column * width,
                    columns * width, rows, width);
    }
  }
  return out;
}

}  // namespace aivsim
