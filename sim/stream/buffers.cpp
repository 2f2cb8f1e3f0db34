#include "sim/stream/buffers.h"

namespace aivsim {
namespace {

constexpr unsigned kSpacingBits = 40;

}  // namespace

uint64_t Buffers::add(std::string name, std::span<uint8_t> bytes, uint32_t skew, uint64_t red_zone,
                      WrittenPart written, std::optional<uint64_t> placed_at) {
  const uint64_t address = ((buffers_.size() + 1) << kSpacingBits) + skew;
  buffers_.push_back({std::move(name), bytes, address, red_zone, written, placed_at.value_or(address)});
  return address;
}

const Buffers::Buffer* Buffers::nearest(uint64_t address) const {
  const uint64_t index = ((address + (uint64_t{1} << (kSpacingBits - 1))) >> kSpacingBits) - 1;
  return index < buffers_.size() ? &buffers_[index] : nullptr;
}

uint8_t* Buffers::resolve(const Span& span) const {
  const Buffer* buffer = nearest(span.address);
  const uint64_t base = buffer == nullptr ? 0 : buffer->address;
  if (buffer != nullptr && span.address >= base && span.end() - base <= buffer->bytes.size())
    return buffer->bytes.data() + (span.address - base);
  throw KernelFault(
      kinds::kOutOfBounds, "{} {}, {}", span.write ? "writes" : "reads", describe(span.address, span.end()),
      buffer == nullptr ? "which are in no buffer" : fmt::format("which has {} bytes", buffer->bytes.size()));
}

uint8_t* Buffers::resolve_overrun(const Span& span) const {
  const Buffer* buffer = nearest(span.address);
  const bool fits = buffer != nullptr && span.address >= buffer->address &&
                    span.end() - buffer->address <= buffer->bytes.size() + buffer->red_zone;
  return fits ? buffer->bytes.data() + (span.address - buffer->address) : nullptr;
}

std::string Buffers::describe(Space space, uint64_t begin, uint64_t end) const {
  return space == Space::kGm ? describe(begin, end) : fmt::format("UB bytes [{:#x}, {:#x})", begin, end);
}

std::string Buffers::describe(uint64_t begin, uint64_t end) const {
  const Buffer* buffer = nearest(begin);
  if (buffer == nullptr) return fmt::format("GM bytes [{:#x}, {:#x})", begin, end);
  const uint64_t base = buffer->address;
  return fmt::format("bytes [{}, {}) of {}", static_cast<int64_t>(begin - base),
                     static_cast<int64_t>(end - base), buffer->name);
}

}  // namespace aivsim
