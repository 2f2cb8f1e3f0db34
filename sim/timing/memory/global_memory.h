// Global memory and L2, which all DMA engines share over TLM. It serves requests in order of arrival.
#pragma once

#include <tlm>
#include <tlm_utils/multi_passthrough_target_socket.h>

#include "isa/ops/context.h"
#include "sim/config/config.h"
#include "sim/timing/memory/l2_cache.h"
#include "sim/timing/systemc.h"

namespace aivsim {

/// The shape of a request. Payloads carry no data: the executor has already moved it.
struct SpanExtension final : tlm::tlm_extension<SpanExtension> {
  Span span;
  uint64_t copy = 0;  ///< Which of its engine's copies it is part of.
  /// The answer: how much later than on an idle chip the data arrives. The engine need not wait for it.
  Cycle extra_latency = 0;

  tlm::tlm_extension_base* clone() const override { return new SpanExtension(*this); }
  void copy_from(const tlm::tlm_extension_base& other) override {
    *this = dynamic_cast<const SpanExtension&>(other);
  }
};

class GlobalMemory final : public sc_core::sc_module {
 public:
  GlobalMemory(const sc_core::sc_module_name& name, const Config& config);

  tlm_utils::multi_passthrough_target_socket<GlobalMemory> socket{"socket"};

  void add_counters(Counters& counters) const;

 private:
  /// Adds to `delay` the time until the request has been served.
  void transport(int initiator, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  double loaded_latency(double arrival, double service);

  const Config::Memory& config_;
  uint64_t line_bytes_;
  double read_cycles_per_line_;
  double write_cycles_per_line_;
  double l2_cycles_per_byte_;
  L2Cache l2_;
  double memory_free_ = 0;
  double l2_free_ = 0;
  double load_ = 0;  ///< The share of recent time for which memory was busy, as of `load_at_`.
  double load_at_ = 0;
  L2Cache::Traffic total_;
};

}  // namespace aivsim
