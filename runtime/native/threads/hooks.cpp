// What a running thread does when it calls a hook or the runtime.
#include "runtime/native/block_runner.h"
#include "runtime/native/threads/thread_block.h"

namespace aivsim::native {
namespace {

/// The stub reads so many bytes at any address that it lets through.
constexpr uint64_t kOldBytes = sizeof(ThreadRecord::old);

uint8_t* bytes_at(uintptr_t address) {
  return reinterpret_cast<uint8_t*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

template <class Make>
std::pair<ThreadSite&, uintptr_t> ThreadBlock::site_of(const Frame* frame, uint64_t detail,
                                                       const Make& make) {
  if ((address_of(frame) & Fiber::kStackMask) < Fiber::kReservedBytes)
    throw KernelFault(kinds::kStackOverflow, "its stack is full; does a recursion never end?");
  // These end with the call in the SIMT function itself.
  const auto for_each_call = [&](const auto& visit) {
    const Frame* inner = frame;
    visit(inner->return_address);
    for (; inner->caller < own_frame_ && inner->caller > inner; visit(inner->return_address))
      inner = inner->caller;
    return inner;
  };
  uintptr_t key = mix(0, detail);
  const Frame* const outermost = for_each_call([&](uintptr_t address) { key = mix(key, address); });
  if (frame->caller == own_frame_) aivsim_thread_log.frame = address_of(own_frame_);
  if (outermost == frame && detail == 0) key = frame->return_address;
  if (ThreadSite* const known = function_->find(key)) return {*known, key};
  ThreadSite site = make();
  site.loc = runner_->place(frame);
  for_each_call(
      [&](uintptr_t address) { site.path.emplace(site.path.begin(), CallMark(address).rank, address); });
  return {function_->add(key, std::move(site)), key};
}

void ThreadBlock::adopt(const Frame* frame, ThreadRegisters& registers, int64_t most_threads, uint32_t line) {
  lanes_.adopt(registers);
  aivsim_thread_log.frame = address_of(own_frame_ = frame->caller);
  if (function_->begin == nullptr) {
    loc_ = runner_->place(frame);
    loc_.line = line;
    loc_.column = 0;
  } else {
    loc_ = function_->begin->form.loc;
  }
  if (threads_ <= most_threads) return;
  runner_->core_.fault(
      kinds::kInvalidOperand,
      fmt::format("{} threads are started, but this function is compiled for at most {}; give it "
                  "__launch_bounds__({})",
                  threads_, most_threads, threads_),
      loc_);
  lanes_.forget_running();
  runner_->stop();
}

void ThreadBlock::add_work(const Frame* frame, ThreadWork work, uint32_t count, uint32_t more_integers) {
  const auto make = [&] { return ThreadSite{.work = work, .count = count, .more_integers = more_integers}; };
  const uintptr_t key = site_of(frame, 0, make).second;
  lanes_.append().site = key;
}

/// A volatile access waits for the lanes that share it, so that they keep step as they do on the device.
uintptr_t ThreadBlock::log_access(const ThreadSite& site, uintptr_t key, uintptr_t address) {
  ThreadRecord& record = lanes_.append();
  record = {key, address, 0};
  std::memcpy(&record.old, bytes_at(address), std::min<uint64_t>(site.count, kOldBytes));
  if (site.is_volatile) lanes_.wait(site.work != ThreadWork::kStore);
  return address;
}

uintptr_t ThreadBlock::access(const Frame* frame, uintptr_t address, size_t bytes, RawAccess access,
                              LineKind line) {
  const uintptr_t given = address;
  const Window* const found = window_for(address, bytes, access != RawAccess::kRead, line);
  if (found == nullptr) return address;
  const Window window = *found;
  const CallMark mark(frame->return_address);
  // A call of memcpy may both read and write any number of bytes.
  const uint64_t detail = mark.is_hook ? 0 : bytes << 2U | static_cast<unsigned>(access);
  const auto [site, key] = site_of(frame, detail, [&] {
    return ThreadSite{.work = access == RawAccess::kWrite ? ThreadWork::kStore
                              : mark.is_volatile          ? ThreadWork::kUncachedLoad
                                                          : ThreadWork::kLoad,
                      .also_stores = access == RawAccess::kBoth,
                      .count = static_cast<uint32_t>(bytes),
                      .follows_load = mark.follows_load,
                      .is_volatile = mark.is_volatile};
  });
  require_aligned(window, address, mark.alignment);
  const uint64_t reach = std::max(bytes, kOldBytes);
  if (key == frame->return_address && !site.is_volatile && window.bytes >= reach)
    lanes_.permit(
        {key, window.host - (address - given), window.bytes - reach + 1, window.host, mark.alignment - 1U});
  return log_access(site, key, address);
}

uintptr_t ThreadBlock::access_by_call(const Frame* frame, uintptr_t address, uint32_t bytes,
                                      ThreadWork work) {
  const Window* const window = window_for(address, bytes, work >= ThreadWork::kStore, LineKind::kUsers);
  if (window == nullptr) return address;
  require_aligned(*window, address, std::min(std::bit_floor(bytes), 16U));
  const auto [site, key] = site_of(frame, uint64_t{bytes} << 8U | static_cast<unsigned>(work), [&] {
    return ThreadSite{
        .work = work, .count = bytes, .follows_load = CallMark(frame->return_address).follows_load};
  });
  return log_access(site, key, address);
}

AtomicResult ThreadBlock::update(const Frame* frame, AtomicUpdate update, uintptr_t address, DType type,
                                 bool is_pair, uint64_t operand, uint64_t expected) {
  const uint32_t width = bytes_of(type);
  const uint32_t bytes = is_pair ? 2 * width : width;
  const Window* const window = window_for(address, bytes, true, LineKind::kUsers);
  if (window == nullptr)
    throw KernelFault(kinds::kInvalidOperand, "an atomic update needs an address in UB or in GM");
  require_aligned(*window, address, bytes);
  const auto [site, key] =
      site_of(frame, 0, [&] { return ThreadSite{.work = ThreadWork::kReduction, .count = bytes}; });
  log_access(site, key, address);
  const uint64_t old = load_bits(bytes_at(address), bytes);
  if (update == AtomicUpdate::kCompareAndSwap) {
    if (old == expected) store_bits(bytes_at(address), bytes, operand);
  } else {
    for (uint32_t at = 0; at < bytes; at += width) {
      store_bits(bytes_at(address + at), width,
                 updated(update, extend(old >> 8 * at, type), extend(operand >> 8 * at, type), 0, type));
    }
  }
  // This is how a thread waits for a lock or a flag.
  const bool may_poll =
      update == AtomicUpdate::kCompareAndSwap || update == AtomicUpdate::kExchange || operand == 0;
  if (may_poll && old == load_bits(bytes_at(address), bytes)) {
    if (update == AtomicUpdate::kCompareAndSwap) site.work = ThreadWork::kAtomic;
    lanes_.pause(true);
  }
  return {old, &site};
}

uint64_t ThreadBlock::exchange(const Frame* frame, WarpOp op, DType type, LaneOperands operands) {
  if (operands.width > kWarpLanes || !std::has_single_bit(operands.width)) {
    throw KernelFault(kinds::kInvalidOperand,
                      "the width of a shuffle must be a power of two up to {}, but is {}", kWarpLanes,
                      static_cast<int32_t>(operands.width));
  }
  const auto make = [&] { return ThreadSite{.work = ThreadWork::kExchange, .op = op, .type = type}; };
  const uintptr_t key = site_of(frame, 0, make).second;
  lanes_.append().site = key;
  LaneOperands& own = operands_[lanes_.running().value_or(0)] = operands;
  lanes_.wait(false);
  return own.value;
}

void ThreadBlock::synchronize(const Frame* frame, ThreadWork work) {
  const uintptr_t key = site_of(frame, 0, [&] { return ThreadSite{.work = work}; }).second;
  lanes_.append().site = key;
  lanes_.wait(false);
}

uint64_t ThreadBlock::records_in_turn() const {
  return turn_records_ + Lanes::kTurnRecords - (aivsim_thread_log.end - aivsim_thread_log.next);
}

}  // namespace aivsim::native
