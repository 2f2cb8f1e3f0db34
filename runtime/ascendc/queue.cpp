#include "ascendc/queue.h"

#include <algorithm>

#include "runtime/ascendc/misuse.h"

namespace aivsim::ascendc {
namespace {

using AscendC::TBufHandle;
using AscendC::TBufState;

bool is_free(const Buffer& buffer) { return buffer.state == TBufState::FREE; }

}  // namespace

void hand_over(Site site, uint8_t id, pipe_t pipe) {
  get_buf(pipe, id, true, site);
  rls_buf(pipe, id, true, site);
}

void take_over(Site site, uint8_t id, pipe_t pipe) {
  get_buf(pipe, id, false, site);
  rls_buf(pipe, id, false, site);
}

void Queue::attach(Buffer* buffers, uint8_t count) {
  *this = {};
  buffers_ = buffers;
  count_ = count;
}

bool Queue::has_free_buffer() const { return std::any_of(buffers_, buffers_ + count_, is_free); }

Buffer& Queue::own(Site site, TBufHandle handle, const char* call) const {
  auto* const buffer = reinterpret_cast<Buffer*>(handle);
  if (std::none_of(buffers_, buffers_ + count_, [&](const Buffer& own) { return &own == buffer; })) {
    refuse(site, kinds::kInvalidOperand,
           "{} was given a tensor that did not come from this queue's AllocTensor", call);
  }
  return *buffer;
}

Buffer& Queue::allocate(Site site, pipe_t producer) {
  if (count_ == 0)
    refuse(site, kinds::kInvalidOperand, "AllocTensor on a queue that has no buffers; call InitBuffer first");
  if (!has_free_buffer()) {
    refuse(site, kinds::kDeadlock,
           "AllocTensor would wait for ever, since no buffer of the queue is free; call FreeTensor first, or "
           "ask "
           "InitBuffer for more than {}",
           count_);
  }
  while (!is_free(buffers_[cursor_])) cursor_ = (cursor_ + 1) % count_;
  Buffer& buffer = buffers_[std::exchange(cursor_, (cursor_ + 1) % count_)];
  buffer.state = TBufState::OCCUPIED;
  take_over(site, buffer.id, producer);
  return buffer;
}

void Queue::push(Site site, TBufHandle handle, pipe_t producer, int32_t depth) {
  Buffer& buffer = own(site, handle, "EnQue");
  if (is_free(buffer))
    refuse(site, kinds::kInvalidOperand, "EnQue of a tensor that was freed; take a new one from AllocTensor");
  if (depth != 0) {
    if (length_ >= std::min(depth, kMaxDepth)) {
      refuse(site, kinds::kInvalidOperand,
             "EnQue on a full queue of depth {}; call DeQue first, or declare a deeper queue", depth);
    }
    order_[(front_ + length_++) % order_.size()] = static_cast<uint8_t>(&buffer - buffers_);
  }
  buffer.state = TBufState::ENQUE;
  hand_over(site, buffer.id, producer);
}

Buffer& Queue::pop(Site site, pipe_t consumer) {
  if (length_ == 0) refuse(site, kinds::kInvalidOperand, "DeQue on an empty queue; call EnQue first");
  Buffer& buffer = buffers_[order_[std::exchange(front_, (front_ + 1) % order_.size())]];
  --length_;
  buffer.state = TBufState::DEQUE;
  take_over(site, buffer.id, consumer);
  return buffer;
}

void Queue::take(Site site, TBufHandle handle, pipe_t consumer) {
  Buffer& buffer = own(site, handle, "DeQue");
  if (buffer.state != TBufState::ENQUE)
    refuse(site, kinds::kInvalidOperand, "DeQue of a tensor that is not in the queue; call EnQue first");
  buffer.state = TBufState::DEQUE;
  take_over(site, buffer.id, consumer);
}

void Queue::free(Site site, TBufHandle handle, pipe_t consumer) {
  Buffer& buffer = own(site, handle, "FreeTensor");
  if (is_free(buffer))
    native::warn(site, kinds::kInvalidOperand, "FreeTensor of a tensor that is already free");
  buffer.state = TBufState::FREE;
  hand_over(site, buffer.id, consumer);
}

void refuse_view(Site site, const Buffer* buffer, uint64_t offset, uint64_t bytes) {
  if (buffer == nullptr)
    refuse(site, kinds::kInvalidOperand, "the TBuf has no buffer; call InitBuffer first");
  refuse(site, kinds::kOutOfBounds, "bytes [{}, {}) are outside the TBuf, to which InitBuffer gave {}",
         offset, offset + bytes, buffer->bytes);
}

AscendC::TTagType& user_tag(Site site, TBufHandle buffer) {
  if (buffer == nullptr)
    refuse(site, kinds::kInvalidOperand, "only a tensor from a queue or a TBuf has a user tag");
  return reinterpret_cast<Buffer*>(buffer)->tag;
}

}  // namespace aivsim::ascendc
