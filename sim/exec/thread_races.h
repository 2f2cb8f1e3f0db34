// Finds the races among the threads of one block. It needs values, since a store that changes nothing is
// none.
//
// Each word has a cell with its last writer and two readers, for each byte. Words of GM share their cells, so
// two accesses that lie very far apart may go unnoticed.
#pragma once

#include <map>

#include "isa/ops/threads.h"
#include "sim/exec/core_state.h"
#include "sim/stream/buffers.h"

namespace aivsim {

class ThreadRaces {
 public:
  explicit ThreadRaces(uint64_t ub_bytes) : ub_(ub_bytes / kWordBytes + 1), gm_(kGmCells) {}

  /// What the lanes of one instruction have in common.
  struct Access {
    const Inst* inst;
    uint32_t bytes;
    bool writes;
    /// It does not race with another that is.
    bool is_atomic;
  };
  struct Race {
    const Inst* earlier;
    const Inst* later;
    uint32_t earlier_thread;
    uint32_t later_thread;
    Span bytes;
  };

  /// Orders all accesses so far before all later ones.
  void pass_barrier() { epoch_ += kEpochStep; }
  /// The same among the lanes of one warp.
  void join_lanes(uint32_t warp) { warps_[warp].joined = ++time_; }
  /// What a warp did before its fence comes before what another does after it has looked at a signal.
  void fence(uint32_t warp) { warps_[warp].joined = warps_[warp].fenced = ++time_; }
  void acquire(uint32_t warp) { warps_[warp].acquired = ++time_; }

  void add(const Code& code, const Access& access, uint32_t thread, Space space, uint64_t address) {
    for (const uint64_t end = address + access.bytes; address < end;
         address = (address | (kWordBytes - 1)) + 1) {
      const uint64_t word = address / kWordBytes;
      const uint64_t first = address % kWordBytes;
      const uint64_t count = std::min(end - address, kWordBytes - first);
      const uint64_t bytes = ~uint64_t{0} >> 16 * (kWordBytes - count) << 16 * first;
      Cell& cell = cell_of(space, word);
      const uint64_t tag = epoch_ ^ word / kGmCells;
      const Use use{(thread + 1) * kEachByte & bytes, time_,
                    access.inst->id << 1U | (access.is_atomic ? 1 : 0)};
      if (cell.tag == tag) {
        compare(code, cell, access, use,
                {.address = address, .bytes = static_cast<uint32_t>(count), .space = space});
      } else {
        cell = access.writes ? Cell{tag, use, {}, {}} : Cell{tag, {}, use, {}};
      }
    }
  }

  /// A store has left these bytes as they were. Any of those that stored the value may then read it.
  void share(Space space, uint64_t address, uint32_t bytes) {
    for (const uint64_t end = address + bytes; address < end; ++address) {
      Cell& cell = cell_of(space, address / kWordBytes);
      if (cell.tag == (epoch_ ^ address / kWordBytes / kGmCells))
        cell.write.threads &= ~(uint64_t{0xffff} << 16 * (address % kWordBytes));
    }
  }

  /// The first of each pair of instructions since the last call.
  std::vector<Race> take();

 private:
  static constexpr uint64_t kWordBytes = 4;
  static constexpr uint64_t kGmCells = 1 << 16;
  /// Above the rest of any address.
  static constexpr uint64_t kEpochStep = uint64_t{1} << 32U;
  static constexpr uint64_t kEachByte = 0x0001'0001'0001'0001;

  struct Use {
    /// 16 bits for each byte: the thread's number plus 1, or 0.
    uint64_t threads;
    /// The earliest of those bytes', so that no race is made up.
    uint32_t time;
    /// The id of the latest instruction, and in the lowest bit whether it was atomic.
    uint32_t inst;
  };
  struct Cell {
    uint64_t tag;
    Use write;
    Use read;
    /// Of other threads than `read`, so that whichever thread writes next differs from one of the two.
    Use rival_read;
  };
  /// When it last did each.
  struct WarpTimes {
    uint32_t joined = 0;
    uint32_t fenced = 0;
    uint32_t acquired = 0;
  };

  Cell& cell_of(Space space, uint64_t word) {
    return space == Space::kUb ? ub_[word] : gm_[(word + (word / kGmCells) * 0x9e37'79b1) % kGmCells];
  }
  void compare(const Code& code, Cell& cell, const Access& access, const Use& use, const Span& bytes);
  /// One that has any of the bytes of `later`, and is not ordered before it.
  std::optional<uint32_t> rival_in(const Use& earlier, const Use& later, uint32_t thread) const;

  SparseVector<Cell> ub_;
  SparseVector<Cell> gm_;
  uint64_t epoch_ = kEpochStep;
  uint32_t time_ = 0;
  std::array<WarpTimes, kMostWarps> warps_{};
  std::map<std::pair<uint32_t, uint32_t>, Race> found_;
};

}  // namespace aivsim
