#include "sim/timing/core/dma_engine.h"

namespace aivsim {

DmaEngine::DmaEngine(const sc_core::sc_module_name& name, const Config& config, CoreSignals& signals,
                     Pipe pipe)
    : PipeUnit(name, config, signals, pipe),
      inward_(pipe == Pipe::kMte2),
      timing_(inward_ ? config.dma.in : config.dma.out) {
  payload_.set_command(inward_ ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND);
  payload_.set_extension(&request_);
}

/// Whole bursts if they are small, and otherwise a part of one.
Span DmaEngine::next_chunk(const Span& whole) {
  Span chunk = whole;
  chunk.address += row_ * whole.stride + offset_;
  chunk.bytes = std::min(whole.bytes - offset_, config_.dma.chunk_bytes);
  chunk.rows = std::clamp(config_.dma.chunk_bytes / whole.bytes, 1U, whole.rows - row_);
  offset_ = (offset_ + chunk.bytes) % whole.bytes;
  if (offset_ == 0) row_ += chunk.rows;
  if (row_ == whole.rows) {
    row_ = 0;
    ++span_;
  }
  return chunk;
}

bool DmaEngine::run(const Command& command, Cycle arrival) {
  if (!started_) {
    started_ = true;
    started_at_ = free_at_;
    request_.copy = copies_;
    if (copies_++ == 0) free_at_ += timing_.first_use_cycles;
    return false;
  }
  if (span_ < command.spans.size()) {
    const bool starts_bursts = offset_ == 0;
    request_.span = next_chunk(command.spans[span_]);
    const uint32_t bursts = starts_bursts ? request_.span.rows : 0;
    const uint32_t bytes = request_.span.rows * request_.span.bytes;
    bursts_ += bursts;
    payload_.set_address(request_.span.address);
    payload_.set_data_length(bytes);
    sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
    socket->b_transport(payload_, delay);
    const Cycle cycles = fractions_.take(std::max(
        {bytes / timing_.bytes_per_cycle, inward_ || bursts > 1 ? bursts * config_.dma.burst_cycles : 0,
         static_cast<double>(delay.value())}));
    rate_ = bytes / static_cast<double>(std::max<Cycle>(cycles, 1));
    free_at_ += cycles;
    done_at_ = std::max(done_at_, free_at_ + timing_.latency + request_.extra_latency);
    if (span_ < command.spans.size()) return false;
  }
  if (inward_) free_at_ = std::max(free_at_, started_at_ + config_.dma.command_cycles);
  cost_of(command.event).cycles += charge_busy(started_at_, done_at());
  record({arrival, started_at_, std::max(started_at_, done_at_)});
  started_ = false;
  span_ = 0;
  return true;
}

void DmaEngine::add_counters(Counters& counters) const {
  const std::string prefix = inward_ ? "mte2." : "mte3.";
  counters[prefix + "copies"] += copies_;
  counters[prefix + "bursts"] += bursts_;
}

}  // namespace aivsim
