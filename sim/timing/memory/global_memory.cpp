#include "sim/timing/memory/global_memory.h"

#include <algorithm>
#include <utility>

namespace aivsim {
namespace {

double cycles_per_byte(const Config& config, double gbps) { return config.chip.clock_mhz / (1000 * gbps); }

/// A factor from 0 to 2, scattered evenly and the same in every run. Without it, cores that start together
/// stay in step and leave the memory idle together, which real ones do not.
double latency_jitter(uint64_t engine, uint64_t copy) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  uint64_t bits = (engine << 40U) + copy;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29U) * kGoldenRatio;
  return static_cast<double>(bits >> 40U) / (1U << 23U);
}

}  // namespace

GlobalMemory::GlobalMemory(const sc_core::sc_module_name& name, const Config& config)
    : sc_module(name),
      config_(config.memory),
      line_bytes_(config.memory.l2_line_bytes),
      read_cycles_per_line_(config.memory.l2_line_bytes * cycles_per_byte(config, config.memory.read_gbps)),
      write_cycles_per_line_(config.memory.l2_line_bytes * cycles_per_byte(config, config.memory.write_gbps)),
      l2_cycles_per_byte_(cycles_per_byte(config, config.memory.l2_gbps)),
      l2_((uint64_t{config.memory.l2_mib} << 20U) / line_bytes_) {
  socket.register_b_transport(this, &GlobalMemory::transport);
}

void GlobalMemory::transport(int initiator, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  SpanExtension& request = *payload.get_extension<SpanExtension>();
  const Span& span = request.span;
  request.extra_latency = 0;
  L2Cache::Traffic traffic;
  for (uint64_t row = 0; row < span.rows; ++row) {
    const uint64_t first = (span.address + row * span.stride) / line_bytes_;
    const uint64_t last = (span.address + row * span.stride + span.bytes - 1) / line_bytes_;
    if (span.atomic) l2_.access(first, last, false, !span.bypass_l2, traffic);
    l2_.access(first, last, span.write, !span.bypass_l2, traffic);
  }
  total_ = {total_.hits + traffic.hits, total_.memory_reads + traffic.memory_reads,
            total_.memory_writes + traffic.memory_writes};
  const auto arrival = static_cast<double>(now() + static_cast<Cycle>(delay.value()));
  double served = l2_free_ = std::max(l2_free_, arrival) + payload.get_data_length() * l2_cycles_per_byte_;
  if (traffic.memory_reads + traffic.memory_writes != 0) {
    const double service = static_cast<double>(traffic.memory_reads) * read_cycles_per_line_ +
                           static_cast<double>(traffic.memory_writes) * write_cycles_per_line_;
    memory_free_ = std::max(memory_free_, arrival) + service;
    request.extra_latency =
        static_cast<Cycle>(loaded_latency(arrival, service) * latency_jitter(initiator, request.copy));
    served = std::max(served, memory_free_);
  }
  delay += duration(static_cast<Cycle>(served - arrival));
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

/// One queue served in order has no waiting below full load. Real memory is many channels, and a copy waits
/// for the slowest, which is the further behind the busier they all are.
double GlobalMemory::loaded_latency(double arrival, double service) {
  const double window = config_.load_window;
  load_ = load_ * window / (window + arrival - std::exchange(load_at_, arrival)) + service / window;
  const double load = std::min(load_, 1.0);
  return config_.loaded_latency * load * load;
}

void GlobalMemory::add_counters(Counters& counters) const {
  counters["memory.l2_hit_bytes"] += total_.hits * line_bytes_;
  counters["memory.read_bytes"] += total_.memory_reads * line_bytes_;
  counters["memory.written_bytes"] += total_.memory_writes * line_bytes_;
}

}  // namespace aivsim
