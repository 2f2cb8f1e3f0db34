// The chip's one way to memory. It keeps to TLM-2.0's base protocol, with one request open at a time.
#pragma once

#include <deque>
#include <memory>

#include "sim/stream/buffers.h"
#include "sim/timing/memory/chunk.h"
#include "sim/timing/memory/transport.h"
#include "sim/timing/systemc.h"

namespace aivsim {

struct MemoryRequest {
  Span span;  ///< At the executor's address.
  /// Its rows, with no gaps: what is written, or what the executor has read. Empty if only time matters.
  std::span<const uint8_t> data{};
  bool is_chunk = false;
  uint64_t engine = 0;
  uint64_t copy = 0;
};

/// How some requests are getting on. It must stay where it is until they are finished.
struct Ticket {
  /// Notified if one of the two counts falls to 0 later than in submit().
  sc_core::sc_event* changed = nullptr;
  uint32_t unaccepted = 0;
  uint32_t unfinished = 0;
  /// The latest of each, if it took any time.
  Cycle accepted_at = 0;
  Cycle finished_at = 0;
  /// As in ChunkExtension, for the latest chunk.
  Cycle service_cycles = 0;
  Cycle extra_latency = 0;
};

class MemoryInterface : public virtual sc_core::sc_interface {
 public:
  virtual void submit(const MemoryRequest& request, Ticket& ticket) = 0;
};

class MemoryPort final : public sc_core::sc_module,
                         public MemoryInterface,
                         private tlm::tlm_bw_transport_if<>,
                         private tlm::tlm_mm_interface {
 public:
  MemoryPort(const sc_core::sc_module_name& name, const CoreClock& clock, const Transport& transport);
  ~MemoryPort() override;

  tlm::tlm_initiator_socket<> socket{"socket"};

  /// Fills `bytes` by debug transport, or if the target has none, by ordinary reads.
  void load(uint64_t address, std::span<uint8_t> bytes, Ticket& ticket);
  /// `addresses` has one for each buffer, or none if requests keep the executor's.
  void begin_launch(const Buffers& buffers, const std::vector<uint64_t>& addresses);
  void submit(const MemoryRequest& request, Ticket& ticket) override;
  bool is_idle() const { return unfinished_ == 0; }
  /// Of the target's refusals, and of data that is not what the kernel computed with.
  std::vector<Diagnostic> take_findings();

 private:
  struct Transaction;
  struct Mapping {
    uint64_t address = 0;
    bool is_written = false;
    std::optional<uint64_t> first_changed{};
  };

  Transaction& add(tlm::tlm_command command, uint64_t address, uint32_t bytes, Ticket& ticket);
  uint32_t first_part(uint64_t address, uint64_t bytes) const;
  void add_data(const MemoryRequest& request, const Span& span, bool writes, Ticket& ticket);

  void send_requests();
  void run_non_blocking();
  [[noreturn]] void run_blocking();
  void take_phase(Transaction& transaction, const tlm::tlm_phase& phase, const sc_core::sc_time& delay);
  void accept(Transaction& transaction, const sc_core::sc_time& delay);
  void finish(Transaction& transaction, const sc_core::sc_time& delay);

  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}
  void free(tlm::tlm_generic_payload* payload) override;

  const CoreClock& clock_;
  Transport transport_;
  const Buffers* buffers_ = nullptr;
  std::vector<Mapping> mappings_;
  std::optional<Diagnostic> refusal_;

  std::vector<std::unique_ptr<Transaction>> all_;
  std::vector<Transaction*> unused_;
  std::deque<Transaction*> unsent_;
  Transaction* open_request_ = nullptr;
  sc_core::sc_time next_request_;
  /// Those that wait for END_RESP, and from when.
  std::deque<std::pair<Transaction*, sc_core::sc_time>> responses_;
  uint64_t unfinished_ = 0;
  const Ticket* submitting_ = nullptr;
  sc_core::sc_event wake_;
};

}  // namespace aivsim
