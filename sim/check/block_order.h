// Finds the races among the pipes of one block.
#pragma once

#include <set>
#include <unordered_map>

#include "sim/check/block_sharing.h"
#include "sim/check/buffer_bounds.h"
#include "sim/check/function_order.h"
#include "sim/stream/calls.h"

namespace aivsim {

/// The plans of a kernel's vector functions, each made when it is first needed.
class FunctionPlans {
 public:
  explicit FunctionPlans(const Code& code) : code_(code) {}
  const FunctionPlan& of(const Inst& begin) {
    return plans_.try_emplace(begin.id, code_, begin).first->second;
  }

 private:
  const Code& code_;
  std::unordered_map<uint32_t, FunctionPlan> plans_;
};

using FlagPairs = std::map<uint32_t, std::set<uint32_t>>;

/// All that one load or store touched in one call of its function.
struct Touches {
  Accessor accessor;
  ByteRange hull;
  std::vector<Rows> rows;
};

/// What the blocks of one launch share while they are checked.
struct LaunchOrder {
  FunctionPlans& plans;
  /// A wait or barrier to go through to no effect, which shows whether it is needed; or null.
  const Inst* ignored = nullptr;
  /// If not null, receives each set with each wait that takes it, both ways round and by Inst::id.
  FlagPairs* flag_pairs = nullptr;
  /// If not null, checks every access.
  BufferBounds* bounds = nullptr;
  Races races{};
  SharedMemory shared{races};
  DataCaches caches{};
  UsedFlags used_flags{};
  /// The spans of the piece at hand, without their dropped tails.
  std::vector<Span> shortened{};
  /// Of the calls that had no race within them.
  CallMemo<std::vector<Touches>> calls{};
};

class BlockOrder {
 public:
  explicit BlockOrder(LaunchOrder& launch)
      : launch_(launch),
        function_(launch.races, launch.ignored),
        sharing_(launch.shared, launch.caches, launch.races, trackers_, clocks_) {}

  void consume(const Piece& piece);
  /// Ends the block, even in mid-function, and makes this object ready for another.
  void finish();

 private:
  /// The trackers of one pipe that have read, or that have written, one space.
  struct Group {
    std::vector<Tracker*> trackers;
    ByteRange hull;
    Time latest = 0;
  };

  Group& group_of(Pipe pipe, Space space, bool write) {
    return groups_[index_of(pipe) * 4 + (space == Space::kGm ? 2 : 0) + (write ? 1 : 0)];
  }

  void follow(std::span<const Event> events, const Span* span);
  void follow_call(const FunctionCall& call, std::span<const Event> events, const Span* span);
  void handle(const Event& event, std::span<const Span> spans);
  void take_command(Pipe pipe);
  void synchronize(const Event& event);
  void access(const Event& event, std::span<const Span> spans);
  void follow_warp(const Inst& inst, std::span<const Span> spans);
  /// Adds what it touched to `touches`, unless that is null.
  void end_function(std::vector<Touches>* touches = nullptr);
  void access(const Accessor& accessor, std::span<const Rows> touched, const ByteRange& hull);
  void check(const Accessor& accessor, std::span<const Rows> touched, const ByteRange& hull);
  void compare(Tracker& tracker, Time ordered, const Accessor& accessor, std::span<const Rows> touched);
  void record(const Accessor& accessor, std::span<const Rows> touched);
  void end_round();

  LaunchOrder& launch_;
  uint64_t block_ = 0;
  uint64_t accesses_ = 0;
  PipeClocks clocks_;
  FunctionOrder function_;
  /// For each pipe, the commands in its queue that had to wait; and whether the one at hand is among them.
  std::array<uint64_t, kPipeCount> blocked_{};
  bool deferred_ = false;
  const Inst* threads_ = nullptr;  ///< The beginning of the latest SIMT function.
  Trackers trackers_;
  BlockSharing sharing_;
  std::array<Group, 4 * kPipeCount> groups_;
  std::vector<Rows> touched_;
};

}  // namespace aivsim
