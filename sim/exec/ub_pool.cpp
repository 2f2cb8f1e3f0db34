#include "sim/exec/ub_pool.h"

#include <mutex>

namespace aivsim {
namespace {

void swap_with_kept(SparseVector<uint8_t>& bytes) {
  static std::mutex mutex;
  // A launch at exit still needs it.
  static auto* const kept = new SparseVector<uint8_t>;
  const std::lock_guard lock(mutex);
  kept->swap(bytes);
}

}  // namespace

UbPool::UbPool(size_t count, size_t ub_bytes) : ub_bytes_(ub_bytes) {
  swap_with_kept(bytes_);
  if (bytes_.size() >= count * ub_bytes) return;
  SparseVector<uint8_t>(count * ub_bytes).swap(bytes_);
  prefer_huge_pages(bytes_.data(), bytes_.size());
}

UbPool::~UbPool() { swap_with_kept(bytes_); }

}  // namespace aivsim
