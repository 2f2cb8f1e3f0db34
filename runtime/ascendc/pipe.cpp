#include "ascendc/pipe.h"

#include <bit>

#include "ascendc/system.h"
#include "runtime/builtins/misuse.h"

namespace aivsim::ascendc {
namespace {

struct CurrentPipe {
  AscendC::TPipe* pipe;
};

uint64_t in_whole_blocks(uint64_t bytes) { return AscendC::Std::ceil_align(bytes, AscendC::ONE_BLK_SIZE); }

}  // namespace

void require_ub_room(uint64_t address, uint64_t bytes) {
  const uint64_t room = native::dynamic_ub_bytes();
  if (address + bytes <= room) return;
  refuse(
      kinds::kOutOfBounds,
      "UB is exhausted: {} bytes at {} run past the {} that tensors can have; use smaller or fewer buffers{}",
      bytes, address, room, native::live_buffers());
}

void require_allocator_room(uint64_t address, uint64_t bytes) {
  const uint64_t room = native::dynamic_ub_bytes();
  const bool has_arrays = room != native::block().usable_ub_bytes;
  if (has_arrays || address >= room || address + bytes > native::chip().ub_bytes)
    require_ub_room(address, bytes);
}

void warn_of_start(const AscendC::TBuffAddr& tensor, uint64_t offset) {
  native::warn(
      kinds::kOutOfBounds,
      fmt::format(
          "the access begins at UB address {:#x}, but the tensor's buffer ends at {:#x}; lower the offset, "
          "or make the buffer larger",
          tensor.bufferAddr + offset, tensor.bufferEnd));
}

uint32_t Arena::take_bytes(uint64_t bytes) {
  if (is_pipe_) {
    require_ub_room(next_, bytes);
  } else if (next_ + bytes > end_) {
    refuse(kinds::kOutOfBounds,
           "the TBufPool is exhausted: {} bytes are wanted, and {} are left of the {} from InitBufPool",
           bytes, end_ - next_, end_ - begin_);
  }
  return std::exchange(next_, next_ + static_cast<uint32_t>(bytes));
}

Buffer* Arena::add_buffers(uint32_t count, uint64_t bytes) {
  const uint64_t each = in_whole_blocks(bytes);
  const uint32_t address = take_bytes(count * each);
  if (used_ + count > capacity_) {
    refuse(kinds::kInvalidOperand, "this makes {} buffers, and the {} has room for {}", used_ + count,
           is_pipe_ ? "TPipe" : "TBufPool, by its second template argument,", capacity_);
  }
  Buffer* const first = buffers_ + std::exchange(used_, used_ + count);
  for (uint32_t i = 0; i < count; ++i) {
    first[i] = {static_cast<uint32_t>(address + i * each), static_cast<uint32_t>(each)};
    native::declare_buffer(first[i].address, each);
  }
  if (has_been_reset_) native::forget_contents(address, count * each);
  return first;
}

Buffer* Arena::add_queue_buffers(uint32_t count, uint64_t bytes) {
  if (count == 0) refuse(kinds::kInvalidOperand, "InitBuffer must give a queue at least one buffer");
  Buffer* const first = add_buffers(count, bytes);
  give_ids(first, count);
  return first;
}

void Arena::give_ids(Buffer* first, uint32_t count) {
  if (is_pipe_) free_ids_ = take_buffer_ids(count);
  if (count > static_cast<uint32_t>(std::popcount(free_ids_))) {
    refuse(kinds::kInvalidOperand,
           "the TBufPool has {} buffer ids left, and this needs {}; raise the second template argument of "
           "the pool that it came from",
           std::popcount(free_ids_), count);
  }
  for (uint32_t i = 0; i < count; ++i, free_ids_ &= free_ids_ - 1) first[i].id = std::countr_zero(free_ids_);
}

void Arena::place(Buffer& buffer, uint64_t address, uint64_t bytes) const {
  require_ub_room(address, bytes);
  buffer.address = static_cast<uint32_t>(address);
  buffer.bytes = static_cast<uint32_t>(bytes);
  native::declare_buffer(address, bytes);
}

void Arena::assign(uint32_t begin, uint32_t end, uint32_t ids) {
  begin_ = begin;
  end_ = end;
  ids_ = ids;
  rewind();
}

void Arena::rewind() {
  has_been_reset_ = has_been_reset_ || used_ != 0;
  used_ = 0;
  next_ = begin_;
  free_ids_ = ids_;
}

void Arena::add_pool(Arena& pool, uint32_t bytes) {
  const uint32_t begin = take_bytes(in_whole_blocks(bytes));
  pool.assign(begin, next_, is_pipe_ ? take_buffer_ids(pool.capacity_) : free_ids_);
}

void Arena::share_pool(Arena& pool, uint32_t bytes, const Arena& shared) {
  if (bytes > shared.end_ - shared.begin_) {
    refuse(kinds::kOutOfBounds, "a TBufPool of {} bytes cannot share one of {}", bytes,
           shared.end_ - shared.begin_);
  }
  pool.assign(shared.begin_, shared.end_, shared.free_ids_);
}

AscendC::TBufHandle PoolState::handle(Arena& pool, uint32_t index) {
  if (index >= pool.capacity_)
    refuse(kinds::kInvalidOperand, "this is buffer {}, and the pool has room for {}", index, pool.capacity_);
  return reinterpret_cast<AscendC::TBufHandle>(pool.buffers_ + index);
}

void PoolState::place(Arena& pool, AscendC::TBufHandle first, uint32_t index, uint32_t address,
                      uint32_t bytes, bool is_queued) {
  Buffer* const record = reinterpret_cast<Buffer*>(first) + index;
  auto* const buffer = reinterpret_cast<Buffer*>(handle(pool, static_cast<uint32_t>(record - pool.buffers_)));
  *buffer = {};
  pool.place(*buffer, address, bytes);
  if (!is_queued) return;
  pool.give_ids(buffer, 1);
  native::declare_queue_buffer(address, bytes);
}

}  // namespace aivsim::ascendc

namespace AscendC {

using aivsim::ascendc::CurrentPipe;
using aivsim::ascendc::refuse;
using aivsim::native::block_local;

TPipe::TPipe() : Arena(records.data(), records.size(), true) {
  InitSocState();
  Init();
}

TPipe::~TPipe() {
  if (!destroyed_) Destroy();
  TPipe*& current = block_local<CurrentPipe>().pipe;
  if (current == this) current = nullptr;
}

void TPipe::Init() {
  rewind();
  aivsim::native::release_buffers();
  events_ = {};
  destroyed_ = false;
  aivsim::ascendc::return_buffer_ids(~0U);
  block_local<CurrentPipe>().pipe = this;
}

void TPipe::Reset() {
  // As on the device, this is less than a barrier on all pipes.
  aivsim::ascendc::hand_over(0, PIPE_V);
  aivsim::ascendc::take_over(0, PIPE_MTE3);
  pipe_barrier(PIPE_MTE2);
  pipe_barrier(PIPE_MTE3);
  InitSocState();
  Init();
}

void TPipe::DestroyWithoutPipeAll() {
  destroyed_ = true;
  aivsim::ascendc::return_buffer_ids(~0U);
}

void TPipe::Destroy() {
  DestroyWithoutPipeAll();
  pipe_barrier(PIPE_ALL);
}

TEventID TPipe::FetchEventID(HardEvent event) const {
  const int id = std::countr_one(events_.at(static_cast<size_t>(event)));
  if (id >= QUE_MAX_EVENT) {
    refuse(aivsim::kinds::kInvalidOperand,
           "all {} ids of this event are allocated; ReleaseEventID gives one back", QUE_MAX_EVENT);
  }
  return static_cast<TEventID>(id);
}

void TPipe::release_event(HardEvent event, TEventID id) {
  if (id < 0 || id >= QUE_MAX_EVENT)
    refuse(aivsim::kinds::kInvalidOperand, "event id {} is outside 0 to {}", id, QUE_MAX_EVENT - 1);
  events_.at(static_cast<size_t>(event)) &= ~(1U << id);
}

TBuffAddr TPipe::spare_ub() const {
  const auto end = static_cast<uint32_t>(aivsim::native::dynamic_ub_bytes());
  return {end - Std::min(end, next_address()), next_address()};
}

}  // namespace AscendC

AscendC::TPipe* GetTPipePtr() {
  AscendC::TPipe* const pipe = aivsim::native::block_local<aivsim::ascendc::CurrentPipe>().pipe;
  if (pipe == nullptr)
    aivsim::ascendc::refuse(aivsim::kinds::kInvalidOperand, "the kernel has no TPipe; declare one first");
  return pipe;
}
