// Global memory and L2, as a TLM target for any number of initiators. It serves requests in order of arrival.
#pragma once

#include <memory>

#include <tlm_utils/multi_passthrough_target_socket.h>

#include "sim/stream/counters.h"
#include "sim/timing/memory/chunk.h"
#include "sim/timing/memory/l2_cache.h"
#include "sim/timing/systemc.h"

namespace aivsim {

/// It has every address, starts as zeros, and takes host memory only where it is written.
class GlobalMemory final : public sc_core::sc_module {
 public:
  GlobalMemory(const sc_core::sc_module_name& name, const Config& config)
      : GlobalMemory(name, config, clock_period(config)) {}
  GlobalMemory(const sc_core::sc_module_name& name, const Config& config, const sc_core::sc_time& period);

  tlm_utils::multi_passthrough_target_socket<GlobalMemory> socket{"socket"};

  // These take no time.
  void read(uint64_t address, std::span<uint8_t> bytes) const;
  void write(uint64_t address, std::span<const uint8_t> bytes);

  /// Empties the queues and clears the counters. Goes on with `l2`, or with an empty one, and gives that.
  std::shared_ptr<L2Cache> restart(std::shared_ptr<L2Cache> l2 = {});
  const Counters& counters() const { return counters_; }

 private:
  static constexpr uint64_t kPageBytes = 4096;

  void transport(int initiator, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  tlm::tlm_sync_enum transport_at_once(int initiator, tlm::tlm_generic_payload& payload,
                                       tlm::tlm_phase& phase, sc_core::sc_time& delay);
  unsigned move_data(int initiator, tlm::tlm_generic_payload& payload);
  void serve(ChunkExtension& chunk, double arrival);
  double loaded_latency(double arrival, double service);

  Config::Memory config_;
  CoreClock clock_;
  uint64_t line_bytes_;
  double read_cycles_per_line_;
  double write_cycles_per_line_;
  double l2_cycles_per_byte_;
  std::shared_ptr<L2Cache> l2_;
  double memory_free_ = 0;
  double l2_free_ = 0;
  double load_ = 0;  ///< The share of recent time for which memory was busy, as of `load_at_`.
  double load_at_ = 0;
  std::unordered_map<uint64_t, std::array<uint8_t, kPageBytes>> pages_;

  Counters counters_;
  uint64_t& hit_bytes_ =
      counters_.declare({"memory.l2_hit_bytes", "bytes", "Whole lines that copies found in L2"});
  uint64_t& read_bytes_ = counters_.declare({"memory.read_bytes", "bytes", "Whole lines read from memory"});
  uint64_t& written_bytes_ =
      counters_.declare({"memory.written_bytes", "bytes", "Whole lines written to memory"});
};

}  // namespace aivsim
