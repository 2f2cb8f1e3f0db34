// Names for contents: equal digests stand for equal bytes.
#pragma once

#include <array>
#include <cstdio>
#include <string>

#include <xxhash.h>

namespace aivsim {

/// 32 hex digits.
inline std::string digest_of(XXH128_hash_t hash) {
  std::array<char, 33> digits{};
  std::snprintf(digits.data(), digits.size(), "%016lx%016lx", hash.high64, hash.low64);
  return digits.data();
}

/// XXH3 guards against accidents, not against forgery.
inline std::string digest_of(std::string_view bytes) {
  return digest_of(XXH3_128bits(bytes.data(), bytes.size()));
}

}  // namespace aivsim
