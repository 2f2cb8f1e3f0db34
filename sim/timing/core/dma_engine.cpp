#include "sim/timing/core/dma_engine.h"

namespace aivsim {

DmaEngine::DmaEngine(const sc_core::sc_module_name& name, CoreSignals& signals, Pipe pipe)
    : PipeUnit(name, signals, pipe),
      inward_(pipe == Pipe::kMte2),
      timing_(inward_ ? config_.dma.in : config_.dma.out),
      copy_count_(
          signals.context.counters.declare(inward_ ? CounterInfo{"mte2.copies", "commands", "Copies into UB"}
                                                   : CounterInfo{"mte3.copies", "commands", "Copies to GM"})),
      burst_count_(signals.context.counters.declare(
          inward_ ? CounterInfo{"mte2.bursts", "bursts", "Contiguous rows of copies into UB"}
                  : CounterInfo{"mte3.bursts", "bursts", "Contiguous rows of copies to GM"})) {}

void DmaEngine::begin_launch() {
  PipeUnit::begin_launch();
  copies_.clear();
  position_ = {};
  fractions_ = {};
}

bool DmaEngine::advance() {
  retire_copies();
  return PipeUnit::advance();
}

/// Whole bursts if they are small, and otherwise a part of one.
void DmaEngine::ask_for_chunk(const Command& command) {
  const Span& whole = command.details->spans[position_.span];
  chunk_ = whole;
  chunk_.address += position_.row * whole.stride + position_.offset;
  chunk_.bytes = std::min(whole.bytes - position_.offset, config_.dma.chunk_bytes);
  chunk_.rows = std::clamp(config_.dma.chunk_bytes / whole.bytes, 1U, whole.rows - position_.row);
  chunk_bursts_ = position_.offset == 0 ? chunk_.rows : 0;
  burst_count_ += chunk_bursts_;
  asked_at_ = now_;

  std::span<const uint8_t> data;
  if (!command.details->data.empty()) {
    data = std::span(command.details->data[position_.span])
               .subspan(size_t{position_.row} * whole.bytes + position_.offset,
                        size_t{chunk_.rows} * chunk_.bytes);
  }
  memory->submit({chunk_, data, true, 2 * signals_.context.index + (inward_ ? 0 : 1), copy_count_ - 1},
                 copies_.back().ticket);

  position_.offset = (position_.offset + chunk_.bytes) % whole.bytes;
  if (position_.offset == 0) position_.row += chunk_.rows;
  if (position_.row == whole.rows) position_ = {position_.span + 1};
}

/// Memory has taken the requests.
void DmaEngine::move_chunk() {
  Copy& copy = copies_.back();
  const uint32_t bytes = chunk_.rows * chunk_.bytes;
  const Cycle served = std::max<Cycle>(copy.ticket.accepted_at - asked_at_, 0) + copy.ticket.service_cycles;
  const double bursts = inward_ || chunk_bursts_ > 1 ? chunk_bursts_ * config_.dma.burst_cycles : 0;
  const Cycle cycles = ub->dma_access(
      pipe_, free_at_, bytes,
      fractions_.take(std::max({bytes / timing_.bytes_per_cycle, bursts, static_cast<double>(served)})));
  if (probe() != nullptr) {
    const Cycle end = free_at_ + std::max<Cycle>(cycles, 1);
    probe()->set(signal_name("request_address"), free_at_, Sample::number(chunk_.address, 64), end);
    probe()->set(signal_name("request_bytes"), free_at_, Sample::number(bytes, 32), end);
  }
  free_at_ += cycles;
  copy.done_at = std::max(copy.done_at, free_at_ + timing_.latency + copy.ticket.extra_latency);
}

bool DmaEngine::run(const Command& command, Cycle arrival) {
  if (copies_.empty() || copies_.back().left_at != kNever) {
    copies_.push_back({command.event, arrival, free_at_, {&changed_}});
    if (copy_count_++ == 0 && signals_.launch->is_first) free_at_ += config_.dma.first_launch_cycles;
    return false;
  }
  Copy& copy = copies_.back();
  if (is_stalled_ || position_.span < command.details->spans.size()) {
    if (!is_stalled_) ask_for_chunk(command);
    is_stalled_ = copy.ticket.unaccepted != 0;
    if (is_stalled_) return false;
    move_chunk();
    if (position_.span < command.details->spans.size()) return false;
  }
  if (inward_) free_at_ = std::max(free_at_, copy.started_at + config_.dma.command_cycles);
  copy.left_at = free_at_;
  position_ = {};
  retire_copies(&copy);
  return true;
}

/// The other pipes hear of one that is `leaving` the queue anyway.
void DmaEngine::retire_copies(const Copy* leaving) {
  for (; !copies_.empty() && copies_.front().left_at != kNever && copies_.front().ticket.unfinished == 0;
       copies_.pop_front()) {
    const Copy& copy = copies_.front();
    done_at_ = std::max(done_at_, copy.done_at);
    if (copy.ticket.finished_at != 0)
      done_at_ = std::max(done_at_, copy.ticket.finished_at + timing_.latency);
    cost_of(copy.event).cycles += charge_busy(copy.started_at, std::max(done_at_, copy.left_at));
    record({copy.arrival, copy.started_at, std::max(copy.started_at, done_at_)});
    if (probe() != nullptr) show(*copy.event.inst, copy.started_at, done_at_);
    if (&copy != leaving) signals_.announce();
  }
}

}  // namespace aivsim
