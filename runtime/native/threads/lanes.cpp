#include "runtime/native/threads/lanes.h"

#include <algorithm>
#include <cstring>

#include "sim/stream/calls.h"

namespace aivsim::native {
namespace {

namespace context = boost::context::detail;

/// Far more than a thread has on the device.
constexpr size_t kMostSavedBytes = 256 << 10;

}  // namespace

void Lanes::begin(const Call& call) {
  const Dim3& dims = call.block_dims;
  if (indices_.empty() || std::memcmp(&dims, &call_.block_dims, sizeof dims) != 0) {
    indices_.clear();
    for (uint32_t thread = 0; thread < dims.x * dims.y * dims.z; ++thread)
      indices_.emplace_back(thread % dims.x, thread / dims.x % dims.y, thread / dims.x / dims.y);
  }
  call_ = call;
  registers_ = &unused_registers_;
  running_.reset();
}

void Lanes::adopt(ThreadRegisters& registers) {
  registers = *registers_;
  registers_ = &registers;
  bring_in();
}

void Lanes::bring_in() {
  registers_->block_index = call_.block_index;
  registers_->block_dims = call_.block_dims;
  registers_->grid_dims = call_.grid_dims;
  registers_->are_live = true;
}

void Lanes::put_away() {
  registers_->are_live = false;
  aivsim_thread_log.frame = 1;
  aivsim_thread_log.stack.store(0, std::memory_order_relaxed);
  aivsim_thread_log.next = aivsim_thread_log.end = nullptr;
  for (const uintptr_t site : permitted_) aivsim_thread_log.permit_of(site).site = 0;
  permitted_.clear();
}

void Lanes::permit(const ThreadLog::Permit& permit) {
  ThreadLog::Permit& own = aivsim_thread_log.permit_of(permit.site);
  if (own.site == 0) permitted_.push_back(permit.site);
  own = permit;
}

void Lanes::begin_turn(uint32_t number, WarpLanes& warp) {
  warp_ = &warp;
  first_thread_ = number * kWarpLanes;
  warp.polling = 0;
  for_each_lane(warp.kept, [&](uint32_t lane) {
    const Thread& thread = threads_[first_thread_ + lane];
    next_[lane] = thread.kept.data() + thread.read;
    end_[lane] = thread.kept.data() + thread.kept.size();
  });
}

void Lanes::end_turn() {
  if (warp_->unread != 0) threads_.resize(std::max(threads_.size(), indices_.size()));
  for_each_lane(warp_->unread, [&](uint32_t lane) {
    Thread& thread = threads_[first_thread_ + lane];
    const bool is_kept = (warp_->kept >> lane & 1U) != 0;
    if (!is_kept) thread.kept.assign(next_[lane], end_[lane]);
    thread.read = is_kept ? next_[lane] - thread.kept.data() : 0;
  });
  warp_->kept = warp_->unread;
}

void Lanes::select(uint32_t lane) {
  pending_ &= ~(1U << lane);
  running_ = first_thread_ + lane;
  registers_->thread_index = indices_[first_thread_ + lane];
  registers_->lane = lane;
  next_[lane] = aivsim_thread_log.next = logs_[lane].data();
  aivsim_thread_log.end = logs_[lane].data() + kTurnRecords;
  aivsim_thread_log.stack.store(address_of(__builtin_frame_address(0)), std::memory_order_relaxed);
}

void Lanes::close_log() {
  const uint32_t lane = registers_->lane;
  end_[lane] = aivsim_thread_log.next;
  if (end_[lane] != next_[lane]) warp_->unread |= 1U << lane;
}

void Lanes::run_fresh(context::transfer_t from) {
  Lanes& self = *static_cast<Lanes*>(from.data);
  auto* const frame = static_cast<Frame*>(__builtin_frame_address(0));
  // It never returns, so its frame can stand for that of the call.
  *frame = self.call_.frame;
  self.scheduler_ = from.fctx;
  for (;;) {
    self.call_.function(self.call_.body);
    self.close_log();
    self.warp_->finished |= 1U << self.registers_->lane;
    const uint32_t lowest = self.pending_ & -self.pending_;
    if ((lowest & self.warp_->fresh) == 0) break;
    self.select(std::countr_zero(lowest));
  }
  self.running_.reset();
  context::jump_fcontext(self.scheduler_, nullptr);
}

void Lanes::run(uint32_t lanes) {
  warp_->ready &= ~lanes;
  warp_->kept &= ~lanes;
  for (pending_ = lanes; pending_ != 0;) {
    const auto lane = static_cast<uint32_t>(std::countr_zero(pending_));
    select(lane);
    Context next = nullptr;
    if ((warp_->fresh >> lane & 1U) != 0) {
      next = context::make_fcontext(call_.stack_top, call_.stack_bytes, run_fresh);
    } else {
      const Thread& thread = threads_[first_thread_ + lane];
      std::memcpy(next = thread.context, thread.stack.data(), thread.stack.size());
    }
    const Context left = context::jump_fcontext(next, this).fctx;
    if (running_) save(*running_, left);
    running_.reset();
  }
  warp_->fresh &= ~lanes;
}

void Lanes::save(uint32_t number, Context context) {
  threads_.resize(std::max(threads_.size(), indices_.size()));
  Thread& thread = threads_[number];
  const std::span stack(static_cast<uint8_t*>(context), call_.stack_top);
  if (stack.size() > kMostSavedBytes) {
    throw KernelFault(kinds::kStackOverflow, "it has {} bytes of local variables, and the limit is {}",
                      stack.size(), kMostSavedBytes);
  }
  thread.context = context;
  thread.stack.assign(stack.begin(), stack.end());
  const uint32_t bit = 1U << number % kWarpLanes;
  if ((warp_->fresh & bit) != 0) thread.states = {};
  if (!may_be_polling_) return;
  const uint64_t state = digest_of(std::as_bytes(stack))[0];
  if (std::find(thread.states.begin(), thread.states.end(), state) != thread.states.end())
    warp_->polling |= bit;
  std::shift_left(thread.states.begin(), thread.states.end(), 1);
  thread.states.back() = state;
}

uint32_t Lanes::lanes_at(uintptr_t site) const {
  uint32_t lanes = 0;
  for_each_lane(warp_->unread,
                [&](uint32_t lane) { lanes |= (next_[lane]->site == site ? 1U : 0U) << lane; });
  return lanes;
}

void Lanes::pop(uint32_t lanes) {
  uint32_t emptied = 0;
  for_each_lane(lanes, [&](uint32_t lane) { emptied |= (++next_[lane] == end_[lane] ? 1U : 0U) << lane; });
  warp_->unread &= ~emptied;
}

ThreadRecord& Lanes::append() {
  if (aivsim_thread_log.next == aivsim_thread_log.end) pause(false);
  return *aivsim_thread_log.next++;
}

void Lanes::wait(bool may_be_polling) {
  close_log();
  may_be_polling_ = may_be_polling;
  scheduler_ = context::jump_fcontext(scheduler_, nullptr).fctx;
}

void Lanes::pause(bool may_be_polling) {
  warp_->ready |= 1U << registers_->lane;
  wait(may_be_polling);
}

std::string Lanes::name_of(uint32_t thread) const {
  const Dim3& index = indices_[thread];
  return call_.block_dims.x == indices_.size()
             ? fmt::format("thread {}", thread)
             : fmt::format("thread ({}, {}, {})", index.x, index.y, index.z);
}

}  // namespace aivsim::native
