// How warps take their turns, and meet at barriers.
#include "runtime/native/threads/thread_block.h"

#include "runtime/native/block_runner.h"
#include "runtime/native/symbols.h"

namespace aivsim::native {
namespace {

constexpr uint64_t kMostBlocks = 65535;
/// Lanes that poll for so many turns may be waiting for others of their own warp, which then go ahead.
constexpr uint32_t kPatientPolls = 1024;
/// The threads have the lower half of the core's stack.
constexpr uint64_t kThreadStackBytes = Fiber::kStackBytes / 2;

Dim3 as_dims(const LaunchShape::Dims& dims) { return {dims[0], dims[1], dims[2]}; }

uint32_t count_of(const Dim3& dims) {
  const uint64_t layer = uint64_t{dims.x} * dims.y;
  if (layer != 0 && dims.z != 0 && layer <= kMostThreads && layer * dims.z <= kMostThreads)
    return layer * dims.z;
  throw KernelFault(kinds::kInvalidOperand,
                    "a block has from 1 to {} threads, but {} x {} x {} are asked for", kMostThreads, dims.x,
                    dims.y, dims.z);
}

}  // namespace

void ThreadBlock::run(BlockRunner& runner, const Frame* frame, const Dim3* threads,
                      void (*function)(const void*), const void* body) {
  runner_ = &runner;
  Kernel& kernel = runner.kernel_;
  const Block& block = runner.block_;
  const Dim3 dims =
      threads != nullptr ? *threads : as_dims(kernel.shape.threads.value_or(LaunchShape::Dims{}));
  const Dim3 grid = kernel.shape.grid ? as_dims(*kernel.shape.grid) : Dim3(block.count);
  threads_ = count_of(dims);
  if (block.count > kMostBlocks)
    throw KernelFault(kinds::kInvalidOperand, "a grid has at most {} blocks, but this one has {}",
                      kMostBlocks, block.count);
  if ((address_of(frame) & Fiber::kStackMask) < kThreadStackBytes + Fiber::kReservedBytes)
    throw KernelFault(kinds::kStackOverflow, "the kernel's own variables leave no stack for its threads");

  function_ =
      &kernel.thread_functions[&runner.finder_.site(frame, reinterpret_cast<const void*>(function), 0)];
  if (function_->callers.empty()) function_->callers = return_addresses(frame, runner.stack_end_);
  const auto index = static_cast<uint32_t>(block.index);
  lanes_.begin({function,
                body,
                *frame,
                runner.fiber_.stack() + kThreadStackBytes,
                kThreadStackBytes - Fiber::kGuardBytes,
                {index % grid.x, index / grid.x % grid.y, index / grid.x / grid.y},
                dims,
                grid});
  warps_.assign((threads_ + kWarpLanes - 1) / kWarpLanes, {});
  for (uint32_t number = 0; number < warps_.size(); ++number) {
    Warp& warp = warps_[number];
    warp.all = ~0U >> (kWarpLanes - std::min(kWarpLanes, threads_ - number * kWarpLanes));
    warp.lanes.fresh = warp.lanes.ready = warp.all;
  }
  operands_.resize(kMostThreads);
  windows_.clear();
  arrivals_.clear();
  own_frame_ = nullptr;
  has_begun_ = has_overrun_ = false;
  races_.pass_barrier();
  if (threads == nullptr) runner.declare_buffer(frame, 0, kernel.shape.dynamic_ub_bytes);

  run_rounds();
  update_free_ub();
  runner.core_.emit(*function_->end, EventKind::kEndThreads, {.pipe = Pipe::kVector});
}

/// It waits for the first lanes to have run, since those say which function this is.
void ThreadBlock::begin_stream() {
  if (!lanes_.has_registers())
    throw KernelFault(kinds::kInvalidOperand,
                      "threads are started on a function that is not SIMT code; mark it "
                      "__simt_vf__, or compile a SIMT kernel with --enable-simt");
  GrowingCode& code = runner_->kernel_.code;
  if (function_->begin == nullptr) {
    function_->begin = &code.add_threads(thread_inst(ThreadWork::kBegin, loc_));
    function_->yield = &code.add(thread_inst(ThreadWork::kYield, loc_));
    function_->end = &code.add(thread_inst(ThreadWork::kEnd, loc_));
  }
  std::vector<Span>& spans = runner_->piece_->spans;
  free_ub_span_ = spans.size();
  spans.push_back({.bytes = 1, .flushes = true});
  runner_->core_.emit(*function_->begin, EventKind::kEnqueue, {.pipe = Pipe::kVector});
  runner_->core_.emit(*function_->begin, EventKind::kBeginThreads,
                      {.pipe = Pipe::kVector, .id = static_cast<uint8_t>(warps_.size())}, 1);
  has_begun_ = true;
}

/// Arrays are known only once a thread has come to them.
void ThreadBlock::update_free_ub() {
  const BlockStorage& storage = runner_->storage_;
  const uint64_t usable = runner_->launch_.usable_ub_bytes;
  uint64_t dynamic = runner_->kernel_.shape.dynamic_ub_bytes;
  uint64_t in_arrays = 0;
  for (const UbBuffer& buffer : storage.buffers) {
    if (buffer.address >= storage.arrays_begin()) in_arrays += buffer.bytes;
    if (buffer.address < storage.arrays_begin()) dynamic = std::max(dynamic, buffer.end());
  }
  const uint64_t least = runner_->kernel_.config.simt.least_cache_bytes;
  if (dynamic + in_arrays + least > usable) {
    throw KernelFault(
        kinds::kOutOfBounds,
        "the block has {} bytes of UB in arrays and {} more, but with threads it may have only {}, "
        "since their data cache needs {}{}",
        in_arrays, dynamic, usable - std::min(usable, least), least, storage.describe_buffers(loc_));
  }
  if (!free_ub_span_) return;
  Span& span = runner_->piece_->spans[*std::exchange(free_ub_span_, std::nullopt)];
  span.bytes = static_cast<uint32_t>(std::max<uint64_t>(usable - dynamic - in_arrays, 1));
}

void ThreadBlock::run_rounds() {
  for (uint32_t idle_rounds = 0;;) {
    bool has_run = false;
    bool all_poll = true;
    has_touched_gm_ = false;
    for (warp_ = 0; warp_ < warps_.size(); ++warp_) {
      Warp& warp = warps_[warp_];
      if ((warp.lanes.ready | warp.lanes.unread) == 0) continue;
      take_turn(warp_);
      has_run = true;
      all_poll = all_poll && warp.polls != 0;
      if (!runner_->is_piece_done()) continue;
      update_free_ub();
      runner_->pause();
    }
    if (!has_run && arrivals_.empty()) return;
    if (!has_run) open_barrier();
    idle_rounds = has_run && all_poll && !has_touched_gm_ ? idle_rounds + 1 : 0;
    if (idle_rounds > 2 * kPatientPolls) {
      throw KernelFault(
          kinds::kDeadlock,
          "all threads that have not ended are waiting for a word of UB that none will write. Threads "
          "that wait for the scalar unit or a copy are not supported");
    }
    if (has_run && all_poll && has_touched_gm_) wait_for_other_blocks();
  }
}

void ThreadBlock::wait_for_other_blocks() {
  // About what such a short piece costs the host.
  constexpr uint64_t kSteps = 200;
  const auto poller =
      std::find_if(warps_.begin(), warps_.end(), [](const Warp& warp) { return warp.polls != 0; });
  runner_->core_.emit(*function_->yield, EventKind::kWarp,
                      {.pipe = Pipe::kVector, .id = static_cast<uint8_t>(poller - warps_.begin())});
  runner_->steps_ += kSteps;
  update_free_ub();
  runner_->end_turn();
}

ThreadSite& ThreadBlock::site_at(uint32_t lane) {
  const ThreadRecord& record = lanes_.head(lane);
  if (ThreadSite* const known = function_->find(record.site)) return *known;
  // A work hook that the stub has logged by itself.
  return function_->add(record.site, {.work = static_cast<ThreadWork>(record.address >> 14U & 3U),
                                      .count = static_cast<uint32_t>(record.address >> 16U),
                                      .more_integers = static_cast<uint32_t>(record.address & 0x3fffU),
                                      .loc = function_->place_of(record.site),
                                      .path = {{CallMark(record.site).rank, record.site}}});
}

std::pair<ThreadSite*, uint32_t> ThreadBlock::earliest(uint32_t lanes) {
  std::pair<ThreadSite*, uint32_t> best{};
  while (lanes != 0) {
    const auto lane = static_cast<uint32_t>(std::countr_zero(lanes));
    const uint32_t group = lanes_.lanes_at(lanes_.head(lane).site) & lanes;
    ThreadSite& site = site_at(lane);
    if (best.first == nullptr || site.path < best.first->path) best = {&site, group};
    lanes &= ~group;
  }
  return best;
}

void ThreadBlock::take_turn(uint32_t number) {
  Warp& warp = warps_[number];
  WarpLanes& lanes = warp.lanes;
  lanes_.begin_turn(number, lanes);
  uint32_t passed_over = 0;
  for (turn_records_ = 0;; ++turn_records_) {
    uint32_t idle = lanes.ready & ~lanes.unread & ~passed_over;
    if ((idle & lanes.polling) != 0) {
      passed_over |= idle & lanes.polling;
      if (warp.polls < kPatientPolls) break;
      idle &= ~passed_over;
    }
    if (idle != 0) {
      if (turn_records_ >= Lanes::kTurnRecords) break;
      lanes_.run(idle);
      runner_->steps_ += std::popcount(idle);
      if (!has_begun_) begin_stream();
      if (aivsim_thread_log.bad_division != 0) report_division();
    }
    if (lanes.unread == 0) break;
    const auto [site, group] = earliest(lanes.unread);
    if (passed_over != 0 && site->work == ThreadWork::kExchange) break;
    issue(*site, group);
  }
  lanes_.end_turn();
  warp.polls = passed_over != 0 ? warp.polls + 1 : 0;
  if (lanes.at_barrier != 0 && (lanes.ready | lanes.unread) == 0)
    emit(*warp.barrier, ThreadWork::kBarrier, warp.all);
  report_races();
  if (runner_->steps_ > runner_->launch_.step_limit) throw too_many_instructions(runner_->launch_.step_limit);
}

void ThreadBlock::report_division() {
  // As a return address would, it points beyond the instruction's first byte.
  const uintptr_t address = std::exchange(aivsim_thread_log.bad_division, 0) + 1;
  if (!runner_->launch_.check) return;
  runner_->piece_->findings.push_back(
      {Severity::kWarning,
       kinds::kInvalidOperand,
       fmt::format(
           "a thread of warp {} divides an integer by zero, or the lowest one by -1, and gets all ones",
           warp_),
       {function_->place_of(address)}});
}

void ThreadBlock::emit(ThreadSite& site, ThreadWork work, uint32_t group, uint32_t count, size_t spans) {
  if (count == 0) return;
  const WarpLanes& lanes = warps_[warp_].lanes;
  const bool is_whole = ((lanes.ready | lanes.unread | lanes.at_barrier) & ~group) == 0;
  const Event event{&ThreadFunction::inst_of(site, work, runner_->kernel_.code),
                    static_cast<uint32_t>(spans),
                    is_whole ? EventKind::kWarp : EventKind::kDivergentWarp,
                    {.pipe = Pipe::kVector, .id = static_cast<uint8_t>(warp_)}};
  std::vector<Event>& events = runner_->piece_->events;
  for (uint32_t i = 0; i < count; ++i) events.push_back(event);
  runner_->steps_ += count;
}

void ThreadBlock::issue(ThreadSite& site, uint32_t group) {
  Warp& warp = warps_[warp_];
  // The host runs each lane, so the budget counts them too.
  runner_->steps_ += 1 + std::popcount(group) / (site.blocks() ? 1 : 4);
  if (is_arithmetic(site.work)) {
    emit(site, ThreadWork::kInteger, group, site.more_integers);
    emit(site, site.work, group, site.count);
  } else if (is_access(site.work)) {
    issue_access(site, site.work, group);
    if (site.also_stores) issue_access(site, ThreadWork::kStore, group);
  } else if (site.work == ThreadWork::kExchange) {
    const std::span<LaneOperands, kWarpLanes> operands(&operands_[size_t{warp_} * kWarpLanes], kWarpLanes);
    const uint32_t stray = exchange_values(site.op, site.type, group, operands);
    // At the edge of a warp that is not full, the other shuffles give values that are commonly dropped.
    if (stray != 0 && site.op == WarpOp::kFromLane && runner_->launch_.check) {
      runner_->piece_->findings.push_back(
          {Severity::kWarning,
           kinds::kUninitialized,
           lanes_.name_of(warp_ * kWarpLanes + std::countr_zero(stray)) +
               " asks for the value of a lane that has not come to this shuffle, and gets an undefined one",
           {site.loc}});
    }
    races_.join_lanes(warp_);
    emit(site, site.work, group);
  } else if (site.work == ThreadWork::kFence) {
    races_.fence(warp_);
    warp.has_fenced = true;
    emit(site, site.work, group);
  } else {
    arrive(site, group);
  }
  lanes_.pop(group);
  if (site.blocks() && site.work != ThreadWork::kBarrier) warp.lanes.ready |= group;
}

void ThreadBlock::arrive(ThreadSite& site, uint32_t group) {
  warps_[warp_].lanes.at_barrier |= group;
  warps_[warp_].barrier = &site;
  const auto is_there = [&](const Arrival& other) {
    return other.site->loc.line == site.loc.line && other.site->loc.file == site.loc.file;
  };
  if (std::none_of(arrivals_.begin(), arrivals_.end(), is_there))
    arrivals_.push_back({&site, warp_ * kWarpLanes + std::countr_zero(group)});
}

/// After a finding the threads go on, since the host program checks their values.
void ThreadBlock::open_barrier() {
  const Arrival first = arrivals_.front();
  uint32_t ended = 0;
  uint32_t first_ended = 0;
  for (warp_ = 0; warp_ < warps_.size(); ++warp_) {
    WarpLanes& lanes = warps_[warp_].lanes;
    if (ended == 0) first_ended = warp_ * kWarpLanes + std::countr_zero(lanes.finished);
    ended += std::popcount(lanes.finished);
    if (lanes.at_barrier == 0) emit(*first.site, ThreadWork::kBarrier, warps_[warp_].all);
    lanes.ready = std::exchange(lanes.at_barrier, 0);
  }
  if (ended != 0) {
    runner_->core_.add_error(
        kinds::kDeadlock,
        fmt::format("only {} of the {} threads reach this barrier: {} waits here, but {} has ended. Every "
                    "thread must "
                    "pass it equally often, so move it out of the branch, or let no thread return before it",
                    threads_ - ended, threads_, lanes_.name_of(first.thread), lanes_.name_of(first_ended)),
        first.site->loc);
  } else if (arrivals_.size() > 1) {
    const Arrival& other = arrivals_[1];
    runner_->core_.add_error(
        kinds::kDeadlock,
        fmt::format(
            "only some threads reach this barrier: {} waits here, and {} at the one on {}. Move it out of "
            "the branch",
            lanes_.name_of(first.thread), lanes_.name_of(other.thread),
            line_as_seen_from(first.site->loc, other.site->loc)),
        first.site->loc);
    runner_->piece_->findings.back().locations.push_back(other.site->loc);
  }
  arrivals_.clear();
  races_.pass_barrier();
}

}  // namespace aivsim::native
