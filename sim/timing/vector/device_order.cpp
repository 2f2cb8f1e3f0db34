#include "sim/timing/vector/device_order.h"

namespace aivsim {

TimesSink* DeviceOrder::begin_launch(PipelineInterface& pipeline, TimesSink* sink) {
  *this = {};
  pipeline_ = &pipeline;
  sink_ = sink;
  return sink == nullptr ? nullptr : this;
}

void DeviceOrder::pass(Held& held) {
  held.is_there = false;
  pass(held.event, held.spans, held.mask ? &*held.mask : nullptr, held.number);
}

void DeviceOrder::flush() {
  for (; next_ < block_size_; ++next_) {
    if (held_[next_].is_there) pass(held_[next_]);
  }
  next_ = block_size_ = 0;
}

void DeviceOrder::reorder(const Decoded& decoded, const Event& event, std::span<const Span> spans,
                          const Mask* mask) {
  if (decoded.block_size != block_size_ || decoded.place < next_ || held_[decoded.place].is_there) flush();
  if (decoded.block_size == 0) return pass(event, spans, mask, taken_++);
  block_size_ = decoded.block_size;
  if (held_.size() < block_size_) held_.resize(block_size_);
  if (decoded.place != next_) {
    Held& held = held_[decoded.place];
    held.is_there = true;
    held.event = event;
    held.spans.assign(spans.begin(), spans.end());
    held.mask = mask != nullptr ? std::optional(*mask) : std::nullopt;
    held.number = taken_++;
    return;
  }
  pass(event, spans, mask, taken_++);
  while (++next_ < block_size_ && held_[next_].is_there) pass(held_[next_]);
  if (next_ == block_size_) next_ = block_size_ = 0;
}

void DeviceOrder::add(size_t track, const Times& times) {
  const uint64_t place = passed_.front() - sent_;
  passed_.pop_front();
  if (place >= unsent_.size()) unsent_.resize(place + 1);
  unsent_[place] = times;
  for (; !unsent_.empty() && unsent_.front(); ++sent_) {
    sink_->add(track, *unsent_.front());
    unsent_.pop_front();
  }
}

}  // namespace aivsim
