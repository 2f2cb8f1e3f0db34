// What SIMT code calls, handed to the threads of its block. Each hands on its own frame.
#include <cstring>

#include "runtime/native/block_runner.h"

namespace aivsim::native {

void BlockRunner::start_threads(const Frame* frame, const Dim3* threads, void (*function)(const void*),
                                const void* body) {
  if (in_function()) fault(frame, kinds::kInvalidOperand, "a vector function cannot start threads");
  prepare_call(frame);
  // They share one log, and touch GM directly.
  own_turn().complete_writes();
  guarded(frame, [&] {
    std::vector<std::unique_ptr<ThreadBlock>>& idle = kernel_.idle_threads;
    if (idle.empty()) idle.push_back(std::make_unique<ThreadBlock>(launch_.ub_bytes));
    threads_ = std::move(idle.back());
    idle.pop_back();
    threads_->run(*this, frame, threads, function, body);
    threads_->lanes().put_away();
    idle.push_back(std::move(threads_));
  });
  if (is_piece_done()) pause();
}

[[gnu::noinline]] void BlockRunner::add_thread_work(const Frame* frame, ThreadWork work, uint32_t count,
                                                    uint32_t more_integers) {
  guarded(frame, [&] { threads_->add_work(frame, work, count, more_integers); });
}

void BlockRunner::refuse_outside_threads(const char* what) {
  throw KernelFault(
      kinds::kInvalidOperand,
      "{} is for threads; start them with asc_vf_call<function>(dim3(threads), ...), or launch a SIMT "
      "kernel with <<<blocks, threads, bytes, stream>>>",
      what);
}

void start_threads(const Dim3* threads, void (*call)(const void*), const void* body) {
  running_block().start_threads(AIVSIM_FRAME, threads, call, body);
}

void adopt_thread_registers(ThreadRegisters& registers, int64_t most_threads, uint32_t line) {
  const auto* const frame = AIVSIM_FRAME;
  running_block().as_thread(frame, "this function",
                            [&](ThreadBlock& block) { block.adopt(frame, registers, most_threads, line); });
}

bool in_thread() { return in_kernel() && BlockRunner::running()->in_thread(); }

bool is_on_kernel_stack(const void* pointer) { return aivsim_stacks.holds(pointer); }

void add_thread_work(ThreadArithmetic kind, uint32_t count) {
  if (in_thread())
    BlockRunner::running()->add_thread_work(AIVSIM_FRAME, static_cast<ThreadWork>(kind), count, 0);
}

// NOLINTBEGIN(performance-no-int-to-ptr)
void thread_load(void* value, const volatile void* address, uint32_t bytes, bool is_cached) {
  const auto* const frame = AIVSIM_FRAME;
  running_block().as_thread(frame, "this load", [&](ThreadBlock& block) {
    const ThreadWork work = is_cached ? ThreadWork::kLoad : ThreadWork::kUncachedLoad;
    std::memcpy(value, reinterpret_cast<void*>(block.access_by_call(frame, address_of(address), bytes, work)),
                bytes);
  });
}

void thread_store(volatile void* address, const void* value, uint32_t bytes) {
  const auto* const frame = AIVSIM_FRAME;
  running_block().as_thread(frame, "this store", [&](ThreadBlock& block) {
    std::memcpy(
        reinterpret_cast<void*>(block.access_by_call(frame, address_of(address), bytes, ThreadWork::kStore)),
        value, bytes);
  });
}
// NOLINTEND(performance-no-int-to-ptr)

AtomicResult thread_atomic(AtomicUpdate update, volatile void* address, DType type, bool is_pair,
                           uint64_t operand, uint64_t expected) {
  const auto* const frame = AIVSIM_FRAME;
  AtomicResult result{};
  running_block().as_thread(frame, "this atomic update", [&](ThreadBlock& block) {
    result = block.update(frame, update, address_of(address), type, is_pair, operand, expected);
  });
  return result;
}

uint64_t use_atomic_result(uint64_t old, void* site) noexcept {
  static_cast<volatile ThreadWork&>(static_cast<ThreadSite*>(site)->work) = ThreadWork::kAtomic;
  return old;
}

uint64_t warp_exchange(WarpOp op, DType type, uint64_t value, uint32_t operand, int32_t width) {
  const auto* const frame = AIVSIM_FRAME;
  running_block().as_thread(frame, "an exchange among lanes", [&](ThreadBlock& block) {
    value = block.exchange(frame, op, type, {value, operand, static_cast<uint32_t>(width)});
  });
  return value;
}

void thread_barrier() {
  const auto* const frame = AIVSIM_FRAME;
  running_block().as_thread(frame, "this barrier",
                            [&](ThreadBlock& block) { block.synchronize(frame, ThreadWork::kBarrier); });
}

void thread_fence() {
  const auto* const frame = AIVSIM_FRAME;
  running_block().as_thread(frame, "this fence",
                            [&](ThreadBlock& block) { block.synchronize(frame, ThreadWork::kFence); });
}

uint64_t thread_clock() {
  BlockRunner& runner = running_block();
  uint64_t cycle = runner.cycle();
  runner.as_thread(AIVSIM_FRAME, "this clock", [&](ThreadBlock& block) {
    cycle += static_cast<uint64_t>(static_cast<double>(block.records_in_turn()) *
                                   runner.kernel().config.simt.latency);
  });
  return cycle;
}

bool thread_cast_saturates(bool own_mode, bool narrows) {
  const Ctrl ctrl = in_kernel() ? BlockRunner::running()->ctrl() : Ctrl{kCtrlAtLaunch};
  return narrows && !ctrl.overrides_casts() ? own_mode : !ctrl.bit(48);
}

}  // namespace aivsim::native
