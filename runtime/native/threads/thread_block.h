// One call of a SIMT function: the threads of a block, as warps in the stream.
//
// A lane runs by itself and logs what it does. The logs of a warp are then read side by side, always from the
// earliest place in the code, which gives the instructions that its lanes share and those where they diverge.
// Warps take turns of a fixed length, so the order of all accesses follows from the program alone.
#pragma once

#include "runtime/native/hooks.h"
#include "runtime/native/threads/exchange.h"
#include "runtime/native/threads/lanes.h"
#include "sim/exec/thread_races.h"
#include "sim/stream/piece.h"

namespace aivsim::native {

class BlockRunner;

class ThreadBlock {
 public:
  explicit ThreadBlock(uint64_t ub_bytes) : races_(ub_bytes) {}

  /// As start_threads(). Throws KernelFault.
  void run(BlockRunner& runner, const Frame* frame, const Dim3* threads, void (*function)(const void*),
           const void* body);
  Lanes& lanes() { return lanes_; }

  // hooks.cpp: for the thread that runs, whose call `frame` returns to. They throw KernelFault.
  void adopt(const Frame* frame, ThreadRegisters& registers, int64_t most_threads, uint32_t line);
  void add_work(const Frame* frame, ThreadWork work, uint32_t count, uint32_t more_integers);
  /// Each gives the address to use.
  uintptr_t access(const Frame* frame, uintptr_t address, size_t bytes, RawAccess access, LineKind line);
  uintptr_t access_by_call(const Frame* frame, uintptr_t address, uint32_t bytes, ThreadWork work);
  AtomicResult update(const Frame* frame, AtomicUpdate update, uintptr_t address, DType type, bool is_pair,
                      uint64_t operand, uint64_t expected);
  uint64_t exchange(const Frame* frame, WarpOp op, DType type, LaneOperands operands);
  void synchronize(const Frame* frame, ThreadWork work);
  uint64_t records_in_turn() const;

 private:
  /// Bytes that lie together on the host and on the device.
  struct Window {
    bool holds(uintptr_t address, uint64_t count) const {
      return address - host < bytes && count <= bytes - (address - host);
    }
    uint64_t on_device(uintptr_t address) const { return device + (address - host); }

    uintptr_t host = 0;
    uint64_t bytes = 0;
    uint64_t device = 0;
    Space space = Space::kUb;
  };
  struct Warp {
    WarpLanes lanes;
    uint32_t all = 0;
    /// Its turns in a row that have ended in a poll.
    uint32_t polls = 0;
    /// It has made no access since its last fence.
    bool has_fenced = false;
    ThreadSite* barrier = nullptr;
  };
  /// The first lanes that have come to a barrier since the last one opened.
  struct Arrival {
    ThreadSite* site;
    uint32_t thread;
  };

  // thread_block.cpp
  void begin_stream();
  void update_free_ub();
  void run_rounds();
  void wait_for_other_blocks();
  void take_turn(uint32_t number);
  ThreadSite& site_at(uint32_t lane);
  /// The lanes at the earliest place, of those given.
  std::pair<ThreadSite*, uint32_t> earliest(uint32_t lanes);
  void issue(ThreadSite& site, uint32_t group);
  void report_division();
  void emit(ThreadSite& site, ThreadWork work, uint32_t group, uint32_t count = 1, size_t spans = 0);
  void arrive(ThreadSite& site, uint32_t group);
  void open_barrier();

  // accesses.cpp
  /// Null for what the host keeps, such as a constant. Throws KernelFault if the thread may not go there.
  const Window* window_for(uintptr_t& address, size_t bytes, bool writes, LineKind line);
  Window ub_window(uint64_t offset, size_t bytes, bool writes) const;
  void require_aligned(const Window& window, uintptr_t address, uint32_t alignment) const;
  const Window& window_at(uintptr_t address) const;
  void report_overrun(const ThreadSite& site, bool writes, uint32_t group);
  void issue_access(ThreadSite& site, ThreadWork work, uint32_t group);
  void add_spans(const ThreadSite& site, ThreadWork work, uint32_t group);
  void compare_threads(const Inst& inst, const ThreadSite& site, uint32_t group, bool is_signal);
  void report_races();

  // hooks.cpp
  /// `make` is called the first time. `detail` tells apart the things that are done at one place.
  template <class Make>
  std::pair<ThreadSite&, uintptr_t> site_of(const Frame* frame, uint64_t detail, const Make& make);
  uintptr_t log_access(const ThreadSite& site, uintptr_t key, uintptr_t address);

  BlockRunner* runner_ = nullptr;
  ThreadFunction* function_ = nullptr;
  Lanes lanes_;
  ThreadRaces races_;
  uint32_t threads_ = 0;
  std::vector<Warp> warps_;
  std::vector<LaneOperands> operands_;  ///< By thread.
  std::vector<Window> windows_;
  /// Whether one of them takes in the red zone of an allocation.
  bool has_overrun_ = false;
  std::vector<Arrival> arrivals_;
  /// The place of the function's name and its frame, once its first thread has said.
  SourceLoc loc_;
  const Frame* own_frame_ = nullptr;
  bool has_begun_ = false;
  /// That of the call's beginning, while it is in the piece at hand.
  std::optional<size_t> free_ub_span_;
  uint32_t warp_ = 0;  ///< Whose turn it is.
  uint64_t turn_records_ = 0;
  bool has_touched_gm_ = false;
};

}  // namespace aivsim::native
