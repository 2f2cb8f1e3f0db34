#include "ascendc/queue.h"

#include <algorithm>

#include "runtime/builtins/misuse.h"

namespace aivsim::ascendc {
namespace {

using AscendC::TBufHandle;
using AscendC::TBufState;

bool is_free(const Buffer& buffer) { return buffer.state == TBufState::FREE; }

}  // namespace

void hand_over(uint8_t id, pipe_t pipe) {
  get_buf(pipe, id, true);
  rls_buf(pipe, id, true);
}

void take_over(uint8_t id, pipe_t pipe) {
  get_buf(pipe, id, false);
  rls_buf(pipe, id, false);
}

void Queue::attach(Buffer* buffers, uint8_t count) {
  *this = {};
  buffers_ = buffers;
  count_ = count;
  for (uint8_t i = 0; i < count; ++i) native::declare_queue_buffer(buffers[i].address, buffers[i].bytes);
}

bool Queue::has_free_buffer() const { return std::any_of(buffers_, buffers_ + count_, is_free); }

Buffer& Queue::own(TBufHandle handle, const char* call) const {
  auto* const buffer = reinterpret_cast<Buffer*>(handle);
  if (std::none_of(buffers_, buffers_ + count_, [&](const Buffer& own) { return &own == buffer; })) {
    refuse(kinds::kInvalidOperand, "{} was given a tensor that did not come from this queue's AllocTensor",
           call);
  }
  return *buffer;
}

Buffer& Queue::allocate(pipe_t producer) {
  if (count_ == 0)
    refuse(kinds::kInvalidOperand, "AllocTensor on a queue that has no buffers; call InitBuffer first");
  if (!has_free_buffer()) {
    refuse(kinds::kDeadlock,
           "AllocTensor would wait for ever, since no buffer of the queue is free; call FreeTensor first, or "
           "ask InitBuffer for more than {}",
           count_);
  }
  while (!is_free(buffers_[cursor_])) cursor_ = (cursor_ + 1) % count_;
  Buffer& buffer = buffers_[std::exchange(cursor_, (cursor_ + 1) % count_)];
  buffer.state = TBufState::OCCUPIED;
  take_over(buffer.id, producer);
  native::forget_contents(buffer.address, buffer.bytes);
  return buffer;
}

void Queue::push(TBufHandle handle, pipe_t producer, int32_t depth) {
  Buffer& buffer = own(handle, "EnQue");
  if (is_free(buffer))
    refuse(kinds::kInvalidOperand, "EnQue of a tensor that was freed; take a new one from AllocTensor");
  if (depth != 0) {
    if (length_ >= std::min(depth, kMaxDepth)) {
      refuse(kinds::kInvalidOperand,
             "EnQue on a full queue of depth {}; call DeQue first, or declare a deeper queue", depth);
    }
    order_[(front_ + length_++) % order_.size()] = static_cast<uint8_t>(&buffer - buffers_);
  }
  buffer.state = TBufState::ENQUE;
  hand_over(buffer.id, producer);
}

Buffer& Queue::pop(pipe_t consumer) {
  if (length_ == 0) refuse(kinds::kInvalidOperand, "DeQue on an empty queue; call EnQue first");
  Buffer& buffer = buffers_[order_[std::exchange(front_, (front_ + 1) % order_.size())]];
  --length_;
  buffer.state = TBufState::DEQUE;
  take_over(buffer.id, consumer);
  return buffer;
}

void Queue::take(TBufHandle handle, pipe_t consumer) {
  Buffer& buffer = own(handle, "DeQue");
  if (buffer.state != TBufState::ENQUE)
    refuse(kinds::kInvalidOperand, "DeQue of a tensor that is not in the queue; call EnQue first");
  buffer.state = TBufState::DEQUE;
  take_over(buffer.id, consumer);
}

void Queue::free(TBufHandle handle, pipe_t consumer) {
  Buffer& buffer = own(handle, "FreeTensor");
  if (is_free(buffer)) native::warn(kinds::kInvalidOperand, "FreeTensor of a tensor that is already free");
  buffer.state = TBufState::FREE;
  hand_over(buffer.id, consumer);
}

void refuse_view(const Buffer* buffer, uint64_t offset, uint64_t bytes) {
  if (buffer == nullptr) refuse(kinds::kInvalidOperand, "the TBuf has no buffer; call InitBuffer first");
  refuse(kinds::kOutOfBounds, "bytes [{}, {}) are outside the TBuf, to which InitBuffer gave {}", offset,
         offset + bytes, buffer->bytes);
}

AscendC::TTagType& user_tag(TBufHandle buffer) {
  if (buffer == nullptr)
    refuse(kinds::kInvalidOperand, "only a tensor from a queue or a TBuf has a user tag");
  return reinterpret_cast<Buffer*>(buffer)->tag;
}

}  // namespace aivsim::ascendc
