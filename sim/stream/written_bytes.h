// Which bytes of an allocation have been written. The device does not clear the others.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace aivsim {

/// Offsets past the end count as written.
class WrittenBytes {
 public:
  /// None is, so far.
  explicit WrittenBytes(uint64_t size);

  bool is_complete() const { return incomplete_ == 0; }
  bool has(uint64_t offset) const { return has_all(offset, 1); }
  bool has_all(uint64_t offset, uint64_t count) const;
  void add(uint64_t offset, uint64_t count);
  /// After a copy of so many bytes from `source`.
  void add_copy(uint64_t offset, const WrittenBytes& source, uint64_t source_offset, uint64_t count);

 private:
  static constexpr uint64_t kPageBytes = 1 << 15;

  /// Only one that is partly written has bits, so that a large tensor costs little.
  struct Page {
    uint64_t missing = 0;
    std::unique_ptr<std::array<uint64_t, kPageBytes / 64>> bits{};
  };

  /// Calls `visit(page, first byte in it, count)` for each incomplete page, until it gives false.
  template <class Pages, class Visitor>
  bool for_each_page(Pages& pages, uint64_t offset, uint64_t count, const Visitor& visit) const;

  uint64_t size_;
  std::vector<Page> pages_;
  uint64_t incomplete_;
};

}  // namespace aivsim
