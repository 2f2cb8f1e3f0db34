#include "sim/timing/memory/global_memory.h"

#include <algorithm>
#include <utility>

namespace aivsim {
namespace {

double cycles_per_byte(const Config& config, double gbps) { return config.chip.clock_mhz / (1000 * gbps); }

std::shared_ptr<L2Cache> empty_l2(const Config::Memory& config) {
  return std::make_shared<L2Cache>((uint64_t{config.l2_mib} << 20U) / config.l2_line_bytes);
}

/// A factor from 0 to 2, scattered evenly and the same in every run. Without it, cores that start together
/// stay in step and leave the memory idle together, which real ones do not.
double latency_jitter(uint64_t engine, uint64_t copy) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  uint64_t bits = (engine << 40U) + copy;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29U) * kGoldenRatio;
  return static_cast<double>(bits >> 40U) / (1U << 23U);
}

}  // namespace

GlobalMemory::GlobalMemory(const sc_core::sc_module_name& name, const Config& config,
                           const sc_core::sc_time& period)
    : sc_module(name),
      config_(config.memory),
      clock_(period),
      line_bytes_(config.memory.l2_line_bytes),
      read_cycles_per_line_(config.memory.l2_line_bytes * cycles_per_byte(config, config.memory.read_gbps)),
      write_cycles_per_line_(config.memory.l2_line_bytes * cycles_per_byte(config, config.memory.write_gbps)),
      l2_cycles_per_byte_(cycles_per_byte(config, config.memory.l2_gbps)),
      l2_(empty_l2(config.memory)) {
  socket.register_b_transport(this, &GlobalMemory::transport);
  socket.register_nb_transport_fw(this, &GlobalMemory::transport_at_once);
  socket.register_transport_dbg(this, &GlobalMemory::move_data);
}

std::shared_ptr<L2Cache> GlobalMemory::restart(std::shared_ptr<L2Cache> l2) {
  clock_.restart();
  memory_free_ = l2_free_ = load_ = load_at_ = 0;
  counters_.clear();
  return l2_ = l2 ? std::move(l2) : empty_l2(config_);
}

void GlobalMemory::read(uint64_t address, std::span<uint8_t> bytes) const {
  for (size_t part = 0; !bytes.empty(); address += part, bytes = bytes.subspan(part)) {
    part = std::min(bytes.size(), kPageBytes - address % kPageBytes);
    const auto page = pages_.find(address / kPageBytes);
    if (page == pages_.end()) {
      std::fill_n(bytes.begin(), part, 0);
    } else {
      std::copy_n(&page->second[address % kPageBytes], part, bytes.begin());
    }
  }
}

void GlobalMemory::write(uint64_t address, std::span<const uint8_t> bytes) {
  for (size_t part = 0; !bytes.empty(); address += part, bytes = bytes.subspan(part)) {
    part = std::min(bytes.size(), kPageBytes - address % kPageBytes);
    std::copy_n(bytes.begin(), part, &pages_[address / kPageBytes][address % kPageBytes]);
  }
}

unsigned GlobalMemory::move_data(int /*initiator*/, tlm::tlm_generic_payload& payload) {
  const std::span bytes(payload.get_data_ptr(), payload.get_data_length());
  if (payload.is_read()) read(payload.get_address(), bytes);
  if (payload.is_write()) write(payload.get_address(), bytes);
  return payload.get_data_length();
}

tlm::tlm_sync_enum GlobalMemory::transport_at_once(int initiator, tlm::tlm_generic_payload& payload,
                                                   tlm::tlm_phase& /*phase*/, sc_core::sc_time& delay) {
  transport(initiator, payload, delay);
  return tlm::TLM_COMPLETED;
}

/// A chip hears its times through the extension, since a delay would hold up all of its cores.
void GlobalMemory::transport(int initiator, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  if (payload.get_byte_enable_ptr() != nullptr)
    return payload.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  if (payload.get_data_length() == 0 || payload.get_streaming_width() < payload.get_data_length())
    return payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  move_data(initiator, payload);
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  const auto arrival = static_cast<double>(clock_.cycle_of(sc_core::sc_time_stamp() + delay));
  if (auto* const chunk = payload.get_extension<ChunkExtension>()) {
    if (chunk->is_first) serve(*chunk, arrival);
    return;
  }
  ChunkExtension own;
  own.span = {
      .address = payload.get_address(), .bytes = payload.get_data_length(), .write = payload.is_write()};
  own.copy = static_cast<uint64_t>(arrival);
  serve(own, arrival);
  delay += clock_.duration(own.service_cycles + own.extra_latency);
}

void GlobalMemory::serve(ChunkExtension& chunk, double arrival) {
  const Span& span = chunk.span;
  L2Cache::Traffic traffic;
  for (uint64_t row = 0; row < span.rows; ++row) {
    const uint64_t first = (span.address + row * span.stride) / line_bytes_;
    const uint64_t last = (span.address + row * span.stride + span.bytes - 1) / line_bytes_;
    if (span.atomic) l2_->access(first, last, false, !span.bypass_l2, traffic);
    l2_->access(first, last, span.write, !span.bypass_l2, traffic);
  }
  hit_bytes_ += traffic.hits * line_bytes_;
  read_bytes_ += traffic.memory_reads * line_bytes_;
  written_bytes_ += traffic.memory_writes * line_bytes_;

  double served = l2_free_ = std::max(l2_free_, arrival) + span.rows * span.bytes * l2_cycles_per_byte_;
  if (traffic.memory_reads + traffic.memory_writes != 0) {
    const double service = static_cast<double>(traffic.memory_reads) * read_cycles_per_line_ +
                           static_cast<double>(traffic.memory_writes) * write_cycles_per_line_;
    memory_free_ = std::max(memory_free_, arrival) + service;
    chunk.extra_latency =
        (traffic.memory_reads != 0 ? config_.latency : 0) +
        static_cast<Cycle>(loaded_latency(arrival, service) *
                           (1 + config_.scatter * (latency_jitter(chunk.engine, chunk.copy) - 1)));
    served = std::max(served, memory_free_);
    // L2 has room for only so many misses. Beyond that, hits wait behind them too.
    l2_free_ = std::max(l2_free_, memory_free_ - config_.backlog_cycles);
  }
  chunk.service_cycles = static_cast<Cycle>(served - arrival);
}

/// One queue served in order has no waiting below full load. Real memory is many channels, and a copy waits
/// for the slowest, which is the further behind the busier they all are.
double GlobalMemory::loaded_latency(double arrival, double service) {
  const double window = config_.load_window;
  load_ = load_ * window / (window + std::max(arrival, load_at_) - load_at_) + service / window;
  load_at_ = std::max(load_at_, arrival);
  const double load = std::min(load_, 1.0);
  return config_.loaded_latency * load * load;
}

}  // namespace aivsim
