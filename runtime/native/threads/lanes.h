// Runs the threads of a block one at a time, each until it ends or has to wait.
//
// All use one stretch of the core's stack. The few bytes of a thread that waits are copied away, so 2,048
// threads need no more than they use, and one that never waits costs only a call.
#pragma once

#include <boost/context/detail/fcontext.hpp>

#include "aivsim/native/threads.h"
#include "isa/ops/threads.h"
#include "runtime/native/frames.h"
#include "runtime/native/threads/log.h"

namespace aivsim::native {

/// Each has a bit for each lane.
struct WarpLanes {
  uint32_t fresh = 0;
  /// They may run on, once their records have been read.
  uint32_t ready = 0;
  uint32_t unread = 0;
  uint32_t at_barrier = 0;
  uint32_t finished = 0;
  /// They have come back to where they were, with the same registers and variables.
  uint32_t polling = 0;
  /// Their unread records are put away.
  uint32_t kept = 0;
};

class Lanes {
 public:
  /// A lane stops when it has so many records, and a warp's turn ends after so many.
  static constexpr size_t kTurnRecords = 128;

  struct Call {
    void (*function)(const void*);
    const void* body;
    /// That of the call. The threads' own frames lead on to it.
    Frame frame;
    uint8_t* stack_top;
    size_t stack_bytes;
    Dim3 block_index;
    Dim3 block_dims;
    Dim3 grid_dims;
  };
  void begin(const Call& call);
  /// From then on they are kept up to date.
  void adopt(ThreadRegisters& registers);
  bool has_registers() const { return registers_ != &unused_registers_; }
  /// Around the time for which the core's fiber runs, since all cores share the log and the registers.
  void bring_in();
  void put_away();
  void permit(const ThreadLog::Permit& permit);

  void begin_turn(uint32_t number, WarpLanes& warp);
  void end_turn();
  /// Their earlier records must have been read. Throws KernelFault.
  void run(uint32_t lanes);
  const ThreadRecord& head(uint32_t lane) const { return *next_[lane]; }
  /// Of the lanes with unread records, those whose next has that site.
  uint32_t lanes_at(uintptr_t site) const;
  void pop(uint32_t lanes);

  // For the thread that runs.
  std::optional<uint32_t> running() const { return running_; }
  /// For a fault that is not its own.
  void forget_running() { running_.reset(); }
  /// The record is the thread's to fill before it does anything else.
  ThreadRecord& append();
  /// Until `ready` has its lane again.
  void wait(bool may_be_polling);
  /// Until its records have been read.
  void pause(bool may_be_polling);

  /// Such as `thread 5`, or `thread (1, 2, 0)`.
  std::string name_of(uint32_t thread) const;

 private:
  using Context = boost::context::detail::fcontext_t;
  struct Thread {
    Context context = nullptr;
    std::vector<uint8_t> stack;
    std::vector<ThreadRecord> kept;
    size_t read = 0;
    /// Digests of its stack at its last few waits.
    std::array<uint64_t, 4> states{};
  };

  static void run_fresh(boost::context::detail::transfer_t from);
  void select(uint32_t lane);
  void close_log();
  void save(uint32_t number, Context context);

  Call call_{};
  std::vector<Dim3> indices_;
  ThreadRegisters unused_registers_;
  ThreadRegisters* registers_ = &unused_registers_;
  std::vector<Thread> threads_;
  std::vector<uintptr_t> permitted_;

  WarpLanes* warp_ = nullptr;
  uint32_t first_thread_ = 0;
  uint32_t pending_ = 0;
  std::optional<uint32_t> running_;
  bool may_be_polling_ = false;
  Context scheduler_ = nullptr;
  std::array<const ThreadRecord*, kWarpLanes> next_{};
  std::array<const ThreadRecord*, kWarpLanes> end_{};
  /// One more than is used, so that the lanes do not meet in the host's cache.
  std::array<std::array<ThreadRecord, kTurnRecords + 1>, kWarpLanes> logs_;
};

}  // namespace aivsim::native
