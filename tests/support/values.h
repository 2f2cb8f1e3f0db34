// Test data, as values and as their bytes.
#pragma once

#include <cstdint>
#include <cstring>
#include <numeric>
#include <string>
#include <vector>

namespace aivsim::testing {

using Bytes = std::vector<uint8_t>;
using Ints = std::vector<int32_t>;

template <class T>
Bytes bytes_from(const std::vector<T>& values) {
  Bytes bytes(values.size() * sizeof(T));
  if (!bytes.empty()) std::memcpy(bytes.data(), values.data(), bytes.size());
  return bytes;
}

template <class T>
std::vector<T> values_from(const Bytes& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

/// What a raw file of these values holds.
template <class T = float>
std::string raw(const std::vector<T>& values) {
  const Bytes bytes = bytes_from(values);
  return {bytes.begin(), bytes.end()};
}

/// 0, 1, 2 and so on.
template <class T = int32_t>
std::vector<T> counting(size_t count) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), T{0});
  return values;
}

}  // namespace aivsim::testing
