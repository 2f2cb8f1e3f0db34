// What a block has for itself besides its stack: the state of the API, and the `__ubuf__` arrays that it
// declares.
#pragma once

#include <algorithm>
#include <map>

#include "aivsim/native/block.h"
#include "isa/base/strings.h"
#include "isa/ir/program.h"
#include "sim/stream/cures.h"

namespace aivsim::native {

class BlockStorage {
 public:
  explicit BlockStorage(uint64_t usable_ub_bytes = 0) : arrays_begin_(usable_ub_bytes) {}

  void* bytes(const void* key, size_t count) { return locals_.try_emplace(key, count).first->second.data(); }
  bool holds(uintptr_t address) const {
    return std::any_of(locals_.begin(), locals_.end(), [&](const auto& local) {
      return address - address_of(local.second.data()) < local.second.size();
    });
  }

  /// Gives its offset. Arrays go from the top down, since allocators of tensors start at 0. Throws
  /// KernelFault.
  uint64_t ub_array(const void* key, size_t count, size_t alignment, uint64_t red_zone) {
    if (const auto known = arrays_.find(key); known != arrays_.end()) return known->second;
    if (count > arrays_begin_)
      throw KernelFault(kinds::kOutOfBounds, "this array needs {} bytes of UB, but {} are left{}", count,
                        arrays_begin_, describe_buffers({}));
    alignment = std::max(alignment, kBlockBytes);
    return arrays_[key] = arrays_begin_ =
               (arrays_begin_ - std::min(arrays_begin_, count + red_zone)) / alignment * alignment;
  }
  uint64_t arrays_begin() const { return arrays_begin_; }

  /// It takes the place of those that it overlaps.
  void add_buffer(const UbBuffer& buffer) {
    std::erase_if(buffers, [&](const UbBuffer& old) {
      return old.address < buffer.end() && buffer.address < old.end();
    });
    buffers.push_back(buffer);
  }
  /// The end of a sentence, with the largest first.
  std::string describe_buffers(const SourceLoc& here) const {
    constexpr size_t kMostShown = 16;
    std::vector<UbBuffer> sorted = buffers;
    std::stable_sort(sorted.begin(), sorted.end(),
                     [](const UbBuffer& a, const UbBuffer& b) { return a.bytes > b.bytes; });
    std::vector<std::string> parts;
    for (const UbBuffer& one : std::span(sorted).first(std::min(sorted.size(), kMostShown)))
      parts.push_back(
          fmt::format("{} bytes at {} ({})", one.bytes, one.address, line_as_seen_from(here, one.loc)));
    if (sorted.size() > kMostShown) parts.push_back(fmt::format("{} more", sorted.size() - kMostShown));
    return parts.empty() ? "" : ". The live buffers are " + join(parts);
  }

  std::vector<UbBuffer> buffers;
  int open_whiles = 0;
  void (*before_function)() = nullptr;
  RawAccessHook before_raw_access = nullptr;

 private:
  std::map<const void*, std::vector<std::byte>> locals_;
  std::map<const void*, uint64_t> arrays_;
  uint64_t arrays_begin_;
};

}  // namespace aivsim::native
