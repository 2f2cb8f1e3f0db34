// The contents of global memory: named buffers, so far apart that a stray access reaches none of the others.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "isa/ops/context.h"
#include "sim/stream/written_bytes.h"

namespace aivsim {

/// Where to learn which bytes of a buffer have been written. Without `bytes`, all have.
struct WrittenPart {
  WrittenBytes* bytes = nullptr;
  uint64_t offset = 0;  ///< Of the buffer in them.
};

inline bool overlap(std::span<const uint8_t> a, std::span<const uint8_t> b) {
  return std::less<>()(a.data(), b.data() + b.size()) && std::less<>()(b.data(), a.data() + a.size());
}

class Buffers {
 public:
  /// Returns the buffer's address in GM, which is `skew` bytes past a boundary of every alignment. The bytes
  /// must outlive this object.
  uint64_t add(std::string name, std::span<uint8_t> bytes, uint32_t skew = 0, uint64_t red_zone = 0,
               WrittenPart written = {}, std::optional<uint64_t> placed_at = {});

  /// The host address of the span's first byte. Throws KernelFault unless one buffer holds all of it.
  uint8_t* resolve(const Span& span) const;

  /// The same for a span that overruns its buffer only into the red zone. Otherwise null.
  uint8_t* resolve_overrun(const Span& span) const;

  /// Such as `bytes [0, 64) of %out`.
  std::string describe(uint64_t begin, uint64_t end) const;
  /// The same, or such as `UB bytes [0x0, 0x40)`.
  std::string describe(Space space, uint64_t begin, uint64_t end) const;

  struct Buffer {
    std::string name;
    std::span<uint8_t> bytes;
    uint64_t address = 0;
    uint64_t red_zone = 0;  ///< Bytes of the host after it that belong to nothing.
    WrittenPart written{};
    /// Where L2 knows it. Unless that was given, it is `address`.
    uint64_t placed_at = 0;

    uint32_t skew() const { return static_cast<uint32_t>(address); }
  };
  /// The place in all() of the buffer that holds an address.
  size_t number_at(uint64_t address) const { return nearest(address) - buffers_.data(); }
  const std::vector<Buffer>& all() const { return buffers_; }
  /// The one that an address is in or near. Null if there is none.
  const Buffer* nearest(uint64_t address) const;

 private:
  std::vector<Buffer> buffers_;
};

}  // namespace aivsim
