// Memory from aclrtMalloc and aclrtMallocHost.
//
// A device address is no host address and is never given out twice, so a host pointer in its place, a double
// free and a use after a free are always recognised.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "isa/types/registers.h"
#include "sim/stream/buffers.h"

namespace aivsim::rt {

inline constexpr uint64_t kDeviceBytes = uint64_t{128} << 30;
inline constexpr uint64_t kDeviceAlignment = 512;
/// Of Allocation::placed_at. It is above every address in Buffers.
inline constexpr uint64_t kFirstPlace = uint64_t{1} << 60;

inline uint64_t number_of_address(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

/// Zeros, which take no host memory until they are touched if there are many.
class Allocation {
 public:
  explicit Allocation(uint64_t bytes);
  /// The caller's own bytes instead, which must outlive it.
  explicit Allocation(std::span<uint8_t> lent) : owned_(false), size_(lent.size()), data_(lent.data()) {}
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  /// Gives the pages of a large allocation back to the host, but keeps its addresses.
  void release_pages();

  uint8_t* data() const { return data_; }
  uint64_t size() const { return size_; }
  /// The bytes after it that belong to nothing, so that a kernel's overrun is not taken for another
  /// allocation.
  uint64_t red_zone() const;

  /// Its zeros are not what a device would have, so a result should not depend on them.
  void count_as_unwritten() { written_ = std::make_unique<WrittenBytes>(size_); }
  WrittenPart written_from(const uint8_t* begin) const {
    return {written_.get(), static_cast<uint64_t>(begin - data_)};
  }

  /// Where L2 knows it, if it may outlive a call.
  std::optional<uint64_t> placed_at;

 private:
  bool owned_ = true;
  uint64_t size_;
  uint8_t* data_;
  std::unique_ptr<WrittenBytes> written_;
};

/// Bytes that a call or a queued task uses. It keeps them alive even if they are freed.
struct Range {
  std::shared_ptr<Allocation> allocation;  ///< Null for the program's own memory.
  uint8_t* begin = nullptr;
  uint64_t bytes = 0;
  std::string name;

  uint8_t* end() const { return begin + bytes; }
  WrittenPart written() const { return allocation ? allocation->written_from(begin) : WrittenPart{}; }
  /// Says that the host has written so many bytes from `offset`, perhaps with those at `source`.
  void mark_written(uint64_t offset, uint64_t count, WrittenPart source = {}) const;
  bool overlaps(const Range& other) const {
    return allocation && allocation == other.allocation && begin < other.end() && other.begin < end();
  }
};

enum class Side : uint8_t { kHost, kDevice };

/// Each method throws Refusal, with the status of an aclrt call, for an address that it cannot accept.
class Memory {
 public:
  static Side side_of(const void* pointer);

  void* allocate(Side side, uint64_t bytes);
  /// Returns the allocation's address on that side.
  void* add(Side side, std::shared_ptr<Allocation> allocation);
  /// The allocation that starts exactly there.
  Range allocation_at(Side side, const void* pointer) const;
  void free(Side side, const void* pointer);

  /// `bytes` bytes from `offset` past the pointer, which must all be in the allocation that it points into.
  Range range(Side side, const void* pointer, uint64_t offset, uint64_t bytes, std::string name) const;

  size_t count(Side side) const { return pool(side).live.size(); }
  uint64_t bytes(Side side) const { return pool(side).bytes; }

 private:
  struct Pool {
    std::map<uint64_t, std::shared_ptr<Allocation>> live;
    uint64_t bytes = 0;
  };
  Pool& pool(Side side) { return side == Side::kDevice ? device_ : host_; }
  const Pool& pool(Side side) const { return side == Side::kDevice ? device_ : host_; }
  void retire(std::shared_ptr<Allocation> allocation);

  Pool device_;
  Pool host_;
  /// Unlike an address, a place does not depend on what the process did before.
  uint64_t next_place_ = kFirstPlace;
  /// Host addresses are real, so the last ones that were freed are held back from reuse.
  std::deque<std::shared_ptr<Allocation>> retired_;
};

}  // namespace aivsim::rt
