// Brings a function's events to the pipeline in the order of the schedule, and their times back in that of
// the stream.
#pragma once

#include <deque>
#include <optional>

#include "sim/timing/vector/pipeline.h"

namespace aivsim {

class DeviceOrder final : public TimesSink {
 public:
  /// Gives the sink that the pipeline should use.
  TimesSink* begin_launch(PipelineInterface& pipeline, TimesSink* sink);

  /// For the call that begins: whether each of its instructions is omitted, or nothing if none is.
  void begin_function(uint32_t first_id, std::vector<bool> omitted) {
    first_id_ = first_id;
    omitted_ = std::move(omitted);
  }
  bool omits(const Inst& inst) const { return !omitted_.empty() && omitted_[inst.id - first_id_]; }

  void feed(const Decoded& decoded, const Event& event, std::span<const Span> spans, const Mask* mask) {
    if (decoded.block_size == 0 && block_size_ == 0) return pass(event, spans, mask, taken_++);
    reorder(decoded, event, spans, mask);
  }
  /// Passes on what a block that was cut short has left.
  void flush();

  void add(size_t track, const Times& times) override;

 private:
  struct Held {
    bool is_there = false;
    Event event;
    std::vector<Span> spans;
    std::optional<Mask> mask;
    uint64_t number = 0;
  };

  void pass(const Event& event, std::span<const Span> spans, const Mask* mask, uint64_t number) {
    if (sink_ != nullptr) passed_.push_back(number);
    omits(*event.inst) ? pipeline_->omit(event, spans, mask) : pipeline_->feed(event, spans, mask);
  }
  void pass(Held& held);
  void reorder(const Decoded& decoded, const Event& event, std::span<const Span> spans, const Mask* mask);

  PipelineInterface* pipeline_ = nullptr;
  TimesSink* sink_ = nullptr;
  uint32_t first_id_ = 0;
  std::vector<bool> omitted_;
  /// By Decoded::place, in the block that is under way.
  std::vector<Held> held_;
  uint32_t block_size_ = 0;
  uint32_t next_ = 0;

  // Events are numbered in the order of the stream.
  uint64_t taken_ = 0;
  uint64_t sent_ = 0;
  /// Those whose times the pipeline still owes, in its order.
  std::deque<uint64_t> passed_;
  std::deque<std::optional<Times>> unsent_;
};

}  // namespace aivsim
