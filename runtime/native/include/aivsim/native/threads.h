// SIMT code as it runs: how its threads start, and what they ask of the runtime.
#pragma once

#include "aivsim/native/instruction.h"
#include "isa/ops/scalar/atomic.h"

namespace aivsim::native {

struct Dim3 {
  constexpr Dim3(uint32_t columns = 1, uint32_t rows = 1, uint32_t layers = 1)
      : x(columns), y(rows), z(layers) {}

  uint32_t x;
  uint32_t y;
  uint32_t z;
};

struct ThreadRegisters {
  Dim3 thread_index{0, 0, 0};
  Dim3 block_index{0, 0, 0};
  Dim3 block_dims{};
  Dim3 grid_dims{};
  uint32_t lane = 0;
  bool are_live = false;
};

/// Each program and library has its own, which its code reads without a hook.
[[gnu::visibility("hidden")]] inline ThreadRegisters thread_registers;

/// The runtime keeps `registers` up to date until the call ends. `line` is that of the function's name.
void adopt_thread_registers(ThreadRegisters& registers, int64_t most_threads, uint32_t line);

/// For `__maxnreg__`. The threads of a core share 32,768 registers, and each gets a power of two.
constexpr int64_t most_threads_for(int64_t registers) {
  return registers <= 16 ? 2048 : registers <= 32 ? 1024 : registers <= 64 ? 512 : 256;
}

/// The driver begins each SIMT kernel and each `__simt_vf__` function with this.
[[gnu::always_inline]] inline void enter_thread(int64_t most_threads, uint32_t line) {
  if (!thread_registers.are_live) [[unlikely]]
    adopt_thread_registers(thread_registers, most_threads, line);
}

/// Calls `call(body)` for each thread, and returns when all have ended. Null stands for the threads of the
/// launch.
void start_threads(const Dim3* threads, void (*call)(const void*), const void* body);

/// The driver puts no hooks into it.
template <class Body>
[[gnu::flatten]] void run_thread(const void* body) {
  (*static_cast<const Body*>(body))();
}

template <class Body>
void run_threads(const Dim3* threads, const Body& body) {
  start_threads(threads, run_thread<Body>, &body);
}

bool in_thread();
bool is_on_kernel_stack(const void* pointer);

// These are for threads alone, but for the first.

enum class ThreadArithmetic : uint8_t { kInteger, kFloat, kDivide, kSpecial };
/// Counts so many instructions.
void add_thread_work(ThreadArithmetic kind, uint32_t count = 1);

void thread_load(void* value, const volatile void* address, uint32_t bytes, bool is_cached);
void thread_store(volatile void* address, const void* value, uint32_t bytes);

struct AtomicResult {
  uint64_t old;
  void* site;
};
/// With `is_pair`, the operands hold two values of `type`.
AtomicResult thread_atomic(AtomicUpdate update, volatile void* address, DType type, bool is_pair,
                           uint64_t operand, uint64_t expected);
/// Gives `old`. The compiler drops the call if that is not used, which tells the cheaper instruction apart.
[[gnu::const]] uint64_t use_atomic_result(uint64_t old, void* site) noexcept;

enum class WarpOp : uint8_t {
  kFromLane,
  kFromBelow,
  kFromAbove,
  kFromXor,
  kBallot,  ///< Gives the active lanes too, in the upper half.
  kSum,
  kMax,
  kMin
};
/// Among the lanes of the warp that come here together.
uint64_t warp_exchange(WarpOp op, DType type, uint64_t value, uint32_t operand = 0, int32_t width = 32);

void thread_barrier();
void thread_fence();
/// In cycles. Threads compute ahead of time, so it counts the warp's instructions from when its turn began.
uint64_t thread_clock();
/// Whether a conversion to a narrow float saturates, by CTRL and by its own mode.
bool thread_cast_saturates(bool own_mode, bool narrows);

}  // namespace aivsim::native
