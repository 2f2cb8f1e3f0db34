// What a block has for itself besides its stack: the state of the API, and the `__ubuf__` arrays that it
// declares.
#pragma once

#include <algorithm>
#include <map>

#include "aivsim/native/block.h"
#include "isa/base/diagnostic.h"
#include "isa/types/registers.h"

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
  uint64_t ub_array(const void* key, size_t count, size_t alignment) {
    if (const auto known = arrays_.find(key); known != arrays_.end()) return known->second;
    if (count > arrays_begin_)
      throw KernelFault(kinds::kOutOfBounds, "this array needs {} bytes of UB, but {} are left", count,
                        arrays_begin_);
    alignment = std::max(alignment, kBlockBytes);
    return arrays_[key] = arrays_begin_ = (arrays_begin_ - count) / alignment * alignment;
  }
  uint64_t arrays_begin() const { return arrays_begin_; }

  void (*before_function)() = nullptr;
  void (*before_raw_access)(uintptr_t address, size_t bytes, bool writes) = nullptr;

 private:
  std::map<const void*, std::vector<std::byte>> locals_;
  std::map<const void*, uint64_t> arrays_;
  uint64_t arrays_begin_;
};

}  // namespace aivsim::native
