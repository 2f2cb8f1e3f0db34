// The `dist` modes of loads and stores: a layout and the element width it works at.
#pragma once

#include <array>
#include <string>
#include <utility>

#include "isa/ops/context.h"
#include "isa/ops/simd.h"

namespace aivsim {

template <class Layout>
struct Distribution {
  std::string_view token;
  Layout layout;
  size_t bytes = 0;  ///< 0 for the width of the vector's own type.

  size_t width(const Form& form) const { return bytes != 0 ? bytes : form.width; }
};

/// The `dist` attribute whose values are positions in `Table`.
template <const auto& Table>
AttrSpec dist_attr(int64_t fallback = kRequired) {
  static const std::string tokens = [] {
    std::string text;
    for (const auto& row : Table) text.append(text.empty() ? "" : " ").append(row.token);
    return text;
  }();
  return {"dist", tokens, fallback};
}

/// Gives `bind_row(std::integral_constant<size_t, dist>)`, so that each mode of `Table` has code of its own.
template <const auto& Table, size_t Row = 0, class BindRow>
Binding bind_dist(const Form& form, BindRow bind_row) {
  if constexpr (Row + 1 < Table.size()) {
    if (form.attrs[0] != Row) return bind_dist<Table, Row + 1>(form, bind_row);
  }
  return bind_row(std::integral_constant<size_t, Row>{});
}

/// Writes the bytes of `data` whose bits are set in `active`; the others are not accessed at all.
[[gnu::noinline]] inline void write_active(const Context& x, uint64_t address, const uint8_t* data,
                                           const Mask& active) {
  for (size_t begin = active.find(0, true); begin < kVectorBytes;) {
    const size_t end = active.find(begin, false);
    std::memcpy(x.write(address + begin, end - begin, 1), data + begin, end - begin);
    begin = active.find(end, true);
  }
}

}  // namespace aivsim
