// The buffers that one block has in UB, and when it uses each.
#pragma once

#include "sim/stream/listener.h"

namespace aivsim::views {

struct UbRegion {
  /// As the source calls it. Empty if that cannot be told.
  std::string name;
  /// What declares or names it, or else first writes it.
  SourceLoc loc;
  uint64_t address = 0;
  uint64_t bytes = 0;
  /// Otherwise it is as large as what the block wrote there.
  bool is_declared = false;
  /// From its start to the end of the highest access.
  uint64_t used_bytes = 0;
  /// From the start of its first timed access to the end of its last.
  Cycle from = kNever;
  Cycle until = 0;
  /// These two are as of the map's marked event.
  DType type = DType::kU8;
  bool exists = true;

  uint64_t end() const { return address + bytes; }
  bool has_lifetime() const { return from != kNever; }
};

class UbMap {
 public:
  /// `launch` must outlive it. `marked_event` counts the block's events.
  explicit UbMap(const RecordedLaunch& launch, uint64_t marked_event = UINT64_MAX);

  /// The block's next piece.
  void add(const Piece& piece, std::span<const Times> times);
  /// By address.
  std::vector<UbRegion> regions() const;

 private:
  struct Use {
    /// A copy knows only the width of its elements, and a buffer may change its type.
    enum class Witness : uint8_t { kNone, kCopy, kLaterAccess, kEarlierAccess };

    void add(const Use& other);
    void describe(UbRegion& region) const;

    uint64_t end = 0;
    Cycle from = kNever;
    Cycle until = 0;
    Witness witness = Witness::kNone;
    DType type = DType::kU8;
  };

  /// 32 bytes of UB.
  struct Block {
    static constexpr uint32_t kUndeclared = UINT32_MAX;

    uint32_t buffer = kUndeclared;
    /// Only outside the declared buffers.
    const Inst* first_writer = nullptr;
    Use use;
  };

  void declare(uint32_t buffer);
  void touch(const Event& event, const Span& span, const Times& times);
  std::vector<bool> existing_buffers() const;
  std::vector<UbRegion> declared_regions() const;
  std::vector<UbRegion> written_regions(const std::map<uint64_t, UbRegion>& pointers) const;

  const RecordedLaunch& launch_;
  uint64_t marked_event_;
  uint64_t events_ = 0;
  std::vector<Block> blocks_;
  /// By place in Code::ub_buffers. Nothing for those that only other blocks declare.
  std::vector<std::optional<Use>> buffers_;
  std::optional<std::vector<bool>> exists_at_mark_;
};

struct UbPeak {
  uint64_t bytes = 0;
  Cycle cycle = 0;
};
/// The most bytes whose regions are within their lifetimes at once. `regions` is by address.
UbPeak peak_of(const std::vector<UbRegion>& regions);

/// Such as `96 KiB in 3 buffers; at most 64 KiB in use at once, from cycle 900`.
std::string ub_sentence(const std::vector<UbRegion>& regions, const UbPeak& peak);

}  // namespace aivsim::views
